package semantic

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pgvector/pgvector-go"

	"souk/internal/catalog"
	"souk/internal/ids"
	"souk/internal/loop"
	"souk/internal/outbox"
	"souk/store"
)

const (
	interval     = time.Second
	backoff      = 10 * time.Second
	modelBackoff = time.Minute
	batchSize    = 32
	batchTimeout = 2 * time.Minute

	// A description's opening says what the thing is. The rest would blur that, and cost time.
	maxDescriptionRunes = 300
)

// queuer runs with or without a model, so that one which is switched on again misses no edit.
var queuer = outbox.Consumer{
	Name:     "vectors",
	Topics:   []outbox.Topic{outbox.ProductChanged},
	Interval: interval,
	Handle: func(ctx context.Context, tx *store.Tx, events []outbox.Event) error {
		productIDs := make([]int64, len(events))
		for i, e := range events {
			productIDs[i] = ids.Product.Parse(e.Subject)
		}
		return tx.QueueVectors(ctx, productIDs)
	},
}

// Run loads the model, and keeps the vectors current until ctx ends.
func (v *Vectors) Run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()

	wg.Go(func() { queuer.Run(ctx, v.db, v.log) })
	if v.embedder == nil {
		return
	}
	for err := v.start(ctx); err != nil; err = v.start(ctx) {
		if ctx.Err() == nil {
			v.log.Warn("the embedding model is not available; search and recommendations do without it", "retry_in", modelBackoff, "error", err)
		}
		if !loop.Sleep(ctx, modelBackoff) {
			return
		}
	}
	wg.Go(func() { loop.Every(ctx, v.log, "reading the vectors' state", interval, backoff, v.watch) })
	wg.Go(func() { loop.Every(ctx, v.log, "embedding products", interval, backoff, v.drain) })
}

// start makes this server's model the shop's. Only a start does, so servers with two models do not take turns.
func (v *Vectors) start(ctx context.Context) error {
	if err := v.embedder.Prepare(ctx); err != nil {
		return err
	}
	sample, err := v.embedder.Embed(ctx, []string{"product"})
	if err != nil {
		return err
	}
	if len(sample[0]) > store.MaxDimensions {
		return fmt.Errorf("its vectors have %d dimensions; the limit is %d", len(sample[0]), store.MaxDimensions)
	}
	return v.db.AdoptModel(ctx, v.embedder.Name(), len(sample[0]))
}

func (v *Vectors) watch(ctx context.Context) error {
	state, err := v.db.VectorState(ctx)
	if err != nil {
		return err
	}
	if state.Model != v.embedder.Name() {
		state.Epoch = 0
	}
	v.epoch.Store(state.Epoch)
	return nil
}

// drain works through the queue, on one server at a time.
func (v *Vectors) drain(ctx context.Context) error {
	if v.Epoch() == 0 {
		return nil
	}
	return v.db.Alone(ctx, "vectors", func() error {
		for v.Epoch() != 0 {
			// An import, and the indexing of it, get the cores first.
			if flooded, err := v.db.CatalogIsFlooded(ctx); err != nil || flooded {
				return err
			}
			queued, err := v.db.QueuedVectors(ctx, batchSize)
			if err != nil || len(queued) == 0 {
				return err
			}
			if err := v.refresh(ctx, queued); err != nil {
				return err
			}
		}
		return nil
	})
}

// refresh embeds the active products whose text is not the one that their vector was made from.
func (v *Vectors) refresh(ctx context.Context, queued []store.QueuedVectorsRow) error {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()

	productIDs, stamps := make([]int64, len(queued)), make([]int64, len(queued))
	for i, q := range queued {
		productIDs[i], stamps[i] = q.ProductID, q.Stamp
	}
	products, err := catalog.Load(ctx, v.db.Queries, productIDs)
	if err != nil {
		return err
	}
	var stale []int64
	var texts []string
	for _, q := range queued {
		if p := products[q.ProductID]; p.ForSale() && !bytes.Equal(q.TextHash, hash(textOf(p))) {
			stale, texts = append(stale, p.ID), append(texts, textOf(p))
		}
	}
	if len(stale) == 0 {
		return v.db.DequeueVectors(ctx, stamps)
	}
	vectors, err := v.embedder.Embed(ctx, texts)
	if err != nil {
		return err
	}
	return v.db.InTx(ctx, func(tx *store.Tx) error {
		if _, err := tx.RaiseVectorEpoch(ctx, v.embedder.Name()); store.IsNoRows(err) {
			return v.watch(ctx)
		} else if err != nil {
			return err
		}
		for i, id := range stale {
			if err := tx.Later.SaveVector(ctx, id, hash(texts[i]), pgvector.NewHalfVector(vectors[i])); err != nil {
				return err
			}
		}
		return tx.Later.DequeueVectors(ctx, stamps)
	})
}

func textOf(p *catalog.Product) string {
	text := p.Name
	if p.Brand != nil && !strings.Contains(strings.ToLower(text), strings.ToLower(*p.Brand)) {
		text = *p.Brand + " " + text
	}
	if p.Description == "" {
		return text
	}
	return fmt.Sprintf("%s. %.*s", text, maxDescriptionRunes, p.Description)
}

func hash(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:16]
}
