// Package order holds orders, their states and their live updates.
package order

import (
	"encoding/binary"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/money"
	"souk/internal/outbox"
	"souk/internal/postal"
	"souk/internal/pricing"
)

// Status is where an order stands. Its values are stored.
type Status string

// The statuses.
const (
	Pending   Status = "PENDING"
	Paid      Status = "PAID"
	Cancelled Status = "CANCELLED"
)

// transitions says, for each status, where an order may come from and what announces it.
var transitions = map[Status]struct {
	from  []Status
	topic outbox.Topic
}{
	Paid:      {from: []Status{Pending}, topic: outbox.OrderPaid},
	Cancelled: {from: []Status{Pending, Paid}, topic: outbox.OrderCancelled},
}

// Order is a purchase, with names and prices as they were at checkout.
type Order struct {
	ID              uuid.UUID
	Serial          int64
	Version         int
	Status          Status
	UserID          *int64
	Email           string
	ShippingAddress *postal.Address
	Lines           []Line // nil if it was read without them
	Totals          pricing.Totals
	Refunded        money.Money
	PlacedAt        time.Time
	ExpiresAt       *time.Time

	unsaved []outbox.Event
}

// Line is a quantity of one variant.
type Line struct {
	pricing.Line
	OrderID    uuid.UUID
	Position   int
	VariantKey ids.VariantKey
	Tracked    bool // whether it reserved stock
	Name       string
	SKU        *string
}

// NewID returns a UUIDv7 for the instant, which decides the order's partition.
func NewID(at time.Time) uuid.UUID {
	id := uuid.Must(uuid.NewV7())
	var millis [8]byte
	binary.BigEndian.PutUint64(millis[:], uint64(at.UnixMilli()))
	copy(id[:6], millis[2:])
	return id
}

// Place gives a priced order its id and starts its hold. One with nothing to pay is paid at once.
func (o *Order) Place(now time.Time, hold time.Duration) {
	// Postgres keeps microseconds; this way the first answer equals every later one.
	now = now.Truncate(time.Microsecond)

	o.ID, o.Status, o.PlacedAt, o.ExpiresAt = NewID(now), Pending, now, new(now.Add(hold))
	o.Refunded = o.Totals.Total.Currency.Of(0)
	for i := range o.Lines {
		o.Lines[i].OrderID, o.Lines[i].Position = o.ID, i+1
	}
	o.record(outbox.OrderPlaced)
	if o.Totals.Due().Minor == 0 {
		o.enter(Paid)
	}
}

// MoveTo changes the status, if the table of transitions allows it.
func (o *Order) MoveTo(next Status) error {
	if !slices.Contains(transitions[next].from, o.Status) {
		return fault.New(fault.InvalidState, "a %s order cannot become %s", o.Status, next)
	}
	o.enter(next)
	return nil
}

func (o *Order) enter(next Status) {
	o.Status, o.ExpiresAt = next, nil
	o.record(transitions[next].topic)
}

// Extend moves the end of a pending order's hold.
func (o *Order) Extend(until time.Time) {
	o.ExpiresAt = &until
	o.record(outbox.OrderExtended)
}

// AddRefund notes money that went back to the buyer.
func (o *Order) AddRefund(minor int64) {
	o.Refunded.Minor += minor
	o.record(outbox.OrderRefunded)
}

// record is the one way to change an order: every change raises the version and has an event.
func (o *Order) record(topic outbox.Topic) {
	o.Version++
	o.unsaved = append(o.unsaved, outbox.Event{Topic: topic, Subject: o.GlobalID(), Version: int64(o.Version)})
}

// GlobalID is the order's id in the API.
func (o *Order) GlobalID() string { return ids.FormatOrder(o.ID) }

// Number is what people quote to support.
func (o *Order) Number() string { return strconv.FormatInt(o.Serial, 10) }

// BelongsTo is false for a guest's order, and for user 0.
func (o *Order) BelongsTo(user int64) bool { return o.UserID != nil && *o.UserID == user }

// GlobalID is the line's id in the API.
func (l Line) GlobalID() string { return ids.FormatOrder(l.OrderID) + "." + strconv.Itoa(l.Position) }
