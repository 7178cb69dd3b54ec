package pricing

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"souk/internal/money"
)

const usd = money.Currency("USD")

func TestLinesAndShippingSumToTheTotal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		items := make([]Item, random.IntN(MaxLines))
		for i := range items {
			items[i] = Item{Quantity: 1 + random.IntN(MaxQuantity), UnitPrice: random.Int64N(MaxUnitPrice)}
		}
		sum := random.Int64N(10_000)
		lines, totals := Price(items, usd.Of(sum))
		for i, line := range lines {
			require.Equal(t, items[i].UnitPrice, line.Total.Minor/int64(line.Quantity))
			sum += line.Total.Minor
		}
		require.Equal(t, usd.Of(sum), totals.Due())
	}
}

func TestTheLargestCartDoesNotOverflow(t *testing.T) {
	_, totals := Price(slices.Repeat([]Item{{Quantity: MaxQuantity, UnitPrice: MaxUnitPrice}}, MaxLines), usd.Of(0))
	assert.Equal(t, "25000000000000000.00 USD", totals.Total.String())
}
