package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const connectionCount = 16

// httpClient is one connection. It writes its requests by hand, since
// net/http's client would take more of the shared cores than a fast server does.
type httpClient struct {
	conn              net.Conn
	replies           *bufio.Reader
	headers           string
	body, writeBuffer []byte
	lastID            int
}

type httpClients []*httpClient

func dialClients(revision protocolRevision, address, token string) (clients httpClients) {
	target := must(url.Parse(address))
	for range connectionCount {
		c := &httpClient{conn: must(net.Dial("tcp", target.Host))}
		c.replies = bufio.NewReader(c.conn)
		c.headers = fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nMcp-Protocol-Version: %s\r\n", target.Path, target.Host, token, revision) +
			"Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
		if revision == modernRevision {
			c.headers += "Mcp-Method: tools/call\r\nMcp-Name: get_stock\r\n"
		} else {
			c.initializeSession()
		}
		clients = append(clients, c)
	}
	return clients
}

func (c *httpClient) initializeSession() {
	_, header, err := c.postMessage(initializeRequest.appendTo(nil, 0))
	panicOnError(err)
	if session := header.Get("Mcp-Session-Id"); session != "" {
		c.headers += "Mcp-Session-Id: " + session + "\r\n"
	}
	_, _, err = c.postMessage([]byte(initializedNotification))
	panicOnError(err)
}

func (c *httpClient) postMessage(message []byte) ([]byte, http.Header, error) {
	c.writeBuffer = append(append(c.writeBuffer[:0], c.headers...), "Content-Length: "...)
	c.writeBuffer = append(append(strconv.AppendInt(c.writeBuffer, int64(len(message)), 10), "\r\n\r\n"...), message...)
	if _, err := c.conn.Write(c.writeBuffer); err != nil {
		return nil, nil, err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return reply, response.Header, err
}

func (c *httpClient) callTool(calls workload) error {
	c.lastID++
	c.body = calls.appendRequest(c.body[:0], c.lastID)
	reply, _, err := c.postMessage(c.body)
	if err != nil {
		return err
	}
	id, err := calls.verifyReply(reply)
	if err == nil && id != c.lastID {
		err = fmt.Errorf("request %d got the reply %s", c.lastID, reply)
	}
	return err
}

// runWorkload keeps every connection busy, and returns how many calls were answered.
func (clients httpClients) runWorkload(calls workload, span time.Duration) int {
	var group errgroup.Group
	var answered atomic.Int64
	shouldContinue := newTimeLimit(span)
	for _, c := range clients {
		group.Go(func() error {
			err := c.conn.SetDeadline(time.Now().Add(replyTimeout))
			sent := 0
			for ; err == nil && shouldContinue(sent); sent++ {
				err = c.callTool(calls)
			}
			answered.Add(int64(sent))
			return err
		})
	}
	panicOnError(group.Wait())
	return int(answered.Load())
}

func (clients httpClients) closeConnections() {
	for _, c := range clients {
		_ = c.conn.Close()
	}
}
