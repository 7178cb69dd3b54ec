package search

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"souk/internal/ids"
	"souk/internal/outbox"
	"souk/store"
	"souk/store/index"
)

const (
	indexInterval = 200 * time.Millisecond
	buildBackoff  = 5 * time.Second
)

// A category can only be created, and is empty then, so its events change no document.
var indexTopics = []outbox.Topic{outbox.ProductChanged, outbox.AvailabilityChanged, salesChanged}

// Run keeps the index current until ctx ends.
func (s *Search) Run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()

	wg.Go(func() { salesCounter.Run(ctx, s.db, s.log) })
	wg.Go(func() { s.repeat(ctx, "ranking sales", rankInterval, rankInterval, s.rankSales) })
	if s.index != nil {
		wg.Go(func() { s.indexer().Run(ctx, s.db, s.log) })
		wg.Go(func() { s.repeat(ctx, "building the search index", probeInterval, buildBackoff, s.watch) })
	}
}

// repeat runs work until ctx ends, pausing for backoff instead of interval when it fails.
func (s *Search) repeat(ctx context.Context, what string, interval, backoff time.Duration, work func(context.Context) error) {
	for ctx.Err() == nil {
		pause := interval
		if err := work(ctx); err != nil && ctx.Err() == nil {
			pause = backoff
			s.log.Warn(what+" failed", "retry_in", pause, "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// watch notices that the cluster went down or came back, and builds the index if there is none.
func (s *Search) watch(ctx context.Context) error {
	if errors.Is(s.probe(ctx), index.ErrMissing) {
		return s.buildMissing(ctx)
	}
	return nil
}

func (s *Search) indexer() outbox.Consumer {
	return outbox.Consumer{
		Name:     "search",
		Topics:   indexTopics,
		Interval: indexInterval,
		Handle: func(ctx context.Context, tx *store.Tx, events []outbox.Event) error {
			err := s.write(ctx, tx.Queries, s.index, changedProducts(events))
			if errors.Is(err, index.ErrMissing) {
				return nil // the build that makes the index will have these changes
			}
			return err
		},
	}
}

func changedProducts(events []outbox.Event) []int64 {
	var productIDs []int64
	for _, e := range events {
		if slices.Contains(indexTopics, e.Topic) {
			productIDs = append(productIDs, ids.Product.Parse(e.Subject))
		}
	}
	slices.Sort(productIDs)
	return slices.Compact(productIDs)
}
