package store

import (
	"context"
	"fmt"
	"math/bits"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Above this many rows, COPY's own round trips cost less than INSERT's parameters.
const maxInsertedRows = 255

// later holds writes back, to send them in one round trip while the transaction's locks are held.
type later struct {
	pgx.Tx
	held pgx.Batch
}

func (l *later) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	l.held.Queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

// CopyFrom inserts the rows in groups of a power of two, so that a few prepared statements serve any count.
func (l *later) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, source pgx.CopyFromSource) (int64, error) {
	var rows [][]any
	for source.Next() {
		row, err := source.Values()
		if err != nil {
			return 0, err
		}
		rows = append(rows, row)
	}
	if len(rows) > maxInsertedRows {
		return l.Tx.CopyFrom(ctx, table, columns, pgx.CopyFromRows(rows))
	}
	for rest := rows; len(rest) > 0; {
		n := 1 << (bits.Len(uint(len(rest))) - 1)
		args := make([]any, 0, n*len(columns))
		for _, row := range rest[:n] {
			args = append(args, row...)
		}
		l.held.Queue(insertStatement(table.Sanitize(), strings.Join(columns, ", "), len(columns), n), args...)
		rest = rest[n:]
	}
	return int64(len(rows)), nil
}

func (l *later) commit(ctx context.Context) error {
	if l.held.Len() == 0 {
		return l.Commit(ctx)
	}
	l.held.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return l.SendBatch(ctx, &l.held).Close()
}

var insertStatements sync.Map

func insertStatement(table, columns string, width, rows int) string {
	key := [...]any{table, columns, rows}
	if statement, ok := insertStatements.Load(key); ok {
		return statement.(string)
	}
	tuples := make([]string, rows)
	for row := range tuples {
		parameters := make([]string, width)
		for column := range parameters {
			parameters[column] = fmt.Sprint("$", row*width+column+1)
		}
		tuples[row] = "(" + strings.Join(parameters, ", ") + ")"
	}
	statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, columns, strings.Join(tuples, ", "))
	insertStatements.Store(key, statement)
	return statement
}
