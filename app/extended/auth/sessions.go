package auth

import (
	"context"
	"crypto/rand"
	"time"
)

// SessionLifetime is how long a browser stays signed in to the owner's page.
const SessionLifetime = 30 * 24 * time.Hour

// SessionStore stores the page's sessions by the hash of their secret.
type SessionStore interface {
	AddSession(ctx context.Context, hash []byte, now, expiresAt time.Time) error
	IsSessionActive(ctx context.Context, hash []byte, now time.Time) (bool, error)
	EndSession(ctx context.Context, hash []byte, now time.Time) error
	EndAllSessions(ctx context.Context, now time.Time) error
}

// SessionService creates, checks and ends the page's sessions. They are stored, so they outlast the process.
type SessionService struct {
	store SessionStore
	now   func() time.Time
}

// NewSessionService returns a service whose clock, now, must be the real time.
func NewSessionService(store SessionStore, now func() time.Time) *SessionService {
	return &SessionService{store: store, now: now}
}

// CreateSession returns the secret of a new session. Only its hash is stored.
func (s *SessionService) CreateSession(ctx context.Context) (secret string, err error) {
	secret, now := rand.Text(), s.now()
	return secret, s.store.AddSession(ctx, hashSecret(secret), now, now.Add(SessionLifetime))
}

// IsSessionActive reports whether secret belongs to a session that has neither ended nor expired.
func (s *SessionService) IsSessionActive(ctx context.Context, secret string) (bool, error) {
	return s.store.IsSessionActive(ctx, hashSecret(secret), s.now())
}

// EndSession ends the session with secret.
func (s *SessionService) EndSession(ctx context.Context, secret string) error {
	return s.store.EndSession(ctx, hashSecret(secret), s.now())
}

// EndAllSessions ends every session of every page that serves the ledger.
func (s *SessionService) EndAllSessions(ctx context.Context) error {
	return s.store.EndAllSessions(ctx, s.now())
}
