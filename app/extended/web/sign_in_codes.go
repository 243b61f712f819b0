package web

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"
)

// signInCodeLifetime is how long an unused sign-in code is valid.
const signInCodeLifetime = 30 * time.Minute

// signInCodeStore holds the unused single-use codes in memory.
type signInCodeStore struct {
	now   func() time.Time
	mutex sync.Mutex
	// expiryByHash is keyed by hash, so that the duration of a lookup reveals nothing about a code.
	expiryByHash map[[sha256.Size]byte]time.Time
}

func newSignInCodeStore(now func() time.Time) *signInCodeStore {
	return &signInCodeStore{now: now, expiryByHash: map[[sha256.Size]byte]time.Time{}}
}

func (s *signInCodeStore) issueCode() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	code, now := rand.Text(), s.now()
	maps.DeleteFunc(s.expiryByHash, func(_ [sha256.Size]byte, expiry time.Time) bool { return !now.Before(expiry) })
	s.expiryByHash[sha256.Sum256([]byte(code))] = now.Add(signInCodeLifetime)
	return code
}

func (s *signInCodeStore) isValid(code string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.now().Before(s.expiryByHash[sha256.Sum256([]byte(code))])
}

// redeemCode calls createSession if code is valid, and invalidates code unless that call fails.
func (s *signInCodeStore) redeemCode(code string, createSession func() error) (wasValid bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	hash := sha256.Sum256([]byte(code))
	if !s.now().Before(s.expiryByHash[hash]) {
		return false, nil
	}
	if err = createSession(); err == nil {
		delete(s.expiryByHash, hash)
	}
	return true, err
}

func (s *signInCodeStore) revokeAll() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	clear(s.expiryByHash)
}
