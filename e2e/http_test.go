package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"souk/internal/testenv"
)

func TestOperationsPastALimitAreRefusedBeforeTheyRun(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	doubling := `{ ...F0 } fragment F40 on Query { shop { name } }`
	for i := range 40 {
		doubling += fmt.Sprintf(" fragment F%d on Query { ...F%d ...F%d }", i, i+1, i+1)
	}
	var signIns strings.Builder
	for i := range 6 {
		fmt.Fprintf(&signIns, `a%d: sessionCreate(input: {email: "a@example.com", password: "x"}) { token } `, i)
	}

	for name, c := range map[string]struct{ query, says string }{
		"depth":        {`{ category(slug: "a") ` + strings.Repeat("{ parent ", 14) + "{ id }" + strings.Repeat(" }", 15), "16 fields deep"},
		"lists":        {`query($n: Int = 250) { products(first: $n) { nodes { variants(first: $n) { nodes { product { variants { nodes { id } } } } } } } }`, "cost"},
		"page":         {`{ products(first: 251) { totalCount } }`, "from 0 to 250"},
		"negative":     {`{ products(first: -1) { totalCount } }`, "from 0 to 250"},
		"fragments":    {doubling, "cost"},
		"passwords":    {"mutation { " + signIns.String() + "}", "cost"},
		"tokens":       {"{ " + strings.Repeat("shop { name } ", 4000) + "}", "token limit"},
		"same field":   {"{ shop { " + strings.Repeat("name ", 14_000) + "} }", "repeats"},
		"descriptions": {`{ products(first: 250) { nodes { variants { nodes { product { description } } } } } }`, "cost"},
		"defer":        {`{ shop { ... @defer { name } } }`, "not supported"},
	} {
		res := shop.Do(c.query, nil)
		assert.Contains(t, res.Get("errors.0.message").String(), c.says, name)
		assert.False(t, res.Get("data").Exists(), name)
	}

	socket := shop.Dial()
	socket.Start("1", `{ products(first: 251) { totalCount } }`, nil)
	assert.Contains(t, socket.Read().Raw, "from 0 to 250")

	shop.Field(introspection.Query, nil)
	shop.Field(`{ categories `+strings.Repeat("{ id name slug children ", 9)+"{ id }"+strings.Repeat(" }", 10), nil)
	shop.Field(`{ products(first: 250) { nodes { name variants { nodes { id sku options { name value } price { amount currency } quantityAvailable } } } } }`, nil)
	shop.Field(`query($n: Int) { products(first: $n) { totalCount } }`, vars{"n": nil})
}

func TestMalformedRequestsGetAClearAnswer(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	post := func(body string, headers ...string) testenv.Response {
		return shop.Request(http.MethodPost, "/graphql", []byte(body), headers...)
	}
	for _, c := range []struct {
		res    testenv.Response
		status int
	}{
		{post(`{"query": "` + strings.Repeat(" ", 1<<20) + `"}`), http.StatusRequestEntityTooLarge},
		{post(`{"variables": {"password": "hunter2"`), http.StatusBadRequest},
		{post(`[{"query": "{ shop { name } }"}]`), http.StatusBadRequest},
		{post(`{}`, "Content-Type", "text/plain"), http.StatusUnsupportedMediaType},
		{post(`{"query": "{ nope }"}`, "Accept", "application/graphql-response+json"), http.StatusBadRequest},
		{post(`{"query": "{ nope }"}`), http.StatusOK},
		{post(`null`), http.StatusOK},
		{post(`{"query": "subscription { orderUpdated(id: \"x\") { id } }"}`), http.StatusNotAcceptable},
		{get(shop.Client, url.Values{"query": {`mutation { cartCreate(input: {}) { cart { id } } }`}}), http.StatusMethodNotAllowed},
		{shop.Request(http.MethodPut, "/graphql", nil), http.StatusMethodNotAllowed},
	} {
		assert.Equal(t, c.status, c.res.Status, c.res.Body)
		assert.NotEmpty(t, c.res.Code(), c.res.Body)
		assert.NotContains(t, c.res.Body, "hunter2")
	}

	urql := "application/graphql-response+json, application/json, text/event-stream, multipart/mixed"
	assert.Equal(t, "Souk", shop.Do(`{ shop { name } }`, nil, "Accept", urql).Get("data.shop.name").String())
}

func TestBadValuesAreTheCallersError(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	const create = `mutation($input: ProductCreateInput!) { productCreate(input: $input) { __typename } }`
	product := func(field string, value any) vars {
		input := vars{"name": "Pot", "variants": []vars{}}
		input[field] = value
		return vars{"input": input}
	}
	priced := func(amount any, currency string) vars {
		return product("variants", []vars{{"prices": []vars{{"amount": amount, "currency": currency}}}})
	}
	for name, res := range map[string]testenv.Response{
		"NUL":        shop.Staff.Do(create, product("name", "a\x00b")),
		"enum case":  shop.Staff.Do(create, product("status", "active")),
		"enum list":  shop.Staff.Do(`query($s: [OrderStatus!]) { orders(filter: {status: $s}) { __typename } }`, vars{"s": "paid"}),
		"script URL": shop.Staff.Do(create, product("images", []vars{{"url": "javascript:alert(1)"}})),
		"float":      shop.Staff.Do(create, priced(19.99, "USD")),
		"exponent":   shop.Staff.Do(create, priced("1e3", "USD")),
		"currency":   shop.Staff.Do(create, priced("1", "DOLLARS")),
		"64 bits":    shop.Staff.Do(create, product("variants", []vars{{"prices": []vars{}, "onHand": 1 << 40}})),
		"country":    shop.Do(`mutation { cartCreate(input: {details: {shippingAddress: {name: "a", line1: "a", city: "a", country: "UK"}}}) { __typename } }`, nil),
		"id object":  shop.Do(`query($id: ID!) { node(id: $id) { id } }`, vars{"id": vars{}}),
		"both keys":  shop.Do(`{ product(id: "a", slug: "a") { id } }`, nil),
	} {
		assert.Contains(t, []string{"BAD_USER_INPUT", "GRAPHQL_VALIDATION_FAILED"}, res.Code(), "%s: %s", name, res.Body)
	}
}

func TestAConditionThatIsNullOrSkipsASubscriptionIsRefused(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	for _, query := range []string{
		`subscription($on: Boolean = true) { orderUpdated(id: "x") @include(if: $on) { id } }`,
		`query($on: Boolean = true) { shop { ... @skip(if: $on) { name } } }`,
		`subscription { orderUpdated(id: "x") @skip(if: true) { id } }`,
	} {
		assert.Equal(t, "BAD_USER_INPUT", shop.Do(query, vars{"on": nil}, "Accept", "text/event-stream").Code(), query)
		assert.Equal(t, "BAD_USER_INPUT", shop.SubscribeWS(query, vars{"on": nil}).Next().Get("errors.0.extensions.code").String(), query)
	}
}

func TestInternalErrorsAreMaskedAndLogged(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	shop.Exec(`ALTER TABLE categories RENAME TO mislaid`)
	res := shop.Do(`query($slug: String) { category(slug: $slug) { id } }`, vars{"slug": "a"})

	assert.Equal(t, "INTERNAL", res.Code())
	assert.NotContains(t, res.Body, "relation")
	logged := shop.Log.Take("level", "ERROR")
	require.Len(t, logged, 1)
	assert.Contains(t, logged[0].Get("error").String(), `relation "categories" does not exist`)
	assert.Equal(t, logged[0].Get("request_id").String(), res.Get("errors.0.extensions.requestId").String())
}

func TestOnlyListedOriginsMayCall(t *testing.T) {
	t.Parallel()
	shop := testenv.New(t)
	open := shop.AddServer(map[string]string{"SOUK_CORS_ORIGINS": "https://shop.example.com, https://*.example.org"})
	for _, c := range []struct {
		server  *testenv.Server
		origin  string
		allowed bool
	}{
		{shop.Server, "https://shop.example.com", false},
		{open, "https://shop.example.com", true},
		{open, "https://eu.example.org", true},
		{open, "https://shop.example.com.example.net", false},
	} {
		preflight := c.server.Request(http.MethodOptions, "/graphql", nil,
			"Origin", c.origin, "Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
		assert.Equal(t, c.allowed, preflight.Header.Get("Access-Control-Allow-Origin") == c.origin, c.origin)
		assert.Equal(t, c.allowed, c.server.CanDialFrom(c.origin), c.origin)
	}
	assert.Contains(t, open.Do(`{ shop { name } }`, nil).Header.Values("Vary"), "Origin")
}
