package search

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"souk/internal/ids"
	"souk/internal/loop"
	"souk/internal/outbox"
	"souk/store"
	"souk/store/index"
)

const (
	indexInterval = 200 * time.Millisecond
	wordsInterval = time.Second
	buildBackoff  = 5 * time.Second
)

var indexTopics = []outbox.Topic{
	outbox.ProductChanged, outbox.AvailabilityChanged, outbox.ProductRelabelled, outbox.RatingChanged, salesChanged,
}

// Run keeps the index current until ctx ends.
func (s *Search) Run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()

	wg.Go(func() { s.wordKeeper().Run(ctx, s.db, s.log) })
	wg.Go(func() { salesCounter.Run(ctx, s.db, s.log) })
	wg.Go(func() { loop.Every(ctx, s.log, "ranking sales", rankInterval, rankInterval, s.rankSales) })
	if s.index != nil {
		wg.Go(func() { s.indexer().Run(ctx, s.db, s.log) })
		wg.Go(func() { loop.Every(ctx, s.log, "building the search index", probeInterval, buildBackoff, s.watch) })
	}
}

// watch notices that the cluster went down or came back, and builds the index if it is missing or outdated.
func (s *Search) watch(ctx context.Context) error {
	err := s.guard(func() error { return s.index.Ping(ctx) })
	if errors.Is(err, index.ErrMissing) || (err == nil && !s.upToDate) {
		return s.buildIfOutdated(ctx)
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
