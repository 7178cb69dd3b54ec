package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"souk/internal/fault"
)

const (
	maxSocketOperations = 100
	initTimeout         = 10 * time.Second
	socketCost          = 1000

	closeBadRequest = 4400
)

func (api *API) serveWebsocket(w http.ResponseWriter, r *http.Request) {
	api.sockets.Add(1)
	defer api.sockets.Done()
	ctx, cancel := context.WithCancel(withRequestID(r.Context(), w))
	defer cancel()
	defer context.AfterFunc(api.streams, cancel)()

	s := &socket{api: api, from: api.originOf(r)}
	if refused := s.open(ctx); refused != nil {
		rejected(r, gqlerror.List{refused}).write(w, r)
		return
	}
	transport.Websocket{
		Implementation: boundedSockets{transport.CoderWebsocketImplementation{
			AcceptOptions: websocket.AcceptOptions{OriginPatterns: api.config.Origins},
		}},
		InitTimeout:           initTimeout,
		PingPongInterval:      2 * keepAlive,
		KeepAlivePingInterval: keepAlive,
		PayloadReadLimit:      &api.config.MaxBodyBytes,
		InitFunc: func(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
			s.from.token = cmp.Or(bearer(payload.Authorization()), s.from.token)
			return ctx, nil, nil
		},
	}.Do(w, r.WithContext(ctx), s)
}

// socket is the executor of one connection. Each of its operations is admitted as a request is.
type socket struct {
	api     *API
	from    origin
	running tally
}

// open counts against the address, because the token comes only after the socket is open.
func (s *socket) open(ctx context.Context) *gqlerror.Error {
	address, limit := s.from.address, s.api.config.Budgets.Sockets
	if !s.api.openSockets.add(ctx, address, limit) {
		return retryLater(fault.RateLimited, initTimeout, "an address may have at most %d sockets on one server", limit)
	}
	_, refused := s.api.chargeAddress(ctx, address, socketCost)
	return refused
}

const operationKey = "operation"

func (s *socket) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	op, errs := s.api.admit(ctx, s.from, &request{RawParams: *params})
	if errs != nil {
		return nil, errs
	}
	op.Stats.SetExtension(operationKey, op)
	return op.OperationContext, nil
}

func (s *socket) DispatchError(_ context.Context, errs gqlerror.List) *graphql.Response {
	return &graphql.Response{Errors: errs}
}

// DispatchOperation puts the budget in the first response, as a socket has no headers.
func (s *socket) DispatchOperation(ctx context.Context, admitted *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	if !s.running.add(ctx, "", maxSocketOperations) {
		return failed(coded(fault.RateLimited, "a socket may run at most %d operations at once", maxSocketOperations)), ctx
	}
	op := admitted.Stats.GetExtension(operationKey).(*operation)
	op.registered.Count()
	respond, told := s.api.stream(ctx, op), op.balance.Limit == 0
	return func(ctx context.Context) *graphql.Response {
		response := respond(ctx)
		if response != nil && !told {
			response.Extensions, told = map[string]any{"rateLimit": op.budget()}, true
		}
		return response
	}, ctx
}

// boundedSockets add the write timeout and the checks of each message that gqlgen's sockets lack.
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

func (s boundedSocket) NextReader() (int, io.Reader, error) {
	kind, reader, err := s.fullSocket.NextReader()
	if err != nil {
		return kind, nil, err
	}
	message, err := io.ReadAll(reader)
	if err != nil {
		return kind, nil, err
	}
	message, refused := checkMessage(message)
	if refused != nil {
		return kind, nil, errors.Join(errors.New(refused.message), s.WriteClose(closeBadRequest, refused.message))
	}
	return kind, bytes.NewReader(message), nil
}

// checkMessage refuses what would not reach admit to be charged. It also copies a document's id into the
// extensions, because gqlgen drops the fields that it does not know.
func checkMessage(message []byte) ([]byte, *refusal) {
	if refused := checkJSON(string(message)); refused != nil {
		return nil, refused
	}
	var start struct {
		Type    string   `json:"type"`
		ID      string   `json:"id"`
		Payload *request `json:"payload"`
	}
	err := decodeJSON(string(message), &start)
	switch {
	case start.Type != "subscribe" && start.Type != "start":
		return message, nil
	case err != nil || start.Payload == nil:
		return nil, &refusal{message: "the payload must be an object, with `query` as a string and `variables` as an object"}
	case start.Payload.documentID() == "":
		return message, nil
	}
	if start.Payload.Extensions == nil {
		start.Payload.Extensions = map[string]any{}
	}
	start.Payload.Extensions["documentId"] = start.Payload.documentID()
	return mustMarshal(start), nil
}
