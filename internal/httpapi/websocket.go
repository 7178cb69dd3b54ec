package httpapi

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"
)

const (
	maxSocketOperations = 100
	initTimeout         = 10 * time.Second
)

func newWebsocket(origins []string, maxMessage int64) transport.Websocket {
	return transport.Websocket{
		Implementation: boundedSockets{transport.CoderWebsocketImplementation{
			AcceptOptions: websocket.AcceptOptions{OriginPatterns: origins},
		}},
		InitTimeout:           initTimeout,
		PingPongInterval:      2 * keepAlive,
		KeepAlivePingInterval: keepAlive,
		PayloadReadLimit:      &maxMessage,
		InitFunc: func(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
			return withCredentials(ctx, payload.Authorization()), nil, nil
		},
	}
}

type socketKey struct{}

func (api *API) serveWebsocket(w http.ResponseWriter, r *http.Request) {
	api.sockets.Add(1)
	defer api.sockets.Done()

	ctx := withCredentials(withRequestID(r.Context(), w), r.Header.Get("Authorization"))
	ctx, cancel := context.WithCancel(context.WithValue(ctx, socketKey{}, new(atomic.Int32)))
	defer cancel()
	defer context.AfterFunc(api.streams, cancel)()
	api.websocket.Do(w, r.WithContext(ctx), api.executor)
}

// admit counts an operation against its socket, if it has one, until ctx ends.
func admit(ctx context.Context) bool {
	running, ok := ctx.Value(socketKey{}).(*atomic.Int32)
	if !ok {
		return true
	}
	context.AfterFunc(ctx, func() { running.Add(-1) })
	return running.Add(1) <= maxSocketOperations
}

// boundedSockets adds the write timeout that gqlgen's sockets lack.
type boundedSockets struct {
	transport.WebsocketImplementation
}

type fullSocket interface {
	transport.WebsocketConn
	transport.WebsocketReadLimiter
	transport.WebsocketReadDeadliner
}

type boundedSocket struct{ fullSocket }

func (b boundedSockets) Accept(
	w http.ResponseWriter, r *http.Request, options transport.WebsocketAcceptOptions,
) (transport.WebsocketConn, error) {
	conn, err := b.WebsocketImplementation.Accept(w, r, options)
	if err != nil {
		return nil, err
	}
	return boundedSocket{conn.(fullSocket)}, nil
}

func (s boundedSocket) WriteJSON(message any) error {
	defer time.AfterFunc(streamWriteTimeout, func() { _ = s.Close() }).Stop()
	return s.fullSocket.WriteJSON(message)
}
