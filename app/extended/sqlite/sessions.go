package sqlite

import (
	"context"
	"time"
)

// AddSession stores a session of the page, and deletes those that expired before now.
func (s *Store) AddSession(ctx context.Context, hash []byte, now, expiresAt time.Time) error {
	return s.runOnWriter(ctx, func(t *tx) error {
		if err := t.exec("DELETE FROM sessions WHERE expires_at <= ?", now.Unix()); err != nil {
			return err
		}
		return t.exec("INSERT INTO sessions (hash, expires_at) VALUES (?, ?)", hash, expiresAt.Unix())
	})
}

// IsSessionActive reports whether the session with hash has neither ended nor expired at now.
func (s *Store) IsSessionActive(ctx context.Context, hash []byte, now time.Time) (isActive bool, err error) {
	err = s.runAutocommitQuery(ctx, func(t *tx) error {
		return t.queryRow("SELECT true FROM sessions WHERE hash = ? AND ended_at IS NULL AND expires_at > ?", params{hash, now.Unix()}, &isActive)
	})
	return isActive && err == nil, err
}

// EndSession marks the session with hash as ended.
func (s *Store) EndSession(ctx context.Context, hash []byte, now time.Time) error {
	return s.runOnWriter(ctx, func(t *tx) error {
		return t.exec("UPDATE sessions SET ended_at = ? WHERE hash = ? AND ended_at IS NULL", now.Unix(), hash)
	})
}

// EndAllSessions marks every session as ended.
func (s *Store) EndAllSessions(ctx context.Context, now time.Time) error {
	return s.runOnWriter(ctx, func(t *tx) error {
		return t.exec("UPDATE sessions SET ended_at = ? WHERE ended_at IS NULL", now.Unix())
	})
}
