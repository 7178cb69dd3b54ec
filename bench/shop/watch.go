package shop

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"souk/bench/check"
)

const updateTimeout = 30 * time.Second

// watch is a subscription to one order, on a socket of its own.
type watch struct {
	order     order
	socket    *websocket.Conn
	cancelled chan time.Time
	lost      atomic.Bool
}

// watch returns once the order's present state has arrived. The socket closes when ctx ends.
func (s *Server) watch(ctx context.Context, o order) (*watch, error) {
	opening, cancel := context.WithTimeout(ctx, updateTimeout)
	defer cancel()
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}
	socket, _, err := websocket.Dial(opening, "ws://"+s.address+"/graphql", options) //nolint:bodyclose // The socket owns it.
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = socket.CloseNow() })

	w := &watch{order: o, socket: socket, cancelled: make(chan time.Time, 1)}
	if err := w.subscribe(opening); err != nil {
		return nil, err
	}
	go w.listen(ctx)
	return w, nil
}

func (w *watch) subscribe(ctx context.Context) error {
	if err := w.send(ctx, `{"type":"connection_init"}`); err != nil {
		return err
	}
	if _, err := w.receive(ctx, "connection_ack"); err != nil {
		return err
	}
	if err := w.send(ctx, `{"type":"subscribe","id":"1","payload":`+watchOp.Body(w.order.variables())+`}`); err != nil {
		return err
	}
	return w.expect(ctx, "PENDING")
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
	payload, err := w.receive(ctx, "next")
	if err != nil {
		return err
	}
	got := check.Reply(payload, "orderUpdated")
	got.Is("id", w.order.id)
	got.Is("status", status)
	return got.Err()
}

func (w *watch) send(ctx context.Context, message string) error {
	return w.socket.Write(ctx, websocket.MessageText, []byte(message))
}

// receive returns the payload of the next message that is not a keep-alive.
func (w *watch) receive(ctx context.Context, kind string) ([]byte, error) {
	for {
		_, message, err := w.socket.Read(ctx)
		if err != nil {
			return nil, err
		}
		switch gjson.GetBytes(message, "type").String() {
		case kind:
			return []byte(gjson.GetBytes(message, "payload").Raw), nil
		case "ping":
			if err := w.send(ctx, `{"type":"pong"}`); err != nil {
				return nil, err
			}
		case "pong":
		default:
			return nil, fmt.Errorf("expected %s, got %.300s", kind, message)
		}
	}
}
