package transport

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"inventory-mcp/app/httpserver"
)

// requireToken is middleware that sets the request's principal, or rejects the request before its body is read.
func (authenticate Authenticator) requireToken(next handler) handler {
	if authenticate == nil {
		return next
	}
	return func(w http.ResponseWriter, r *request) {
		var err error
		if r.principal, err = authenticate.authenticateRequest(r); err != nil {
			rejectToken(w, r, err)
			return
		}
		r.Request = r.WithContext(context.WithValue(r.Context(), principalKey{}, r.principal))
		next(w, r)
	}
}

func (authenticate Authenticator) authenticateRequest(r *request) (Principal, error) {
	token := getBearerToken(r)
	if token == "" {
		return Principal{}, ErrUnknownToken
	}
	return authenticate(r.Context(), token)
}

// revalidateToken fails if the token of an accepted request no longer belongs to its principal.
func (authenticate Authenticator) revalidateToken(r *request) error {
	if authenticate == nil {
		return nil
	}
	principal, err := authenticate.authenticateRequest(r)
	if err == nil && principal != r.principal {
		return ErrUnknownToken
	}
	return err
}

func getBearerToken(r *request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// rejectToken follows RFC 6750. It names no authorization server, because there is none.
func rejectToken(w http.ResponseWriter, r *request, err error) {
	const challenge = `Bearer realm="inventory-mcp"`
	switch {
	case !errors.Is(err, ErrUnknownToken):
		slog.Error("cannot check a token", "error", err)
		cause := "The server's log has the cause"
		if unavailable, ok := errors.AsType[UnavailableError](err); ok {
			cause = "Cause: " + unavailable.Error()
		}
		httpserver.RejectRequest(w, http.StatusServiceUnavailable, "The token could not be checked. "+cause)
	case getBearerToken(r) == "":
		w.Header().Set("WWW-Authenticate", challenge)
		httpserver.RejectRequest(w, http.StatusUnauthorized, "A token is required. Send the header Authorization: Bearer TOKEN")
	default:
		w.Header().Set("WWW-Authenticate", challenge+`, error="invalid_token"`)
		httpserver.RejectRequest(w, http.StatusUnauthorized, "The token is wrong or was revoked")
	}
}
