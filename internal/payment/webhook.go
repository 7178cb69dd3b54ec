package payment

import (
	"encoding/json"

	"github.com/stripe/stripe-go/v76"
	"github.com/stripe/stripe-go/v76/webhook"

	"souk/internal/fault"
	"souk/internal/ids"
)

// Event is a webhook that reports the final state of an intent.
type Event struct {
	ID     string
	Intent Intent
}

// ParseWebhook verifies a webhook. It returns nil for an event that changes nothing here, such as
// a declined card.
//
// It reads only fields that every API version shares, so the endpoint's version does not matter.
func (s *Stripe) ParseWebhook(body []byte, signature string) (*Event, error) {
	if err := webhook.ValidatePayload(body, signature, s.WebhookSecret); err != nil {
		return nil, fault.New(fault.BadInput, "%v", err)
	}
	var event struct {
		ID   string
		Type stripe.EventType
		Data struct{ Object json.RawMessage }
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return nil, fault.New(fault.BadInput, "the body is not a Stripe event")
	}
	if event.Type != stripe.EventTypePaymentIntentSucceeded && event.Type != stripe.EventTypePaymentIntentCanceled {
		return nil, nil
	}

	var object struct {
		ID             string
		Status         stripe.PaymentIntentStatus
		Amount         int64
		AmountReceived int64 `json:"amount_received"`
		Currency       stripe.Currency
		Metadata       map[string]string
	}
	if err := json.Unmarshal(event.Data.Object, &object); err != nil {
		return nil, fault.New(fault.BadInput, "the event holds no PaymentIntent")
	}
	pi := &stripe.PaymentIntent{
		ID:             object.ID,
		Status:         object.Status,
		Amount:         object.Amount,
		AmountReceived: object.AmountReceived,
		Currency:       object.Currency,
	}
	return &Event{ID: event.ID, Intent: intentFrom(pi, ids.ParseOrder(object.Metadata[orderMetadata]))}, nil
}
