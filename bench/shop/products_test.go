package shop

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProductCheckRejectsAWrongReply(t *testing.T) {
	kettle := &product{
		Key: 1, Slug: "kettle", Name: "Kettle", Description: "It boils.", Brand: "Alder", Category: "kitchen",
		Variants: []*variant{{id: "var_1.1", SKU: "K-1", Cents: 1905}},
	}
	const right = `{"data":{"product":{
		"id":"prod_1","slug":"kettle","name":"Kettle","description":"It boils.","brand":"Alder",
		"featured":[],"images":[],"attributes":[],"category":{"slug":"kitchen"},
		"variants":{"nodes":[{"id":"var_1.1","sku":"K-1","quantityAvailable":7,
			"price":{"amount":"19.05"},"priceWithTax":{"amount":"19.05"}}]}}}}`
	require.NoError(t, kettle.checkPage([]byte(right)))

	for name, edit := range map[string][2]string{
		"another product": {`"kettle"`, `"teapot"`},
		"a wrong price":   {"19.05", "19.50"},
		"no stock":        {":7", ":0"},
		"a missing field": {`"images":[],`, ""},
		"an extra item":   {`"nodes":[`, `"nodes":[{},`},
		"an error":        {`{"data"`, `{"errors":[{"message":"no"}],"data"`},
		"no product":      {right, `{"data":{"product":null}}`},
		"not JSON":        {right, "ok"},
	} {
		wrong := strings.Replace(right, edit[0], edit[1], 1)
		assert.Error(t, kettle.checkPage([]byte(wrong)), name)
	}
}
