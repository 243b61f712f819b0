package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// driverConn is the part of the driver's connection that this package uses.
type driverConn interface {
	driver.Conn
	sqlite.AuthorizerRegisterer
	NewBackup(uri string) (*sqlite.Backup, error)
}

type driverStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// connection prepares each query once. A sql.Stmt cannot do that for a sql.Conn beyond one checkout from the pool.
type connection struct {
	driverConn
	statements map[string]driverStmt
}

func (c *connection) getStatement(query string) (driverStmt, error) {
	if statement := c.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	c.statements[query] = statement.(driverStmt)
	return c.statements[query], nil
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.getStatement(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args)
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.getStatement(query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args)
}

func (c *connection) Close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.driverConn.Close())
}

// connector opens connections to uri, and passes each to initialize unless that is nil.
type connector struct {
	uri        string
	initialize func(driverConn) error
}

func (connector) Driver() driver.Driver { return &sqlite.Driver{} }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	var opened driver.Conn
	err := retryOnBusy(ctx, func() (err error) {
		opened, err = c.Driver().Open(c.uri)
		return err
	})
	if err != nil {
		return nil, err
	}
	conn := &connection{driverConn: opened.(driverConn), statements: map[string]driverStmt{}}
	if c.initialize != nil {
		if err := c.initialize(conn); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

// openPool returns a pool that opens up to size connections on demand, and keeps them open.
func openPool(uri string, size int, initialize func(driverConn) error) *sql.DB {
	pool := sql.OpenDB(connector{uri: uri, initialize: initialize})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

// withConnection calls work with a connection from pool.
func withConnection(ctx context.Context, pool *sql.DB, work func(*tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return work(&tx{ctx: ctx, conn: conn})
}

// withDatabase calls work with a single-use connection to uri.
func withDatabase(ctx context.Context, uri string, work func(*tx) error) error {
	pool := openPool(uri, 1, nil)
	return errors.Join(withConnection(ctx, pool, work), pool.Close())
}

// buildURI returns the URI of an existing file. Each connection to it first runs pragmas.
func buildURI(path string, pragmas ...string) string {
	// The timeout is short so that retryOnBusy notices a cancelled context.
	return formatURI(path, url.Values{"mode": {"rw"}, "_pragma": append([]string{"busy_timeout(20)"}, pragmas...)})
}

// buildImmutableURI returns a URI that reads the file at path alone: without locks, and without its -wal file.
func buildImmutableURI(path string) string {
	return formatURI(path, url.Values{"mode": {"ro"}, "immutable": {"1"}})
}

func formatURI(path string, query url.Values) string {
	// A URI needs a slash before a Windows drive letter.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return uri.String()
}
