package main

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"inventory-mcp/app/hostio"
)

const (
	keyVariable      = "MODEL_API_KEY"
	maxAttempts      = 3
	maxRetryDelay    = time.Minute
	maxResponseBytes = 16 << 20
)

// httpClient follows no redirect, which would carry the key to a URL that the user did not name.
var httpClient = &http.Client{
	Timeout:       10 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// endpoint is a model behind an OpenAI-compatible API.
type endpoint struct{ url, key string }

// selectModel returns the model behind baseURL, or the student if no model is named.
func selectModel(baseURL, name string) (model, error) {
	// The server is another program, and inherits the environment. It must not see the key.
	key := strings.TrimSpace(os.Getenv(keyVariable))
	if err := os.Unsetenv(keyVariable); err != nil {
		return nil, err
	}
	if baseURL == "" && name == "" {
		return newStudentModel(), nil
	}
	address, err := url.Parse(baseURL)
	if err != nil || address.Host == "" || name == "" {
		return nil, errors.New("give both --model NAME and --model-url URL, such as http://127.0.0.1:11434/v1")
	}
	return endpoint{url: address.JoinPath("chat/completions").String(), key: key}.completeChat, nil
}

func (e endpoint) completeChat(ctx context.Context, request chatRequest) (response chatResponse, _ error) {
	for attempt := 1; ; attempt++ {
		status, retryDelay, body, err := e.postRequest(ctx, request)
		switch {
		case err != nil:
			return response, fmt.Errorf("cannot reach the model: %w", err)
		case status == http.StatusOK:
			if err := json.Unmarshal(body, &response); err != nil {
				return response, fmt.Errorf("the model's reply is not a complete chat completion: %w", err)
			}
			return response, nil
		case status == http.StatusUnauthorized:
			return response, errors.New("HTTP 401. Set " + keyVariable + " to a valid key for this API")
		case status != http.StatusTooManyRequests:
			return response, fmt.Errorf("HTTP %d. Check --model-url and --model. %.500s", status, body)
		case attempt == maxAttempts || retryDelay > maxRetryDelay:
			return response, fmt.Errorf("HTTP 429. Try again later, or check the account's quota. %.500s", body)
		}
		hostio.PrintLine("The API is busy (HTTP 429). Trying again in %s.", retryDelay)
		time.Sleep(retryDelay)
	}
}

func (e endpoint) postRequest(ctx context.Context, request chatRequest) (status int, retryDelay time.Duration, body []byte, err error) {
	if body, err = json.Marshal(request); err != nil {
		return 0, 0, nil, err
	}
	httpRequest, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return 0, 0, nil, err
	}
	httpRequest.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		httpRequest.Header.Set("Authorization", "Bearer "+e.key)
	}
	response, err := httpClient.Do(httpRequest) //nolint:gosec // The user names the URL.
	if err != nil {
		return 0, 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if e.key != "" && response.StatusCode != http.StatusOK { // Some APIs repeat the key in an error message.
		body = bytes.ReplaceAll(body, []byte(e.key), []byte("[key]"))
	}
	retryDelay = 2 * time.Second
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		retryDelay = time.Duration(seconds) * time.Second //nolint:gosec // It has at most 31 bits.
	}
	return response.StatusCode, retryDelay, body, err
}
