package fakestripe

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	statusNeedsMethod  = "requires_payment_method"
	statusNeedsConfirm = "requires_confirmation"
	statusProcessing   = "processing"
	statusSucceeded    = "succeeded"
	statusCanceled     = "canceled"
)

var cancellationReasons = []string{"abandoned", "duplicate", "fraudulent", "requested_by_customer"}

// intent is one version of a PaymentIntent. A version never changes, so replays
// and late events can share it and be rendered outside the lock.
type intent struct {
	ID                 string          `json:"id"`
	ClientSecret       string          `json:"client_secret"`
	Status             string          `json:"status"`
	Currency           string          `json:"currency"`
	Amount             int64           `json:"amount"`
	Received           int64           `json:"amount_received"`
	Refunded           int64           `json:"amount_refunded,omitempty"`
	Created            int64           `json:"created"`
	PaymentMethod      string          `json:"payment_method,omitempty"`
	CancellationReason string          `json:"cancellation_reason,omitempty"`
	LastError          *apiError       `json:"last_payment_error,omitempty"`
	Metadata           json.RawMessage `json:"metadata,omitempty"`
}

func newID(prefix string) string {
	return prefix + "_" + rand.Text()[:24]
}

func (in intent) key() rowKey {
	return rowKey{id: in.ID, created: in.Created}
}

// chargeID names an intent's charge, which needs no state of its own.
func chargeID(intentID string) string {
	return "ch_" + strings.TrimPrefix(intentID, "pi_")
}

func (in intent) refundable() int64 {
	return in.Received - in.Refunded
}

// become returns the outcome of moving a copy of the intent to a status.
func (in intent) become(status, eventType string) *outcome {
	in.Status = status
	return &outcome{Intent: &in, Event: newEvent(eventType)}
}

func (in intent) succeed() *outcome {
	in.Received = in.Amount
	in.LastError = nil
	in.CancellationReason = ""
	return in.become(statusSucceeded, "payment_intent.succeeded")
}

func (in intent) fail(reason *apiError) *outcome {
	in.PaymentMethod = ""
	in.LastError = reason
	return in.become(statusNeedsMethod, "payment_intent.payment_failed")
}

func createIntent(c call) *outcome {
	currency := strings.ToLower(c.form.Get("currency"))
	if currency == "" {
		return required("currency")
	}
	if len(currency) != 3 {
		return invalid("currency", "", "Invalid currency: "+currency+".")
	}
	amount, refusal := readAmount(c.form, currency)
	if refusal != nil {
		return refusal
	}
	if refusal := checkChargeable(amount, currency); refusal != nil {
		return refusal
	}

	secret := newID(newID("pi") + "_secret")
	id, _, _ := strings.Cut(secret, "_secret")
	in := &intent{
		ID:           id,
		ClientSecret: secret,
		Status:       statusNeedsMethod,
		Currency:     strings.Clone(currency), // or it keeps the whole request body alive
		Amount:       amount,
		Created:      time.Now().Unix(),
		Metadata:     readMetadata(c.form),
	}
	if c.form.Get("confirm") == "true" {
		return confirmIntent(in, c)
	}
	if method := c.form.Get("payment_method"); method != "" {
		in.PaymentMethod = strings.Clone(method)
		in.Status = statusNeedsConfirm
	}
	return &outcome{Intent: in}
}

func retrieveIntent(in *intent, _ call) *outcome {
	return &outcome{Intent: in}
}

func confirmIntent(in *intent, c call) *outcome {
	if in.Status != statusNeedsMethod && in.Status != statusNeedsConfirm {
		return unexpectedState(in, "confirm")
	}
	next := *in
	if method := c.form.Get("payment_method"); method != "" {
		next.PaymentMethod = strings.Clone(method)
	}
	switch next.PaymentMethod {
	case "pm_card_visa", "pm_card_mastercard":
		return next.succeed()
	case "pm_card_chargeDeclined":
		o := next.fail(cardDeclined)
		o.Error = cardDeclined
		return o
	case "pm_usBankAccount_processing":
		next.LastError = nil
		return next.become(statusProcessing, "payment_intent.processing")
	case "":
		return required("payment_method")
	default:
		return missing(http.StatusBadRequest, "payment_method", "PaymentMethod", next.PaymentMethod)
	}
}

// cancelIntent also cancels a processing intent: Stripe allows that for bank
// debits, the only kind that processes here. See Fault for a refusal.
func cancelIntent(in *intent, c call) *outcome {
	reason := c.form.Get("cancellation_reason")
	if reason != "" && !slices.Contains(cancellationReasons, reason) {
		return invalid("cancellation_reason", "", "Invalid cancellation_reason: "+reason+".")
	}
	if in.Status == statusSucceeded || in.Status == statusCanceled {
		return unexpectedState(in, "cancel")
	}
	next := *in
	next.CancellationReason = strings.Clone(reason)
	return next.become(statusCanceled, "payment_intent.canceled")
}
