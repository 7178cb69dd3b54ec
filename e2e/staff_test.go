package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"souk/internal/testenv"
)

func TestEachPermissionOpensItsOwnFields(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	clerk := shop.Register("clerk@example.com")
	operations := map[string]string{
		"CATALOG":   `mutation { categoryCreate(input: {name: ""}) { __typename } }`,
		"PRICING":   `mutation { taxRateDelete(id: "x") { __typename } }`,
		"ORDERS":    `mutation { orderMarkDelivered(id: "x") { __typename } }`,
		"REFUNDS":   `mutation { orderRefund(input: {orderId: "x", idempotencyKey: "k"}) { __typename } }`,
		"CUSTOMERS": `{ users { nodes { email } } }`,
		"CREDIT":    `{ giftCards { nodes { id } } }`,
		"ADMIN":     `{ staffActions { nodes { id } } }`,
	}
	for held, opens := range map[string][]string{
		"CATALOG": {"CATALOG"}, "PRICING": {"PRICING"}, "ORDERS": {"ORDERS"}, "CUSTOMERS": {"CUSTOMERS"},
		"REFUNDS": {"REFUNDS", "ORDERS"}, "CREDIT": {"CREDIT", "CUSTOMERS"}, "ADMIN": slices.Collect(maps.Keys(operations)),
	} {
		shop.Staff.Must("userPermissionsSet", vars{"userId": clerk.ID(), "permissions": []string{held}}, "")
		for needed, operation := range operations {
			assert.Equal(t, slices.Contains(opens, needed), clerk.Do(operation, nil).Code() != "FORBIDDEN", "%s for %s", held, needed)
		}
	}
	assert.Equal(t, "INVALID", refusal(shop.Staff.Try("userPermissionsSet", vars{"userId": shop.Staff.ID(), "permissions": []string{}}, "")))
}

func TestStaffReachNothingByASideDoor(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	customer, clerk := customerWithCredit(shop, "5.00"), shop.Register("clerk@example.com")
	discount := createDiscount(shop, vars{"code": "SECRET", "percentOff": "90"})
	ticket := testenv.Ticket{ID: buyAndPay(shop, customer, customer.Cart(line(untracked(shop, "10.00"), 1))).ID}
	give := func(permission string) {
		shop.Staff.Must("userPermissionsSet", vars{"userId": clerk.ID(), "permissions": []string{permission}}, "")
	}

	give("CATALOG")
	for _, id := range []string{ticket.ID, customer.ID(), discount} {
		assert.Equal(t, gjson.Null, readNode(clerk, id).Type, id)
	}
	assert.Equal(t, gjson.Null, clerk.Order(ticket).Type)

	give("ORDERS")
	assert.Equal(t, "INVALID_STATE", refusal(clerk.Cancel(ticket)), "cancelling would refund")
}

func TestWhatStaffChangeIsLogged(t *testing.T) {
	t.Parallel()
	shop, ticket, _ := paidOrder(t, "10.00", 2)
	cancelled := shop.Buy(line(untracked(shop, "5.00"), 1))
	shop.Accepted(shop.Staff.Cancel(cancelled))
	refund(shop, ticket, vars{"amount": usd("1.50")})
	assert.Equal(t, "INVALID", refusal(changeOrder(shop.Staff, "orderRefund", ticket, vars{"amount": usd("99.00")})))
	shop.Accepted(shop.Cancel(shop.Buy(line(untracked(shop, "5.00"), 1))))

	log := shop.Staff.Field(`{ staffActions { nodes { staffId mutation arguments } } }`, nil).Get("nodes")
	assert.Equal(t, []string{"productCreate", "orderRefund", "orderCancel", "productCreate", "productCreate"}, texts(log, "#.mutation"))
	assert.Equal(t, shop.Staff.ID(), log.Get("1.staffId").String())
	assert.Equal(t, "1.50", gjson.Get(log.Get("1.arguments").String(), "input.amount.amount").String())
	assert.NotContains(t, log.Raw, cancelled.Token)
}

func TestNewStaffProveTheirAddress(t *testing.T) {
	t.Parallel()
	shop, mail := shopWithMail(t)
	clerk := shop.Register("clerk@example.com")
	promotion := vars{"userId": clerk.ID(), "permissions": []string{"ORDERS"}}
	assert.Equal(t, "INVALID_STATE", refusal(shop.Staff.Try("userPermissionsSet", promotion, "")))
	clerk.Must("emailVerify", vars{"token": mail.Token("clerk@example.com", "Verify")}, "")
	shop.Staff.Must("userPermissionsSet", promotion, "")
}
