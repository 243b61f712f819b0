package sqlite

import (
	"context"
	"time"

	"inventory-mcp/app/extended/domain"
)

const selectTokens = "SELECT name, scope, hash, created_at, revoked_at FROM tokens " //nolint:gosec // It is a query, not a secret.

func getTokenTargets(t *domain.Token) []any {
	return []any{&t.Name, &t.Scope, &t.Hash, (*unixTime)(&t.CreatedAt), (*unixTime)(&t.RevokedAt)}
}

// unixTime scans Unix seconds, and NULL as the zero time.
type unixTime time.Time

func (u *unixTime) Scan(value any) error {
	*u = unixTime{}
	if seconds, ok := value.(int64); ok {
		*u = unixTime(time.Unix(seconds, 0).UTC())
	}
	return nil
}

// AddToken stores token, unless an active token has the same name.
func (s *Store) AddToken(ctx context.Context, token domain.Token) (added bool, err error) {
	err = s.runOnWriter(ctx, func(t *tx) error {
		return t.queryRow("INSERT INTO tokens (name, scope, hash, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING true",
			params{token.Name, token.Scope, token.Hash, token.CreatedAt.Unix()}, &added)
	})
	return added && err == nil, err
}

// ListTokens returns all tokens, including revoked ones, oldest first.
func (s *Store) ListTokens(ctx context.Context) (tokens []domain.Token, err error) {
	err = s.runAutocommitQuery(ctx, func(t *tx) (err error) {
		tokens, err = queryAll(t, getTokenTargets, selectTokens+"ORDER BY id")
		return err
	})
	return tokens, err
}

// FindActiveToken returns the token with hash, unless it was revoked.
func (s *Store) FindActiveToken(ctx context.Context, hash []byte) (token domain.Token, found bool, err error) {
	err = s.runAutocommitQuery(ctx, func(t *tx) (err error) {
		token, found, err = takeFirst(queryAll(t, getTokenTargets, selectTokens+"WHERE hash = ? AND revoked_at IS NULL", hash))
		return err
	})
	return token, found, err
}

// RevokeToken revokes the active token with name.
func (s *Store) RevokeToken(ctx context.Context, name string, at time.Time) (found bool, err error) {
	err = s.runOnWriter(ctx, func(t *tx) error {
		return t.queryRow("UPDATE tokens SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL RETURNING true", params{at.Unix(), name}, &found)
	})
	return found && err == nil, err
}
