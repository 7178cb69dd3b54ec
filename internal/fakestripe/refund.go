package fakestripe

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	statusPending = "pending"
	statusFailed  = "failed"

	eventChargeRefunded = "charge.refunded"
)

type refund struct {
	ID            string          `json:"id"`
	IntentID      string          `json:"payment_intent"`
	Status        string          `json:"status"`
	Currency      string          `json:"currency"`
	Amount        int64           `json:"amount"`
	Created       int64           `json:"created"`
	Reason        string          `json:"reason,omitempty"`
	FailureReason string          `json:"failure_reason,omitempty"`
	Metadata      json.RawMessage `json:"metadata"`
}

func (r refund) key() rowKey {
	return rowKey{id: r.ID, owner: r.IntentID, created: r.Created}
}

// become returns the outcome of moving a copy of the refund to a status.
func (r refund) become(status string) *outcome {
	r.Status = status
	return &outcome{Refund: &r, Event: newEvent("charge.refund.updated")}
}

// fail makes the amount refundable again.
func (r refund) fail(in intent) *outcome {
	r.FailureReason = "expired_or_canceled_card"
	in.Refunded -= r.Amount
	o := r.become(statusFailed)
	o.Intent = &in
	return o
}

func (s *Server) createRefund(c call) *outcome {
	in, refusal := s.intentToRefund(c)
	if refusal != nil {
		return refusal
	}
	left := in.refundable()
	amount := left
	if c.form.Has("amount") {
		if amount, refusal = readAmount(c.form, in.Currency); refusal != nil {
			return refusal
		}
	}
	switch {
	case in.Status != statusSucceeded:
		return refuseFor(in, "", "This PaymentIntent does not have a successful charge to refund.")
	case s.disputed(in):
		return refuseFor(in, "charge_disputed", "Charge "+chargeID(in.ID)+" has been charged back; cannot issue a refund.")
	case left == 0:
		return refuseFor(in, "charge_already_refunded", "Charge "+chargeID(in.ID)+" has already been refunded.")
	case amount > left:
		return refuseFor(in, "amount_too_large",
			fmt.Sprintf("Refund amount (%d) is greater than unrefunded amount on charge (%d).", amount, left))
	}

	next := *in
	next.Refunded += amount
	o := next.become(statusSucceeded, eventChargeRefunded)
	o.Refund = &refund{
		ID:       newID("re"),
		IntentID: in.ID,
		Status:   statusSucceeded,
		Currency: in.Currency,
		Amount:   amount,
		Created:  time.Now().Unix(),
		Reason:   strings.Clone(c.form.Get("reason")),
		Metadata: readMetadata(c.form),
	}
	if s.refundsPending {
		o.Refund.Status = statusPending
	}
	return o
}

func (s *Server) intentToRefund(c call) (*intent, *outcome) {
	if id := c.form.Get("payment_intent"); id != "" {
		if in := s.intents.find(id); in != nil {
			return in, nil
		}
		return nil, missing(http.StatusBadRequest, "payment_intent", "payment_intent", id)
	}
	if id := c.form.Get("charge"); id != "" {
		if in := s.intents.find("pi_" + strings.TrimPrefix(id, "ch_")); in != nil {
			return in, nil
		}
		return nil, missing(http.StatusNotFound, "charge", "charge", id)
	}
	return nil, required("payment_intent")
}
