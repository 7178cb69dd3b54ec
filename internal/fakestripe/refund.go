package fakestripe

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const eventChargeRefunded = "charge.refunded"

type refund struct {
	ID       string          `json:"id"`
	Amount   int64           `json:"amount"`
	Created  int64           `json:"created"`
	Reason   string          `json:"reason,omitempty"`
	Metadata json.RawMessage `json:"metadata"`
}

func (s *Server) createRefund(c call) *outcome {
	in, refusal := s.intentToRefund(c)
	if refusal != nil {
		return refusal
	}
	left := in.Received - in.Refunded
	amount := left
	if c.form.Has("amount") {
		if amount, refusal = readAmount(c.form, in.Currency); refusal != nil {
			return refusal
		}
	}
	switch {
	case in.Status != statusSucceeded:
		return refuseFor(in, "", "This PaymentIntent does not have a successful charge to refund.")
	case left == 0:
		return refuseFor(in, "charge_already_refunded", "Charge "+in.chargeID()+" has already been refunded.")
	case amount > left:
		return refuseFor(in, "amount_too_large",
			fmt.Sprintf("Refund amount (%d) is greater than unrefunded amount on charge (%d).", amount, left))
	}

	next := *in
	next.Refunded += amount
	o := next.become(statusSucceeded, eventChargeRefunded)
	o.Refund = &refund{
		ID:       newID("re"),
		Amount:   amount,
		Created:  time.Now().Unix(),
		Reason:   strings.Clone(c.form.Get("reason")),
		Metadata: readMetadata(c.form),
	}
	return o
}

func (s *Server) intentToRefund(c call) (*intent, *outcome) {
	if id := c.form.Get("payment_intent"); id != "" {
		if in := s.find(id); in != nil {
			return in, nil
		}
		return nil, missing(http.StatusBadRequest, "payment_intent", "payment_intent", id)
	}
	if id := c.form.Get("charge"); id != "" {
		if in := s.find("pi_" + strings.TrimPrefix(id, "ch_")); in != nil {
			return in, nil
		}
		return nil, missing(http.StatusNotFound, "charge", "charge", id)
	}
	return nil, required("payment_intent")
}
