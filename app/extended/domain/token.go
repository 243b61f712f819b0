package domain

import "time"

// Scope is what a token may do.
type Scope string

// The scopes. Proposing includes reading.
const (
	ScopeRead    Scope = "read"
	ScopePropose Scope = "propose"
)

// Token is one client's credential for the network service. Only its hash is stored.
type Token struct {
	Name      string    `json:"name"`
	Scope     Scope     `json:"scope"`
	Hash      []byte    `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	RevokedAt time.Time `json:"revoked_at,omitzero"`
}
