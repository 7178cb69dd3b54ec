package checkout

import (
	"context"

	"github.com/google/uuid"

	"souk/internal/payment"
)

// RefundJob returns a whole payment. It is stored in the job queue, so its kind and tags are a storage format.
type RefundJob struct {
	OrderID  uuid.UUID `json:"order"`
	IntentID string    `json:"intent"`
}

// Kind names the job in the queue.
func (RefundJob) Kind() string { return "refund" }

// Refund does the job. It is safe to repeat and to run twice at once.
func (c *Checkout) Refund(ctx context.Context, job RefundJob) error {
	if err := c.Stripe.Refund(ctx, job.IntentID); err != nil {
		return err
	}
	return c.withBooks(ctx, []uuid.UUID{job.OrderID}, func(b *books) error {
		p := *b.payments[job.OrderID].Of(job.IntentID)
		if p.Status != payment.Refunding {
			return nil
		}
		p.Status = payment.Refunded
		b.put(p)
		if p.Applied {
			b.orders[job.OrderID].AddRefund(p.Amount.Minor)
		}
		return nil
	})
}

// refundNow lets the caller's answer show the refunds. If it fails, their queued jobs make them.
func (c *Checkout) refundNow(ctx context.Context, jobs []RefundJob) {
	for _, job := range jobs {
		if err := c.Refund(ctx, job); err != nil {
			c.Log.Warn("a refund is delayed", "intent", job.IntentID, "error", err)
		}
	}
}
