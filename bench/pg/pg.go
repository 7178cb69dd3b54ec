// Package pg talks to the Postgres servers of the systems under test.
package pg

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
)

// URL names a database. Each call connects afresh, so that none is held open during a run.
type URL string

// Database names another database on the same server.
func (u URL) Database(name string) URL {
	address, options, _ := strings.Cut(string(u), "?")
	return URL(address[:strings.LastIndex(address, "/")+1] + name + "?" + options)
}

// Env is the URL as the variables that Postgres clients read.
func (u URL) Env() ([]string, error) {
	parsed, err := url.Parse(string(u))
	if err != nil {
		return nil, err
	}
	password, _ := parsed.User.Password()
	return []string{
		"PGHOST=" + parsed.Hostname(),
		"PGPORT=" + parsed.Port(),
		"PGUSER=" + parsed.User.Username(),
		"PGPASSWORD=" + password,
		"PGDATABASE=" + strings.TrimPrefix(parsed.Path, "/"),
	}, nil
}

// With runs work on a connection.
func (u URL) With(ctx context.Context, work func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, string(u))
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	return work(conn)
}

// Exec runs the statements in turn.
func (u URL) Exec(ctx context.Context, statements ...string) error {
	return u.With(ctx, func(conn *pgx.Conn) error {
		for _, statement := range statements {
			if _, err := conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("%.30s: %w", statement, err)
			}
		}
		return nil
	})
}

// Value runs a query that returns one value.
func Value[T any](ctx context.Context, u URL, query string) (value T, err error) {
	err = u.With(ctx, func(conn *pgx.Conn) error {
		return conn.QueryRow(ctx, query).Scan(&value)
	})
	return value, err
}
