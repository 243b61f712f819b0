// Package auth issues, checks and revokes the bearer tokens of network clients.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/transport"
)

// The clients that have no stored token. No token may take their names.
const (
	// StdioClient is the process that started the server over stdio.
	StdioClient = transport.StdioClientName
	// EnvClient holds the token in INVENTORY_MCP_TOKEN.
	EnvClient = "env"
)

// secretPrefix lets a person, or a scanner for secrets, recognise a leaked token.
const secretPrefix = "imcp_"

// TokenStore stores tokens. At most one active token has a given name.
type TokenStore interface {
	AddToken(ctx context.Context, token domain.Token) (added bool, err error)
	ListTokens(ctx context.Context) ([]domain.Token, error)
	FindActiveToken(ctx context.Context, hash []byte) (token domain.Token, found bool, err error)
	RevokeToken(ctx context.Context, name string, revokedAt time.Time) (found bool, err error)
}

// TokenService issues, checks and revokes the clients' tokens.
type TokenService struct {
	store TokenStore
	now   func() time.Time
}

// NewTokenService returns a service over store. now is the real time, even if the ledger's clock is stopped.
func NewTokenService(store TokenStore, now func() time.Time) *TokenService {
	return &TokenService{store: store, now: now}
}

// IssuedToken is a new token with its secret, which is not stored.
type IssuedToken struct {
	Secret string `json:"token"`
	domain.Token
}

// ParseScope reads the name of a scope. Blank means read.
func ParseScope(text string) (domain.Scope, error) {
	switch scope := domain.Scope(strings.ToLower(strings.TrimSpace(text))); scope {
	case "", domain.ScopeRead:
		return domain.ScopeRead, nil
	case domain.ScopePropose:
		return scope, nil
	}
	return "", domain.Field("scope").NewError("token.invalid_scope", text)
}

// CreateToken issues a token for one client.
func (s *TokenService) CreateToken(ctx context.Context, name string, scope domain.Scope) (IssuedToken, error) {
	scope, err := ParseScope(string(scope))
	if err != nil {
		return IssuedToken{}, err
	}
	if err := domain.FieldName.ValidateText(name, domain.MaxNameLength); err != nil {
		return IssuedToken{}, err
	}
	switch name = domain.CollapseWhitespace(name); name {
	case "":
		return IssuedToken{}, domain.FieldName.NewError("token.empty_name")
	case StdioClient, EnvClient:
		return IssuedToken{}, domain.FieldName.NewError("token.reserved_name", name)
	}
	secret := secretPrefix + rand.Text()
	token := domain.Token{Name: name, Scope: scope, Hash: hashSecret(secret), CreatedAt: s.now().Truncate(time.Second)}
	switch added, err := s.store.AddToken(ctx, token); {
	case err != nil:
		return IssuedToken{}, err
	case !added:
		return IssuedToken{}, domain.FieldName.NewError("token.duplicate_name", name)
	}
	return IssuedToken{Secret: secret, Token: token}, nil
}

// ListTokens returns all tokens, including revoked ones.
func (s *TokenService) ListTokens(ctx context.Context) ([]domain.Token, error) {
	return s.store.ListTokens(ctx)
}

// HasActiveToken reports whether any stored token still works.
func (s *TokenService) HasActiveToken(ctx context.Context) (bool, error) {
	tokens, err := s.store.ListTokens(ctx)
	return slices.ContainsFunc(tokens, func(token domain.Token) bool { return token.RevokedAt.IsZero() }), err
}

// RevokeToken revokes the client's token. Every server refuses it from its next request on.
func (s *TokenService) RevokeToken(ctx context.Context, name string) error {
	found, err := s.store.RevokeToken(ctx, domain.CollapseWhitespace(name), s.now().Truncate(time.Second))
	if err == nil && !found {
		return domain.NewError("token_not_found", "token.not_found", name)
	}
	return err
}

// AuthenticateToken finds the active token with this secret.
func (s *TokenService) AuthenticateToken(ctx context.Context, secret string) (token domain.Token, found bool, err error) {
	return s.store.FindActiveToken(ctx, hashSecret(secret))
}

// hashSecret needs no salt and no key stretching, because a secret has 128 random bits.
func hashSecret(secret string) []byte {
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
