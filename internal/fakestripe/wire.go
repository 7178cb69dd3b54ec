package fakestripe

import (
	"net/http"
	"time"
)

type object = map[string]any

type event struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Created int64  `json:"created"`
}

func newEvent(eventType string) *event {
	return &event{ID: newID("evt"), Type: eventType, Created: time.Now().Unix()}
}

type wireIntent struct {
	intent
	Object       string `json:"object"`
	Livemode     bool   `json:"livemode"`
	LatestCharge string `json:"latest_charge,omitempty"`
}

type wireError struct {
	apiError
	Intent *wireIntent `json:"payment_intent,omitempty"`
}

// render returns the outcome as the API's status and body.
func (o *outcome) render(browser bool) (int, any) {
	switch {
	case o.Error != nil:
		body := wireError{apiError: *o.Error}
		body.Status = 0
		if body.Code == codeCardDeclined || body.Code == codeUnexpectedState {
			body.Intent = o.Intent.render(browser)
		}
		return o.Error.Status, object{"error": body}
	case o.Refund != nil:
		return http.StatusOK, o.Refund.render(o.Intent)
	default:
		return http.StatusOK, o.Intent.render(browser)
	}
}

func (o *outcome) renderEvent() object {
	var subject any = o.Intent.render(false)
	if o.Event.Type == eventChargeRefunded {
		subject = o.Intent.renderCharge()
	}
	return object{
		"id":          o.Event.ID,
		"object":      "event",
		"api_version": apiVersion,
		"created":     o.Event.Created,
		"livemode":    false,
		"type":        o.Event.Type,
		"data":        object{"object": subject},
	}
}

func (in intent) render(browser bool) *wireIntent {
	wire := &wireIntent{intent: in, Object: "payment_intent"}
	wire.Refunded = 0 // Stripe shows refunds only on the charge
	if browser {
		wire.Metadata = nil
	} else if in.Status == statusSucceeded || in.Status == statusProcessing {
		wire.LatestCharge = in.chargeID()
	}
	return wire
}

// renderCharge leaves out the list of refunds, as Stripe does unless it is expanded.
func (in intent) renderCharge() object {
	return object{
		"id":              in.chargeID(),
		"object":          "charge",
		"amount":          in.Amount,
		"amount_captured": in.Received,
		"amount_refunded": in.Refunded,
		"captured":        true,
		"created":         in.Created,
		"currency":        in.Currency,
		"metadata":        in.Metadata,
		"paid":            true,
		"payment_intent":  in.ID,
		"refunded":        in.Refunded == in.Received,
		"status":          statusSucceeded,
	}
}

func (r *refund) render(in *intent) any {
	return struct {
		*refund
		Object   string `json:"object"`
		Status   string `json:"status"`
		Currency string `json:"currency"`
		Charge   string `json:"charge"`
		Intent   string `json:"payment_intent"`
	}{r, "refund", statusSucceeded, in.Currency, in.chargeID(), in.ID}
}
