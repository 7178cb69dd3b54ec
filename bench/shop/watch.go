package shop

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"souk/bench/check"
	"souk/bench/load"
)

const updateTimeout = 30 * time.Second

// watch is a subscription to one order, on a socket of its own.
type watch struct {
	order     order
	socket    *load.Socket
	cancelled chan time.Time
	lost      atomic.Bool
}

// watch returns once the order's present state has arrived. The socket closes when ctx ends.
func (s *Server) watch(ctx context.Context, o order) (*watch, error) {
	opening, cancel := context.WithTimeout(ctx, updateTimeout)
	defer cancel()
	socket, err := load.Dial(opening, s.address, "")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, socket.Close)

	w := &watch{order: o, socket: socket, cancelled: make(chan time.Time, 1)}
	if err := socket.Subscribe(opening, "1", watchOp, o.variables()); err != nil {
		return nil, err
	}
	if err := w.expect(opening, "PENDING"); err != nil {
		return nil, err
	}
	go w.listen(ctx)
	return w, nil
}

func (w *watch) listen(ctx context.Context) {
	defer w.lost.Store(true)
	defer close(w.cancelled)
	for w.expect(ctx, "CANCELLED") == nil {
		select {
		case w.cancelled <- time.Now():
		default:
		}
	}
}

// awaitCancelled returns when the update arrived.
func (w *watch) awaitCancelled(ctx context.Context) (time.Time, error) {
	select {
	case arrived, ok := <-w.cancelled:
		if ok {
			return arrived, nil
		}
	case <-time.After(updateTimeout):
	case <-ctx.Done():
	}
	return time.Time{}, errors.New("a subscriber was not told that its order is cancelled")
}

func (w *watch) expect(ctx context.Context, status string) error {
	payload, err := w.socket.Expect(ctx, "next")
	if err != nil {
		return err
	}
	got := check.Reply(payload, "orderUpdated")
	got.Is("id", w.order.id)
	got.Is("status", status)
	return got.Err()
}
