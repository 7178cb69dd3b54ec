package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

const (
	keepAlive = 15 * time.Second
	// A client that takes nothing for this long is dropped.
	streamWriteTimeout = 10 * time.Second
)

// serveEventStream speaks the "distinct connections" mode of GraphQL over server-sent events.
func (api *API) serveEventStream(ctx context.Context, w http.ResponseWriter, op *graphql.OperationContext) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	events := make(chan []byte)
	go func() {
		defer close(events)
		respond, operationCtx := api.executor.DispatchOperation(ctx, op)
		for response := respond(operationCtx); response != nil; response = respond(operationCtx) {
			select {
			case events <- encode(response):
			case <-ctx.Done():
				return
			}
		}
	}()

	w.Header().Set("Content-Type", streamType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back
	stream := http.NewResponseController(w)
	_ = stream.SetReadDeadline(time.Time{})
	send := func(format string, args ...any) bool {
		_ = stream.SetWriteDeadline(time.Now().Add(streamWriteTimeout))
		_, err := fmt.Fprintf(w, format, args...)
		return err == nil && stream.Flush() == nil
	}

	ticks := time.Tick(keepAlive)
	for alive := send(":\n\n"); alive; {
		select {
		case event, more := <-events:
			if !more {
				send("event: complete\ndata:\n\n")
				return
			}
			alive = send("event: next\ndata: %s\n\n", event)
		case <-ticks:
			alive = send(":\n\n")
		case <-api.streams.Done():
			// With no `complete` event, the client reconnects, to another server.
			return
		}
	}
}
