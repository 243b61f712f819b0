package transport

import (
	"io"
	"net/http"
	"time"

	"inventory-mcp/app/httpserver"
)

// slowBodyThreshold is the read time after which the token is checked again, in case it was revoked meanwhile.
const slowBodyThreshold = 20 * time.Millisecond

// readBody is middleware that sets the request's body and batch. It rejects a body over maxMessageBytes.
func readBody(authenticate Authenticator, next handler) handler {
	return func(w http.ResponseWriter, r *request) {
		if r.ContentLength > maxMessageBytes {
			httpserver.RejectRequest(w, http.StatusRequestEntityTooLarge, messageTooLarge)
			return
		}
		body, err := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes+1))
		switch {
		case err != nil:
			httpserver.RejectRequest(w, http.StatusBadRequest, "The request body is incomplete")
			return
		case len(body) > maxMessageBytes:
			httpserver.RejectRequest(w, http.StatusRequestEntityTooLarge, messageTooLarge)
			return
		case time.Since(r.startTime) > slowBodyThreshold:
			if err := authenticate.revalidateToken(r); err != nil {
				rejectToken(w, r, err)
				return
			}
		}
		// curl -d labels its JSON as a form. The Origin check has already rejected a browser's form.
		if contentType := r.Header.Get("Content-Type"); contentType == "" || contentType == "application/x-www-form-urlencoded" {
			r.Header.Set("Content-Type", "application/json")
		}
		r.body, r.batch = body, splitBatch(body)
		next(w, r)
	}
}
