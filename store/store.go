// Package store is all that speaks SQL. The *.sql.go files are generated from queries/ by sqlc.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const connectTimeout = 5 * time.Second

// DB is a pool of Postgres connections. Its queries each run in a transaction of their own.
type DB struct {
	*Queries
	pool *pgxpool.Pool
	jobs *JobClient // only inserts
}

// Open connects to Postgres and checks that it answers.
func Open(ctx context.Context, url string, poolSize int, log *slog.Logger) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message may quote the password.
		return nil, errors.New("not a Postgres connection URL")
	}
	config.MaxConns = int32(poolSize)
	config.ConnConfig.Tracer = queryCounter{}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}

	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := &DB{Queries: New(pool), pool: pool}
	db.jobs, err = db.NewJobClient(&river.Config{Logger: log})
	if err = errors.Join(err, db.Ping(ctx)); err != nil {
		pool.Close()
		return nil, err
	}
	return db, nil
}

// Close waits for the connections in use to be returned.
func (db *DB) Close() { db.pool.Close() }

// Ping checks that Postgres answers.
func (db *DB) Ping(ctx context.Context) error { return db.pool.Ping(ctx) }

// Tx is an open transaction. Only the function that opened it ends it.
type Tx struct {
	*Queries
	// Later takes writes whose result nobody needs, and sends them together with the commit.
	// The transaction's own reads do not see them, and their errors come from InTx.
	Later *Queries

	tx          pgx.Tx
	jobs        *JobClient
	afterCommit []func()
}

// InTx commits if work returns nil, and rolls back otherwise.
func (db *DB) InTx(ctx context.Context, work func(*Tx) error) error {
	return db.inTx(ctx, pgx.TxOptions{}, work)
}

// InLockingTx is InTx for work that locks rows which checkout needs. If this server freezes or is cut
// off, Postgres ends the transaction, so the other servers wait seconds rather than for TCP to give up.
//
// Such work finds its rows by key. Left to choose, Postgres plans to scan a table while it is small, and
// keeps that plan through the first minute of a rush. JIT is off because before Postgres 18, a scan that
// cannot be avoided would then seem costly enough to compile.
func (db *DB) InLockingTx(ctx context.Context, work func(*Tx) error) error {
	const begin = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s';
		SET LOCAL enable_seqscan = off; SET LOCAL jit = off`
	return db.inTx(ctx, pgx.TxOptions{BeginQuery: begin}, work)
}

// Alone runs work unless another process is running work of this name. The lock goes with its
// connection, so a crash frees it. It writes nothing, and so holds back no reader of the outbox.
func (db *DB) Alone(ctx context.Context, name string, work func() error) error {
	return db.InTx(ctx, func(tx *Tx) error {
		if ours, err := tx.TryLock(ctx, name); err != nil || !ours {
			return err
		}
		return work()
	})
}

// InSnapshot gives work a read-only view of one instant.
func (db *DB) InSnapshot(ctx context.Context, work func(*Tx) error) error {
	return db.inTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, work)
}

func (db *DB) inTx(ctx context.Context, options pgx.TxOptions, work func(*Tx) error) error {
	t := &Tx{jobs: db.jobs}
	err := db.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) (err error) {
		if t.tx, err = conn.BeginTx(ctx, options); err != nil {
			return err
		}
		// The pool closes a connection that is still in a transaction, as after a panic or a failed rollback.
		if err = t.run(ctx, work); err != nil {
			_ = t.tx.Rollback(ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, hook := range t.afterCommit {
		hook()
	}
	return nil
}

func (t *Tx) run(ctx context.Context, work func(*Tx) error) error {
	writes := &later{Tx: t.tx}
	t.Queries, t.Later = New(t.tx), New(writes)
	if err := work(t); err != nil {
		return err
	}
	if err := t.takeRider(ctx); err != nil {
		return err
	}
	return writes.commit(ctx)
}

type riderKey struct{}

// WithRider adds a write to the first transaction that commits under ctx, so that the two stand or fall together.
func WithRider(ctx context.Context, write func(context.Context, *Tx) error) context.Context {
	return context.WithValue(ctx, riderKey{}, &write)
}

func (t *Tx) takeRider(ctx context.Context) error {
	write, _ := ctx.Value(riderKey{}).(*func(context.Context, *Tx) error)
	if write == nil || *write == nil {
		return nil
	}
	t.AfterCommit(func() { *write = nil })
	return (*write)(ctx, t)
}

// AfterCommit runs hook once the transaction has committed. A crash may skip it, so it only speeds
// up what would happen anyway.
func (t *Tx) AfterCommit(hook func()) {
	t.afterCommit = append(t.afterCommit, hook)
}

// JobClient runs River jobs on this database.
type JobClient = river.Client[pgx.Tx]

// NewJobClient returns a River client that shares the pool.
func (db *DB) NewJobClient(config *river.Config) (*JobClient, error) {
	return river.NewClient(riverpgxv5.New(db.pool), config)
}

// Enqueue adds a job that exists only if the transaction commits.
func (t *Tx) Enqueue(ctx context.Context, job river.JobArgs, options *river.InsertOpts) error {
	if _, err := t.jobs.InsertTx(ctx, t.tx, job, options); err != nil {
		return fmt.Errorf("enqueue %s: %w", job.Kind(), err)
	}
	return nil
}

// EnqueueMany is Enqueue for any number of jobs, with one statement.
func (t *Tx) EnqueueMany(ctx context.Context, jobs []river.InsertManyParams) error {
	_, err := t.jobs.InsertManyFastTx(ctx, t.tx, jobs)
	return err
}

// IsNoRows reports that a query for one row found none.
func IsNoRows(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// Violates reports that a statement broke the named constraint.
func Violates(err error, constraint string) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.ConstraintName == constraint
}

// IsUnreachable reports that Postgres is down, restarting or full, so a retry may work.
func IsUnreachable(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		const operatorIntervention, tooManyConnections = "57P", "53300"
		return strings.HasPrefix(e.Code, operatorIntervention) || e.Code == tooManyConnections
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || pgconn.SafeToRetry(err)
}
