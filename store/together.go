package store

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Together sends the steps' queries in one round trip. Postgres still runs them in order, each with a
// snapshot of its own, so a read after a lock sees what the lock's last holder wrote.
//
// A step makes at most one query on the transaction, and uses no other step's result.
func (t *Tx) Together(steps ...func() error) error {
	g := &gathering{batcher: t.tx, steps: steps}
	t.db = g
	defer func() { t.db = t.tx }()
	return g.run()
}

// batcher is a pool or a transaction.
type batcher interface {
	DBTX
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// gathering runs the last step first. Its query waits in join while the earlier steps run, so the
// innermost call sends them all, and the calls return in the order of the results.
type gathering struct {
	batcher
	steps   []func() error // yet to begin
	queries pgx.Batch
	results pgx.BatchResults
	err     error
}

func (g *gathering) run() error {
	g.runSteps()
	if g.results != nil {
		g.fail(g.results.Close())
	}
	return g.err
}

func (g *gathering) runSteps() {
	for len(g.steps) > 0 {
		last := len(g.steps) - 1
		step := g.steps[last]
		g.steps = g.steps[:last]
		g.fail(step())
	}
}

func (g *gathering) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// join returns once the query's result is the next to be read.
func (g *gathering) join(ctx context.Context, sql string, args []any) pgx.BatchResults {
	if g.results != nil {
		panic("a step of Together made a second query")
	}
	g.queries.Queue(sql, args...)
	g.runSteps()
	if g.results == nil {
		slices.Reverse(g.queries.QueuedQueries)
		g.results = g.SendBatch(ctx, &g.queries)
	}
	return g.results
}

func (g *gathering) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return g.join(ctx, sql, args).Query()
}

func (g *gathering) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return g.join(ctx, sql, args).QueryRow()
}

func (g *gathering) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	return g.join(ctx, sql, args).Exec()
}
