package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

const maxFailuresShown = 30

// A kind of acknowledgement is a sum for each of its subjects.
type kind string

const (
	shipment kind = "shipments by tracking number"
	refund   kind = "refunds by order"
	credit   kind = "cents of credit by customer"
	stocked  kind = "units stocked by variant"
)

// book is the drill's own record of what the shop has said.
type book struct {
	answered, unanswered atomic.Int64

	mu          sync.Mutex
	orderOfCart map[string]string // by the cart's e-mail address
	inDoubt     map[string]bool   // carts with a checkout that got no answer
	orders      map[string]sighting
	sums        map[kind]map[string]int64
	faults      map[string]int
	slowestNo   time.Duration // of the refusals of a cart without Redis
	failures    []error
}

// sighting is the newest state in which an order was shown.
type sighting struct {
	version       int64
	status, total string
	paid          bool
}

func newBook() *book {
	return &book{
		orderOfCart: map[string]string{},
		inDoubt:     map[string]bool{},
		orders:      map[string]sighting{},
		sums:        map[kind]map[string]int64{shipment: {}, refund: {}, credit: {}, stocked: {}},
		faults:      map[string]int{},
	}
}

func (b *book) fail(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failures = append(b.failures, fmt.Errorf(format, args...))
}

func (b *book) failure() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n := len(b.failures); n > maxFailuresShown {
		return fmt.Errorf("%w\nand %d more", errors.Join(b.failures[:maxFailuresShown]...), n-maxFailuresShown)
	}
	return errors.Join(b.failures...)
}

func (b *book) acknowledge(k kind, subject string, amount int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sums[k][subject] += amount
}

func (b *book) checkedOut(email string, got answer) {
	id := got.Get("order.id").String()
	b.see(id, got.Get("order"))

	b.mu.Lock()
	defer b.mu.Unlock()
	b.inDoubt[email] = b.inDoubt[email] || got.repeated
	switch earlier := b.orderOfCart[email]; {
	case id == "":
	case earlier != "" && earlier != id:
		b.failures = append(b.failures, fmt.Errorf("one cart was answered with both %s and %s", earlier, id))
	default:
		b.orderOfCart[email] = id
	}
}

// see notes an order that the shop has shown. An answer without one is ignored.
func (b *book) see(id string, order gjson.Result) {
	if !order.IsObject() {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if version := order.Get("version").Int(); version > b.orders[id].version {
		b.orders[id] = sighting{
			version: version,
			status:  order.Get("status").String(),
			total:   order.Get("totals.total.amount").String(),
			paid:    order.Get("paidAt").String() != "",
		}
	}
}

func (b *book) noteFault(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults[name]++
}

func (b *book) faultCount() (n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, count := range b.faults {
		n += count
	}
	return n
}

// reportRun is for after the workload has stopped.
func (b *book) reportRun(out io.Writer, seed uint64, took time.Duration) {
	fmt.Fprintf(out, "Seed %d: %d operations were answered in %s, through %d faults. %d tries got no answer and were repeated.\n\n",
		seed, b.answered.Load(), took.Round(time.Second), b.faultCount(), b.unanswered.Load())
	for _, name := range slices.SortedFunc(maps.Keys(b.faults), strings.Compare) {
		fmt.Fprintf(out, "%5d  %s\n", b.faults[name], name)
	}
	fmt.Fprintf(out, "\nWithout Redis, the slowest refusal of a cart took %s.\n", b.slowestNo.Round(time.Millisecond))
}
