package order

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"souk/internal/ids"
	"souk/internal/outbox"
)

const (
	channel = "orders"

	// recheckInterval bounds the delay when an announcement is lost, as when its server crashes.
	recheckInterval = 5 * time.Second
	refreshTimeout  = 10 * time.Second
	refreshBatch    = 1000
)

// Watch sends the order as it is now, then after each change, until ctx ends. A slow reader skips
// to the newest version.
func (s *Orders) Watch(ctx context.Context, id uuid.UUID) (<-chan *Order, error) {
	// Reading after registering leaves no moment in which a change is missed.
	w := s.watchers.add(id)
	context.AfterFunc(ctx, func() { s.watchers.remove(id, w) })
	return w.latest, s.refresh(ctx, []uuid.UUID{id})
}

func (s *Orders) announce(events []outbox.Event) {
	subjects := make([]string, len(events))
	for i, e := range events {
		subjects[i] = e.Subject
	}
	// Without Redis, each server's recheck finds the change.
	_ = s.redis.Publish(context.Background(), channel, subjects)
}

// Run feeds this server's watchers until ctx ends.
func (s *Orders) Run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()

	gap := make(chan struct{}, 1)
	onMessage := func(subjects []string) {
		for _, subject := range subjects {
			s.watchers.mark(ids.Order.ParseUUID(subject))
		}
	}
	wg.Go(func() { s.redis.Listen(ctx, channel, onMessage, func() { signal(gap) }) })

	for ticks := time.Tick(recheckInterval); ; {
		var err error
		select {
		case <-s.watchers.wake:
			err = s.refresh(ctx, s.watchers.takeMarked())
		case <-gap:
			err = s.recheck(ctx)
		case <-ticks:
			err = s.recheck(ctx)
		case <-ctx.Done():
			return
		}
		if err != nil && ctx.Err() == nil {
			s.log.Warn("live order updates are delayed", "error", err)
		}
	}
}

func (s *Orders) refresh(ctx context.Context, orderIDs []uuid.UUID) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	for chunk := range slices.Chunk(orderIDs, refreshBatch) {
		orders, err := s.getMany(ctx, chunk)
		if err != nil {
			return err
		}
		for _, o := range orders {
			s.watchers.offer(o)
		}
	}
	return nil
}

// recheck compares every watched order's version with Postgres.
func (s *Orders) recheck(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	for chunk := range slices.Chunk(s.watchers.watched(), refreshBatch) {
		rows, err := s.db.OrderVersions(ctx, chunk)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if s.watchers.behind(row.ID, int(row.Version)) {
				s.watchers.mark(row.ID)
			}
		}
	}
	return nil
}
