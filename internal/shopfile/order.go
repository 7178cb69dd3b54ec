package shopfile

import (
	"time"

	"souk/internal/money"
)

// Order is a past order.
type Order struct {
	Line      int
	Reference string
	PlacedAt  time.Time
	Email     string // may be empty
	Currency  money.Currency
	Lines     []OrderLine

	origin origin
}

// OrderLine has a SKU, a name or both.
type OrderLine struct {
	Line      int
	SKU, Name string
	Quantity  int
	UnitPrice int64 // minor units
}
