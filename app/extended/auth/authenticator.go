package auth

import (
	"context"
	"errors"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/transport"
)

// NewEnvAuthenticator accepts the token that the environment supplies, with the scope named scopeName. It returns nil if token is blank.
func NewEnvAuthenticator(token, scopeName string) (transport.Authenticator, error) {
	scope, err := ParseScope(scopeName)
	if err != nil {
		return nil, err
	}
	return transport.NewStaticAuthenticator(token, transport.Principal{Name: EnvClient, Scope: string(scope)}), nil
}

// NewAuthenticator accepts the stored tokens, and what envAuthenticator accepts unless it is nil.
// It fails if there is no token at all, because no client could connect.
func (s *TokenService) NewAuthenticator(ctx context.Context, envAuthenticator transport.Authenticator) (transport.Authenticator, error) {
	if hasToken, err := s.HasActiveToken(ctx); err != nil {
		return nil, err
	} else if !hasToken && envAuthenticator == nil {
		return nil, domain.NewError("token_required", "token.required")
	}
	return func(ctx context.Context, secret string) (transport.Principal, error) {
		if envAuthenticator != nil {
			if principal, err := envAuthenticator(ctx, secret); err == nil {
				return principal, nil
			}
		}
		token, found, err := s.AuthenticateToken(ctx, secret)
		if coded, ok := errors.AsType[*domain.Error](err); ok {
			err = transport.UnavailableError(coded.Error())
		} else if err == nil && !found {
			err = transport.ErrUnknownToken
		}
		return transport.Principal{Name: token.Name, Scope: string(token.Scope)}, err
	}, nil
}
