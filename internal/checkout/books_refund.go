package checkout

import (
	"slices"

	"github.com/google/uuid"

	"souk/internal/order"
	"souk/internal/payment"
)

// refundable is what the shop still holds of an order's money, by where it came from.
type refundable struct {
	intentID     *string
	card, credit int64
}

func (r refundable) total() int64 { return r.card + r.credit }

// refundable leaves out refunds that are under way, and what lost disputes have taken.
func (b *books) refundable(o *order.Order) refundable {
	left := refundable{credit: o.Totals.StoreCredit.Minor}
	for _, r := range b.refunds[o.ID] {
		left.credit -= r.Credit.Minor
	}
	paid := b.payments[o.ID].Applied()
	if paid == nil {
		return left
	}
	left.intentID, left.card = &paid.IntentID, paid.Amount.Minor
	for _, r := range b.refunds[o.ID] {
		if b.counts(r) && r.Status != payment.RefundFailed {
			left.card -= r.Card.Minor
		}
	}
	for _, d := range b.disputes[o.ID] {
		if d.IntentID == paid.IntentID && d.Status == payment.DisputeLost {
			left.card -= d.Amount.Minor
		}
	}
	left.card = max(left.card, 0)
	return left
}

// counts reports whether a refund's card part comes from the payment that paid its order.
func (b *books) counts(r *payment.Refund) bool {
	paid := b.payments[r.OrderID].Applied()
	return paid != nil && r.IntentID != nil && *r.IntentID == paid.IntentID
}

// addRefund gives a new refund its id, and records it.
func (b *books) addRefund(o *order.Order, r payment.Refund) *payment.Refund {
	r.ID, r.OrderID, r.CreatedAt = uuid.Must(uuid.NewV7()), o.ID, b.now
	r.Credit.Currency = r.Card.Currency
	b.changedRefunds = append(b.changedRefunds, &r)
	if b.refunds != nil {
		b.refunds[o.ID] = append(b.refunds[o.ID], &r)
	}
	return &r
}

// refund returns an amount to where it came from: the card first, through a job, and then credit, at once.
func (b *books) refund(o *order.Order, amount int64, origin payment.Origin, shipping bool) *payment.Refund {
	left, currency := b.refundable(o), o.Totals.Total.Currency
	card := min(amount, left.card)
	credit := amount - card
	r := b.addRefund(o, payment.Refund{Origin: origin, Card: currency.Of(card), Credit: currency.Of(credit), Shipping: shipping})
	if credit > 0 {
		b.creditBack[o.ID] += credit
		o.Refunded.Minor += credit
	}
	if card > 0 {
		r.IntentID, r.Status = left.intentID, payment.RefundRequested
		o.Note(order.RefundRequested, new(r.Amount()), b.now)
		return r
	}
	r.Status = payment.RefundSucceeded
	o.Note(order.RefundSucceeded, new(r.Amount()), b.now)
	return r
}

// makeGood takes a new refund that is for no stated thing as another try at those that have failed.
func (b *books) makeGood(again *payment.Refund) {
	amount := again.Card.Minor
	for _, r := range b.refunds[again.OrderID] {
		part := min(amount, r.Card.Minor-r.MadeGood)
		if part > 0 && r.Status == payment.RefundFailed && *r.IntentID == *again.IntentID {
			r.MadeGood, amount = r.MadeGood+part, amount-part
			b.changedRefunds = append(b.changedRefunds, r)
		}
	}
}

// refundUnexpected returns money that did not pay an order, because it came late, twice or in the wrong amount.
func (b *books) refundUnexpected(o *order.Order, p payment.Payment) {
	b.addRefund(o, payment.Refund{IntentID: &p.IntentID, Origin: payment.Unexpected, Status: payment.RefundRequested, Card: p.Amount})
	o.Note(order.RefundRequested, &p.Amount, b.now)
}

// applyRefund takes Stripe's word on a refund. It only ever moves one forward, so a repeated or
// outdated report changes nothing.
func (b *books) applyRefund(o *order.Order, reported payment.Refund) {
	r := b.findRefund(o, reported)
	switch {
	case r == nil && reported.StripeID == nil:
		// A refusal of a refund that has since been answered for.
		return
	case r == nil:
		r = b.addRefund(o, payment.Refund{IntentID: reported.IntentID, Origin: payment.AtStripe, Card: reported.Card})
		b.makeGood(r)
	case reported.Status.Follows(r.Status):
		b.changedRefunds = append(b.changedRefunds, r)
	default:
		return
	}
	if b.counts(r) {
		o.Refunded.Minor += accepted(reported.Status, r) - accepted(r.Status, r)
	}
	r.StripeID, r.Status, r.Failure = reported.StripeID, reported.Status, reported.Failure

	switch r.Status {
	case payment.RefundPending:
		o.Note(order.RefundPending, new(r.Amount()), b.now)
	case payment.RefundSucceeded:
		o.Note(order.RefundSucceeded, new(r.Amount()), b.now)
	default:
		o.Note(order.RefundFailed, new(r.Card), b.now)
	}
}

func accepted(status payment.RefundStatus, r *payment.Refund) int64 {
	if status == payment.RefundPending || status == payment.RefundSucceeded {
		return r.Card.Minor
	}
	return 0
}

// findRefund knows a refund by Stripe's id, or by ours until Stripe has answered for it.
func (b *books) findRefund(o *order.Order, reported payment.Refund) (found *payment.Refund) {
	for _, r := range b.refunds[o.ID] {
		switch {
		case r.StripeID != nil && reported.StripeID != nil && *r.StripeID == *reported.StripeID:
			return r
		case r.ID == reported.ID && r.Status == payment.RefundRequested:
			found = r
		}
	}
	return found
}

// applyDispute is applyRefund for a dispute.
func (b *books) applyDispute(o *order.Order, reported payment.Dispute) {
	i := slices.IndexFunc(b.disputes[o.ID], func(d *payment.Dispute) bool { return d.ID == reported.ID })
	if i >= 0 && !reported.Status.Follows(b.disputes[o.ID][i].Status) {
		return
	}
	reported.OrderID = o.ID
	b.changedDisputes = append(b.changedDisputes, &reported)
	if i < 0 {
		o.Note(order.DisputeOpened, &reported.Amount, b.now)
	}
	switch reported.Status {
	case payment.DisputeWon:
		o.Note(order.DisputeWon, &reported.Amount, b.now)
	case payment.DisputeLost:
		o.Note(order.DisputeLost, &reported.Amount, b.now)
	}
}

// closeIfRefunded ends an order whose money is all back. One that cost nothing ends with its last unit.
func (b *books) closeIfRefunded(o *order.Order) error {
	total := o.Totals.Total.Minor
	if !o.CanBecome(order.Refunded) || o.Refunded.Minor < total || (total == 0 && !o.AllRefunded()) {
		return nil
	}
	b.released = append(b.released, o)
	return o.MoveTo(order.Refunded, b.now)
}
