package sqlite

import "modernc.org/sqlite"

// authorizeProposalWrite is the authorizer of ProposeOnly. SQLite refuses to compile a statement that it denies.
func authorizeProposalWrite(action sqlite.AuthorizerActionCode, table, column, _, trigger string) sqlite.AuthorizerReturnCode {
	// For a pragma, SQLite passes its name as table and its argument as column.
	isAllowedPragma := table == "wal_checkpoint" || table == "user_version" && column == ""
	switch {
	case action == sqlite.AuthSelect, action == sqlite.AuthRead, action == sqlite.AuthFunction, action == sqlite.AuthTransaction,
		action == sqlite.AuthPragma && isAllowedPragma,
		action == sqlite.AuthInsert && (table == "proposals" || table == "proposal_lines" || table == "withdrawals"),
		action == sqlite.AuthUpdate && table == "proposals" && trigger == "withdraw_proposal",
		action == sqlite.AuthUpdate && (table == "settings" || table == "items") && column == "revision":
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}
