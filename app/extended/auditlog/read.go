package auditlog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
)

// DefaultLimit is the most calls that ListCalls returns, unless the filter says otherwise.
const DefaultLimit = 100

// Filter selects calls. A zero field selects all.
type Filter struct {
	// Client is a token's name, StdioClient, EnvClient, or a pseudonym as the log shows it.
	Client string
	// Tool is a tool's name. One that was unknown is found by its name too.
	Tool string
	// From is included, and Before is not. The Time of a page's last call is the next page's Before.
	From, Before time.Time
	Limit        int
}

// ListCalls reads a ledger's call log, newest first. It creates nothing: with no log there are no calls.
func ListCalls(ctx context.Context, ledgerPath string, filter Filter) ([]Call, error) {
	logPath, keyPath := getFilePaths(ledgerPath)
	if info, err := os.Stat(logPath); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return []Call{}, nil
	}
	calls, err := readCalls(ctx, logPath, keyPath, filter)
	if err != nil {
		return nil, fmt.Errorf("cannot read the call log %s: %w", logPath, err)
	}
	return calls, nil
}

// GetPseudonyms returns the pseudonym of each client name. Before the first call it is empty.
func GetPseudonyms(ledgerPath string, names ...string) (map[string]string, error) {
	_, keyPath := getFilePaths(ledgerPath)
	pseudonyms := map[string]string{}
	k, err := readKey(keyPath)
	if errors.Is(err, fs.ErrNotExist) {
		return pseudonyms, nil
	} else if err != nil {
		return nil, err
	}
	for _, name := range names {
		pseudonyms[name] = k.getPseudonym(name)
	}
	return pseudonyms, nil
}

func readCalls(ctx context.Context, logPath, keyPath string, filter Filter) ([]Call, error) {
	db, err := openDatabase(logPath)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	filter.Client, filter.Tool = domain.CollapseWhitespace(filter.Client), strings.TrimSpace(filter.Tool)
	filter.Limit = cmp.Or(max(filter.Limit, 0), DefaultLimit)
	var k hmacKey
	if filter.Client != "" || filter.Tool != "" {
		if k, err = readKey(keyPath); err != nil {
			return nil, fmt.Errorf("finding a name takes the log's key: %w", err)
		}
	}
	// The filter may hold a name or its pseudonym. Querying one
	// form at a time lets an index return the rows in order.
	calls := []Call{}
	for _, client := range listStoredForms(filter.Client, k.getPseudonym) {
		for _, tool := range listStoredForms(filter.Tool, k.redactText) {
			found, err := queryNewestCalls(ctx, db, client, tool, filter)
			if err != nil {
				return nil, err
			}
			calls = append(calls, found...)
		}
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return b.Time.Compare(a.Time) })
	return calls[:min(len(calls), filter.Limit)], nil
}

func listStoredForms(name string, redactText func(string) string) []string {
	if name == "" {
		return []string{""}
	}
	return []string{name, redactText(name)}
}

// queryNewestCalls reads whole seconds, from the latest back, until it has enough calls.
func queryNewestCalls(ctx context.Context, db *sql.DB, client, tool string, filter Filter) ([]Call, error) {
	before := cmp.Or(filter.Before, domain.LastDate.EndOfDay().Time())
	query := `SELECT second, client, tool, lines FROM calls WHERE second BETWEEN :first AND :last`
	if client != "" {
		query += ` AND client = :client`
	}
	if tool != "" {
		query += ` AND tool = :tool`
	}
	rows, err := db.QueryContext(ctx, query+` ORDER BY second DESC`,
		sql.Named("first", filter.From.Unix()), sql.Named("last", before.Unix()), sql.Named("client", client), sql.Named("tool", tool))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var calls []Call
	for rows.Next() {
		var row rowKey
		var lines string
		if err := rows.Scan(&row.second, &row.client, &row.tool, &lines); err != nil {
			return nil, err
		}
		if len(calls) >= filter.Limit && row.second < calls[len(calls)-1].Time.Unix() {
			break
		}
		for line := range strings.Lines(lines) {
			call, err := row.parseLine(line)
			if err != nil {
				return nil, err
			}
			if !call.Time.Before(filter.From) && call.Time.Before(before) {
				calls = append(calls, call)
			}
		}
	}
	return calls, rows.Err()
}
