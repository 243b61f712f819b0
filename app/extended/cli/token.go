package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newTokenCommand() *cobra.Command {
	return newParentCommand("token", "Give each network client its own key, or take it back", p.newTokenCreateCommand(), p.newTokenListCommand(), p.newTokenRevokeCommand())
}

func (s *openLedger) newTokenService() *auth.TokenService {
	return auth.NewTokenService(s.Store, time.Now)
}

func (p *program) newTokenCreateCommand() *cobra.Command {
	scope := domain.ScopeRead
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a token for one client, and show it once", Args: validateArguments,
		Example: `  inventory-mcp token create n8n
  inventory-mcp token create till --scope propose`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (auth.IssuedToken, error) {
				return s.newTokenService().CreateToken(ctx, args[0], scope)
			}, func(out *terminal.Writer, issued auth.IssuedToken) {
				// Standard output holds the token alone, for a script to take.
				p.stderr.PrintLine(`The token for "%s", with the scope %s. Copy it now: it is not shown again.`, issued.Name, issued.Scope)
				out.PrintLine("%s", issued.Secret)
			})
		},
	}
	cmd.Flags().Func("scope", "the `SCOPE`: read (the default), or propose to let it propose as well", bindFlag(&scope, auth.ParseScope))
	return cmd
}

// listedToken adds the pseudonym of the token's client, if there is a call log.
type listedToken struct {
	domain.Token
	Pseudonym string `json:"client_in_log,omitempty"`
}

func (p *program) newTokenListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the tokens, without their secrets", Args: validateArguments,
		Example: "  inventory-mcp token list",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, listTokens, printTokens)
		},
	}
}

func listTokens(ctx context.Context, s *openLedger) ([]listedToken, error) {
	tokens, err := s.newTokenService().ListTokens(ctx)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(tokens))
	for i, token := range tokens {
		names[i] = token.Name
	}
	// An unreadable key must not prevent listing the tokens.
	pseudonyms, _ := auditlog.GetPseudonyms(s.Store.Path(), names...)
	listed := make([]listedToken, len(tokens))
	for i, token := range tokens {
		listed[i] = listedToken{token, pseudonyms[token.Name]}
	}
	return listed, nil
}

func printTokens(out *terminal.Writer, tokens []listedToken) {
	if len(tokens) == 0 {
		out.PrintLine(`There are no tokens. "inventory-mcp token create NAME" makes one.`)
		return
	}
	var rows [][]string
	for _, token := range tokens {
		rows = append(rows, []string{token.Name, string(token.Scope), formatLocalTime(token.CreatedAt), formatLocalTime(token.RevokedAt), token.Pseudonym})
	}
	out.PrintTable([]string{"NAME", "SCOPE", "CREATED", "REVOKED", "IN THE CALL LOG"}, rows)
}

func formatLocalTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

func (p *program) newTokenRevokeCommand() *cobra.Command {
	type revokeResult struct {
		Name string `json:"revoked"`
	}
	return &cobra.Command{
		Use: "revoke NAME", Short: "End a token at once, on running servers too", Args: validateArguments,
		Example: "  inventory-mcp token revoke n8n",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (revokeResult, error) {
				return revokeResult{args[0]}, s.newTokenService().RevokeToken(ctx, args[0])
			}, func(out *terminal.Writer, token revokeResult) {
				out.PrintLine(`Revoked the token for "%s".`, token.Name)
			})
		},
	}
}
