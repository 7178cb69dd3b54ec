package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"souk/internal/testenv"
)

func nextStatus(stream testenv.Stream) string {
	return stream.Next().Get("data.orderUpdated.status").String()
}

func TestAnOrdersVersionsOnlyRise(t *testing.T) {
	t.Parallel()
	shop, ticket := pendingOrder(t, "10.00")
	stream := shop.AddServer().As(shop.Staff.Token).SubscribeWS(`subscription($id: ID!) {
		orderUpdated(id: $id) { version refunded { amount } lines { variant { quantityAvailable } } } }`, vars{"id": ticket.ID})
	latest := stream.Next().Get("data.orderUpdated")
	assert.Equal(t, "9", latest.Get("lines.0.variant.quantityAvailable").Raw)

	shop.Pay(ticket)
	shop.Accepted(shop.Staff.Cancel(ticket))
	for latest.Get("refunded.amount").String() != "10.00" {
		next := stream.Next().Get("data.orderUpdated")
		require.Greater(t, next.Get("version").Int(), latest.Get("version").Int())
		latest = next
	}
	assert.Equal(t, "10", latest.Get("lines.0.variant.quantityAvailable").Raw, "each event is loaded afresh")
}

func TestSigningOutEndsASubscription(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	customer := shop.Register("customer@example.com")
	ticket := customer.Buy(line(shop.Staff.CreateVariant("10.00", 1), 1))
	stream := customer.SubscribeWS(watchOrder, vars{"id": ticket.ID})
	assert.Equal(t, "PENDING", nextStatus(stream))

	customer.Field(`mutation { sessionDelete { __typename } }`, nil)
	shop.Cancel(ticket)
	assert.Equal(t, "UNAUTHENTICATED", stream.Next().Get("errors.0.extensions.code").String())
	assert.False(t, stream.Next().Exists())
}

func TestASocketRunsAtMost100Operations(t *testing.T) {
	t.Parallel()
	shop, ticket := pendingOrder(t, "10.00")
	socket := shop.Dial()
	for i := range 100 {
		socket.Start(fmt.Sprint(i), watchOrder, ticket.Vars())
		require.Equal(t, "PENDING", socket.Read().Get("payload.data.orderUpdated.status").String())
	}
	socket.Start("over", watchOrder, ticket.Vars())
	assert.Equal(t, "RATE_LIMITED", socket.Read().Get("payload.errors.0.extensions.code").String())
}

func TestAClientThatStopsReadingIsDroppedAndDelaysNobody(t *testing.T) {
	shop := testenv.New(t)
	product := shop.Staff.CreateProduct(vars{
		"name": "Novel", "descriptionHtml": strings.Repeat("word ", 19_000), "variants": []vars{{"prices": []vars{usd("10")}}},
	})
	ticket := shop.Buy(line(product.Get("variants.nodes.0.id").String(), 1))

	// Together these are more than the socket's buffers hold.
	stalled := shop.Dial()
	const subscriptions = 100
	for i := range subscriptions {
		stalled.Start(fmt.Sprint(i), `subscription($id: ID!, $token: String) { orderUpdated(id: $id, token: $token) {
			lines { variant { product { a: description b: description c: description } } } } }`, ticket.Vars())
	}
	attentive := shop.SubscribeSSE(watchOrder, ticket.Vars())
	assert.Equal(t, "PENDING", nextStatus(attentive))
	shop.Pay(ticket)
	assert.Equal(t, "PAID", nextStatus(attentive))

	time.Sleep(12 * time.Second) // the write timeout is 10
	received := 0
	for stalled.Read().Exists() {
		received++
	}
	assert.Less(t, received, subscriptions)
}
