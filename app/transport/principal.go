package transport

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"strings"
)

// StdioClientName identifies the client of a stdio server, which has no token.
const StdioClientName = "stdio"

// Principal is the owner of a token. Rate limits and sessions belong to a principal.
type Principal struct {
	Name  string
	Scope string
}

// Authenticator returns the principal of a bearer token. It is called concurrently, for
// every request and every event of an open stream, so that a revocation takes effect at once.
// ErrUnknownToken gives status 401. Any other error is logged, and gives 503.
type Authenticator func(ctx context.Context, token string) (Principal, error)

// ErrUnknownToken is an Authenticator's error for a wrong or revoked token.
var ErrUnknownToken = errors.New("unknown token")

// UnavailableError is an Authenticator's error whose text the client may see.
type UnavailableError string

func (e UnavailableError) Error() string { return string(e) }

// NewStaticAuthenticator accepts one token. For a blank token it returns nil, which disables authentication.
func NewStaticAuthenticator(token string, principal Principal) Authenticator {
	if token = strings.TrimSpace(token); token == "" {
		return nil
	}
	// Comparing hashes also hides the token's length.
	expectedHash := sha256.Sum256([]byte(token))
	return func(_ context.Context, presented string) (Principal, error) {
		actualHash := sha256.Sum256([]byte(presented))
		if subtle.ConstantTimeCompare(actualHash[:], expectedHash[:]) != 1 {
			return Principal{}, ErrUnknownToken
		}
		return principal, nil
	}
}

type principalKey struct{}

// GetPrincipal returns the principal of the request that a tool, filter or hook is handling.
// There is none under stdio, or when the server has no Authenticator.
func GetPrincipal(ctx context.Context) (Principal, bool) {
	principal, ok := ctx.Value(principalKey{}).(Principal)
	return principal, ok
}
