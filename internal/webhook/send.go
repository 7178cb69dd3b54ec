package webhook

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"souk/internal/live"
	"souk/store"
	"souk/store/cache"
)

const (
	pollInterval = 250 * time.Millisecond
	roundSize    = 32 // deliveries posted to one endpoint at once
	lease        = 3 * postTimeout
	// rest follows a whole round of failures, so that a dead endpoint's backlog keeps its tries and costs little.
	rest        = 30 * time.Second
	maxAttempts = 20 // kept in the log
)

// pauses follow each failed try, and add up to two days.
var pauses = []time.Duration{
	5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour,
}

// Run queues and sends deliveries until ctx ends.
func (w *Webhooks) Run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() { w.consumer().Run(ctx, w.DB, w.Log) })

	freed := make(chan struct{}, 1)
	for pause := time.Duration(0); ; {
		select {
		case <-time.After(pause):
		case <-freed:
		case <-ctx.Done():
			return
		}
		now := w.Now()
		endpoints, err := w.DB.LeaseWebhooks(ctx, now.Add(lease), now)
		if pause = pollInterval; err != nil && ctx.Err() == nil {
			pause = 5 * time.Second
			w.Log.Warn("webhooks are delayed", "error", err)
		}
		for _, endpoint := range endpoints {
			wg.Go(func() {
				if err := w.round(ctx, endpoint); err != nil && ctx.Err() == nil {
					w.Log.Warn("a webhook is delayed", "webhook", endpointOf(endpoint).GlobalID(), "error", err)
				}
				live.Signal(freed)
			})
		}
	}
}

// round posts some of a leased endpoint's deliveries. It holds no connection to Postgres meanwhile.
func (w *Webhooks) round(ctx context.Context, endpoint store.Webhook) error {
	due, err := deliveriesOf(w.DB.DueDeliveries(ctx, endpoint.ID, w.Now(), roundSize))
	if err != nil {
		return err
	}
	answers := make([]answer, len(due))
	var wg sync.WaitGroup
	for i, delivery := range due {
		wg.Go(func() { answers[i] = w.post(ctx, endpoint, delivery) })
	}
	wg.Wait()

	stopping := ctx.Err() != nil
	var restsUntil *time.Time
	if len(due) == roundSize && !stopping && !slices.ContainsFunc(answers, answer.ok) {
		restsUntil = new(w.Now().Add(rest))
	}
	ctx, cancel := cache.Detach(ctx)
	defer cancel()
	return w.DB.InTx(ctx, func(tx *store.Tx) error {
		if err := tx.Later.ReleaseWebhook(ctx, restsUntil, slices.ContainsFunc(answers, answer.gone), endpoint.ID); err != nil {
			return err
		}
		for i, delivery := range due {
			// A try that our own shutdown cut short does not count.
			if stopping && answers[i].HTTPStatus == nil {
				continue
			}
			delivery.note(answers[i], w.Now())
			if err := delivery.save(ctx, tx, endpoint.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// answer is how an endpoint took a delivery.
type answer struct {
	Attempt
	retryAfter time.Duration
}

func (a answer) ok() bool   { return a.HTTPStatus != nil && *a.HTTPStatus/100 == 2 }
func (a answer) gone() bool { return a.HTTPStatus != nil && *a.HTTPStatus == http.StatusGone }

func (d *Delivery) note(a answer, now time.Time) {
	d.Attempts = append(d.Attempts[max(len(d.Attempts)+1-maxAttempts, 0):], a.Attempt)
	d.tries++
	switch d.NextAttemptAt = nil; {
	case a.ok():
		d.Status = Delivered
	case d.tries > len(pauses):
		d.Status = Failed
	default:
		pause := max(pauses[d.tries-1], a.retryAfter)
		d.NextAttemptAt = new(now.Add(pause + rand.N(pause/10)))
	}
}

func (d *Delivery) save(ctx context.Context, tx *store.Tx, endpointID int64) error {
	attempts, err := json.Marshal(d.Attempts)
	if err != nil {
		return err
	}
	return tx.Later.RecordDelivery(ctx, store.RecordDeliveryParams{
		WebhookID: endpointID, ID: d.ID, Status: string(d.Status), Tries: int32(d.tries), Attempts: attempts, DueAt: d.NextAttemptAt,
	})
}
