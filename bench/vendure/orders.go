package vendure

import (
	"fmt"
	"math/rand/v2"

	"souk/bench/check"
	"souk/bench/load"
)

const shippingPrice = 500

// AddToCart adds one item as a new guest.
func (s *Servers) AddToCart() load.Work {
	return func(c *load.Client) error {
		g := &guest{servers: s, client: c}
		g.add(s.randomVariant())
		return g.err
	}
}

// PaidOrder takes two lines through the seven requests that end in a settled payment.
func (s *Servers) PaidOrder() load.Work {
	return func(c *load.Client) error {
		g := &guest{servers: s, client: c}
		g.add(s.randomVariant())
		g.add(s.randomVariant())
		g.step("customer", fmt.Sprintf(`{"email":"%x@example.com"}`, rand.Uint64()), nil)
		g.step("address", "{}", nil)
		g.step("shipping", "{}", nil)
		g.step("transition", "{}", func(order check.Value) { order.Is("state", "ArrangingPayment") })
		g.step("pay", "{}", func(order check.Value) {
			order.Is("state", "PaymentSettled")
			order.IsInt("totalWithTax", g.total+shippingPrice)
		})
		return g.err
	}
}

// guest is one buyer's visit. After an error, its steps do nothing.
type guest struct {
	servers      *Servers
	client       *load.Client
	token, code  string
	units, total int
	err          error
}

func (g *guest) add(v variant) {
	g.units++
	g.total += v.gross()
	g.step("add", `{"variant":"`+v.ID+`"}`, func(order check.Value) {
		order.IsInt("totalQuantity", g.units)
		order.IsInt("totalWithTax", g.total)
	})
}

func (g *guest) step(op, variables string, checkOrder func(check.Value)) {
	if g.err != nil {
		return
	}
	addresses := g.servers.addresses
	body, err := g.client.Do(addresses[g.client.Index%len(addresses)], g.servers.ops[op].Request(g.token, variables))
	if err != nil {
		g.err = err
		return
	}
	if token := g.client.Header("vendure-auth-token"); token != nil {
		g.token = string(token)
	}
	order := check.Reply(body, "result")
	if g.code == "" {
		g.code = order.Text("code")
	}
	order.That(order.Text("code") == g.code, "the same order")
	if checkOrder != nil {
		checkOrder(order)
	}
	g.err = order.Err()
}
