package shopfile

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var shopifyOrders = lines(
	"Name,Email,Financial Status,Currency,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku",
	"#1001,ann@shop.test,paid,EUR,2024-03-05 10:30:00 +0100,2,Mug,4.50,'007",
	"#1002,,voided,EUR,2024-03-06 09:00:00 +0100,1,Mug,4.50,007",
	"#1001,ann@shop.test,,,2024-03-05 10:30:00 +0100,1,Gift wrap,0,",
)

func TestShopifyOrders(t *testing.T) {
	res := readWith(t, Options{}, shopifyOrders)

	assert.Equal(t, Orders, res.format)
	assert.Empty(t, res.errors)
	requireProblems(t, res.warnings, "3 Financial Status: the order is passed over")
	require.Len(t, res.orders, 1)
	o := res.orders[0]
	assert.Equal(t, &Order{
		Line: 2, Reference: "#1001", PlacedAt: time.Date(2024, 3, 5, 9, 30, 0, 0, time.UTC),
		Email: "ann@shop.test", Currency: "EUR", origin: o.origin,
		Lines: []OrderLine{{2, "007", "Mug", 2, 450}, {4, "", "Gift wrap", 1, 0}},
	}, o)
	assert.Equal(t, Problem{Line: 4, Column: "Lineitem price", Message: "no"}, o.Problem([]string{"lines", "1", "unitPrice"}, "no"))
	assert.Equal(t, Problem{Line: 2, Column: "Email", Message: "no"}, o.Problem([]string{"email"}, "no"))
}

func TestOrderRefusals(t *testing.T) {
	res := read(t,
		"InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,Email",
		"1,A,1,2024-01-01,1,",
		"1,B,-1,2024-01-01,1,",
		"2,A,1,2024-01-01,-1,",
		"3,A,1.5,,,",
		"4,A,1,2024-01-01,1,a@shop.test",
		"4,A,1,2024-02-01,1,b@shop.test",
		"5,A,1,2024-01-01 10:00,1,",
		"5,B,1,2024-01-01 10:01,1,",
		strings.Repeat("6,A,1,2024-01-01,1,\n", maxOrderLines+1),
	)

	require.Len(t, res.orders, 1)
	assert.Equal(t, "5", res.orders[0].Reference)
	requireProblems(t, res.errors,
		"3 Quantity: the quantity is -1",
		`4 UnitPrice: the price "-1" is negative`,
		"5 InvoiceDate: the order has no date",
		"5 UnitPrice: the cell must not be blank",
		`5 Quantity: "1.5" is not a whole number`,
		"7 Email: line 6 gives this order another value",
		"7 InvoiceDate: line 6 gives this order another date",
		"10 : this starts more than 2000 rows",
	)
}

func TestDates(t *testing.T) {
	for _, c := range []struct {
		cell, other string
		options     Options
		want        string
	}{
		{cell: "2024-02-01T08:05:09.5Z", want: "2024-02-01 08:05:09"},
		{cell: "2024-02-01 08:05 UTC", options: Options{Zone: time.FixedZone("", 3600)}, want: "2024-02-01 08:05:00"},
		{cell: "2024/2/1 8:05", options: Options{Zone: time.FixedZone("", 3600)}, want: "2024-02-01 07:05:00"},
		{cell: "Feb 1, 2024 3:05 pm", want: "2024-02-01 15:05:00"},
		{cell: "01.02.2024", want: "2024-02-01 00:00:00"},
		{cell: "01/02/24", options: Options{DateOrder: "mdy"}, want: "2024-01-02 00:00:00"},
		{cell: "01/02/2024", other: "25/02/2024", want: "2024-02-01 00:00:00"},
		{cell: "01/02/2024", other: "2/25/2024 9:00", want: "2024-01-02 00:00:00"},
		{cell: "01/02/2024", want: "may have the day or the month first"},
		{cell: "25/02/2024", options: Options{DateOrder: "mdy"}, want: "is not a date"},
		{cell: "2024-02-30", want: "is not a date"},
		{cell: "45323", want: "is not a date"},
	} {
		res := readWith(t, c.options, lines("order;date;sku;qty;price", "1;"+c.cell+";A;1;1", "2;"+c.other+";A;1;1"))
		if len(res.orders) > 0 {
			assert.Equal(t, c.want, res.orders[0].PlacedAt.Format(time.DateTime), c.cell)
		} else {
			assert.Contains(t, res.errors[0], c.want, c.cell)
		}
	}
}
