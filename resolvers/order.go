package resolvers

import (
	"context"

	"souk/graph"
	"souk/internal/account"
	"souk/internal/catalog"
	"souk/internal/checkout"
	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/money"
	"souk/internal/order"
	"souk/internal/page"
)

func claim(ctx context.Context, id string, token *string) checkout.Claim {
	return checkout.Claim{OrderID: ids.ParseOrder(id), User: viewer(ctx), Token: value(token)}
}

func (r queryResolver) Order(ctx context.Context, id string, token *string) (*order.Order, error) {
	return orNull(r.Checkout.Order(ctx, claim(ctx, id, token)))
}

func (r queryResolver) Orders(ctx context.Context, filter *graph.OrderFilter, first *int, after *string) (*graph.OrderConnection, error) {
	given := value(filter)
	return r.listOrders(ctx, order.Filter{Statuses: given.Status, Email: given.Email}, pageOf(ctx, first, after))
}

// Orders needs no check of its own: only the user and staff can reach a User.
func (r userResolver) Orders(ctx context.Context, user *account.User, first *int, after *string) (*graph.OrderConnection, error) {
	return r.listOrders(ctx, order.Filter{UserID: &user.ID}, pageOf(ctx, first, after))
}

func (r *Root) listOrders(ctx context.Context, filter order.Filter, req page.Request) (*graph.OrderConnection, error) {
	orders, err := r.Orders.List(ctx, filter, req)
	for _, o := range orders.Nodes {
		expectLines(ctx, o.Lines)
	}
	return &orders, err
}

func (r orderResolver) Lines(ctx context.Context, o *order.Order) ([]order.Line, error) {
	lines, err := r.Orders.Lines(ctx, o)
	expectLines(ctx, lines)
	return lines, err
}

func expectLines(ctx context.Context, lines []order.Line) {
	keys := make([]int64, len(lines))
	for i, line := range lines {
		keys[i] = line.VariantKey.Product
	}
	l := loadersOf(ctx)
	l.products.expect(keys)
	l.stock.expect(keys)
}

func (r orderLineResolver) Variant(ctx context.Context, line *order.Line) (*catalog.Variant, error) {
	return r.variant(ctx, line.VariantKey)
}

func (r mutationResolver) CheckoutComplete(ctx context.Context, in graph.CheckoutCompleteInput) (*graph.CheckoutCompletePayload, error) {
	o, refusals, err := outcome(r.complete(ctx, in))
	if o == nil {
		return &graph.CheckoutCompletePayload{UserErrors: refusals}, err
	}
	return &graph.CheckoutCompletePayload{Order: o, OrderToken: new(r.Orders.Token(o.ID))}, nil
}

func (r *Root) complete(ctx context.Context, in graph.CheckoutCompleteInput) (*order.Order, error) {
	expected, err := money.Parse(in.ExpectedTotal.Amount, in.ExpectedTotal.Currency)
	if err != nil {
		return nil, fault.At(err, "input", "expectedTotal", "amount")
	}
	o, err := r.Checkout.Complete(ctx, viewer(ctx), in.CartID, expected)
	if fault.Is(err, fault.TotalChanged) {
		return nil, fault.At(err, "input")
	}
	return o, fault.At(err, "input", "cartId")
}

func (r mutationResolver) PaymentStart(ctx context.Context, orderID string, token *string) (*graph.PaymentStartPayload, error) {
	payment, err := r.Checkout.StartPayment(ctx, claim(ctx, orderID, token))
	payment, refusals, err := outcome(payment, fault.At(err, "orderId"))
	return &graph.PaymentStartPayload{Payment: payment, UserErrors: refusals}, err
}

func (r mutationResolver) OrderCancel(ctx context.Context, id string, token *string) (*graph.OrderPayload, error) {
	o, err := r.Checkout.Cancel(ctx, claim(ctx, id, token))
	o, refusals, err := outcome(o, fault.At(err, "id"))
	return &graph.OrderPayload{Order: o, UserErrors: refusals}, err
}

func (r subscriptionResolver) OrderUpdated(ctx context.Context, id string, token *string) (<-chan *order.Order, error) {
	o, err := r.Checkout.Order(ctx, claim(ctx, id, token))
	if refusal, ok := fault.Refusal(err); ok {
		// The field cannot be null, so the refusal has to be a top-level error.
		return nil, fault.New(fault.Forbidden, "%s", refusal.Message)
	}
	if err != nil {
		return nil, err
	}
	return r.Orders.Watch(ctx, o.ID)
}
