package sqlite

import (
	"context"
	"database/sql"
)

// tx is a connection for the duration of one transaction.
type tx struct {
	// ctx is checked between statements. Passing it to the driver would start a goroutine for each.
	ctx  context.Context
	conn *sql.Conn
	// store is set in a read transaction only.
	store *Store
	// itemsUsed is the table use_dates while a write has it loaded.
	itemsUsed useCounts
}

// params are the values of a query's parameters.
type params []any

func (t *tx) exec(query string, args ...any) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	_, err := t.conn.ExecContext(context.Background(), query, args...)
	return err
}

// scanRows calls visit for each row of query. visit must not run the same query.
func (t *tx) scanRows(query string, args params, visit func(*sql.Rows) error) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	rows, err := t.conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// queryRow scans the only row of query into targets. If there is no row, targets are unchanged.
func (t *tx) queryRow(query string, args params, targets ...any) error {
	return t.scanRows(query, args, func(rows *sql.Rows) error { return rows.Scan(targets...) })
}

// queryAll returns one record for each row of query. The slice is never nil.
func queryAll[T any](t *tx, getTargets func(*T) []any, query string, args ...any) ([]T, error) {
	records := []T{}
	err := scanRecords(t, getTargets, query, args, func(record T) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

// scanRecords calls visit with one record for each row of query, without holding all of them in memory.
func scanRecords[T any](t *tx, getTargets func(*T) []any, query string, args params, visit func(T) error) error {
	var record T
	targets := getTargets(&record)
	return t.scanRows(query, args, func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return visit(record)
	})
}

// queryColumn returns the values of a query that has one column.
func queryColumn[T any](t *tx, query string, args ...any) ([]T, error) {
	return queryAll(t, func(value *T) []any { return []any{value} }, query, args...)
}

// takeFirst returns the first of records, if there is one.
func takeFirst[T any](records []T, err error) (record T, found bool, _ error) {
	if err != nil || len(records) == 0 {
		return record, false, err
	}
	return records[0], true, nil
}
