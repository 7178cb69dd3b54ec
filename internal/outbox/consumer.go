package outbox

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"souk/internal/loop"
	"souk/store"
)

const (
	maxBackoff    = 5 * time.Second
	handleTimeout = time.Minute
)

// Consumer gets each event of its topics at least once. It keeps its own position, so one that is
// down delays no other. Every server may run it: they take turns.
type Consumer struct {
	Name     string
	Topics   []Topic
	Interval time.Duration // the pause once it has caught up
	// Handle must be idempotent, except in what it writes through tx, which commits with the position.
	// Such a write holds back every consumer until Handle returns, so it comes after any slow call.
	Handle func(ctx context.Context, tx *store.Tx, events []Event) error
}

// Run delivers events until ctx ends, retrying a failed batch with backoff.
func (c Consumer) Run(ctx context.Context, db *store.DB, log *slog.Logger) {
	registered := false
	for pause := time.Duration(0); loop.Sleep(ctx, pause); {
		more, err := c.deliver(ctx, db, !registered)
		switch {
		case err != nil && ctx.Err() == nil:
			pause = min(2*pause+c.Interval, max(maxBackoff, c.Interval))
			log.Warn("event delivery failed", "consumer", c.Name, "retry_in", pause, "error", err)
		case more:
			registered, pause = true, 0
		default:
			registered, pause = true, c.Interval
		}
	}
}

// deliver handles one batch, and reports whether it was a full one.
func (c Consumer) deliver(ctx context.Context, db *store.DB, register bool) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, handleTimeout)
	defer cancel()

	if register {
		if err := db.AddConsumer(ctx, c.Name); err != nil {
			return false, err
		}
	}
	if hasWork, err := db.ConsumerHasWork(ctx, c.Name); err != nil || !hasWork {
		return false, err
	}
	err = db.InTx(ctx, func(tx *store.Tx) error {
		if ours, err := tx.TryLock(ctx, "outbox "+c.Name); err != nil || !ours {
			return err
		}
		at, err := tx.ConsumerPosition(ctx, c.Name)
		if err != nil {
			return err
		}
		events, next, err := Read(ctx, tx.Queries, Position{Tx: at.Tx, ID: at.ID})
		if err != nil || len(events) == 0 {
			return err
		}
		more = len(events) == readSize

		events = slices.DeleteFunc(events, func(e Event) bool { return !slices.Contains(c.Topics, e.Topic) })
		if len(events) > 0 {
			if err := c.Handle(ctx, tx, events); err != nil {
				return err
			}
		}
		return tx.MoveConsumer(ctx, next.Tx, next.ID, c.Name)
	})
	return more, err
}
