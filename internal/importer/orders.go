package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/order"
	"souk/internal/postal"
	"souk/internal/pricing"
	"souk/internal/shopfile"
	"souk/store"
)

const (
	maxText       = 255
	maxQuantity   = 1_000_000
	maxOrderTotal = 1_000_000_000_000_000 // minor units

	// A date may be this far off, because its time zone was not given.
	zoneGrace = 24 * time.Hour
)

// Each month takes a partition, so a mistyped year must not make hundreds.
var earliestOrder = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// addOrder adds the order to the batch, or else what is wrong with it.
func (im *Importer) addOrder(b *batch, o *shopfile.Order) {
	if err := im.checkOrder(o); err != nil {
		b.problems = append(b.problems, problem(o.Problem, err))
		return
	}
	b.orders, b.rows = append(b.orders, o), b.rows+len(o.Lines)
}

func (im *Importer) checkOrder(o *shopfile.Order) error {
	err := cmp.Or(fault.Required("reference", &o.Reference, maxText), fault.At(im.Shop.Currencies.Check(o.Currency), "currency"))
	if o.Email != "" {
		err = cmp.Or(err, postal.CleanEmail(&o.Email))
	}
	if o.PlacedAt.Before(earliestOrder) || o.PlacedAt.After(im.Now().Add(zoneGrace)) {
		err = cmp.Or(err, error(fault.New(fault.Invalid, "%s is not from %d to today", o.PlacedAt.Format(time.DateOnly), earliestOrder.Year()).At("placedAt")))
	}
	var total int64
	for i, l := range o.Lines {
		switch {
		case l.Quantity > maxQuantity:
			return fault.New(fault.Invalid, "a line holds at most %d units", maxQuantity).At("lines", i, "quantity")
		case l.UnitPrice > pricing.MaxUnitPrice || total+int64(l.Quantity)*l.UnitPrice > maxOrderTotal:
			return fault.New(fault.Invalid, "the price is too high").At("lines", i, "unitPrice")
		}
		total += int64(l.Quantity) * l.UnitPrice
	}
	return err
}

// storeOrders passes over those whose reference it has stored before.
func (im *Importer) storeOrders(ctx context.Context, orders []*shopfile.Order, req Request) (done outcome, err error) {
	done.Orders = len(orders)
	keys := make([]order.CartKey, len(orders))
	for i, o := range orders {
		keys[i], done.OrderLines = order.KeyOfImport(o.Reference), done.OrderLines+len(o.Lines)
	}
	if im.DB == nil {
		done.Created = len(orders)
		return done, nil
	}
	goods, err := findGoods(ctx, im.DB.Queries, orders)
	if err == nil && !req.DryRun {
		err = im.createPartitions(ctx, orders)
	}
	if err != nil {
		return done, err
	}

	err = im.DB.InTx(ctx, func(tx *store.Tx) error {
		if err := tx.WaitForLock(ctx, "importing orders"); err != nil {
			return err
		}
		known, err := order.OfCarts(ctx, tx.Queries, keys)
		if err != nil {
			return err
		}
		var placed []order.Placed
		for i, o := range orders {
			switch id, stored := known[keys[i]]; {
			case !stored:
				placed = append(placed, order.Placed{Cart: keys[i], Order: goods.order(o, &done)})
			case time.Unix(id.Time().UnixTime()).Sub(o.PlacedAt).Abs() <= zoneGrace:
				done.Unchanged++
			default:
				done.problems = append(done.problems, o.Problem([]string{"reference"}, "an order of another date was imported under this number"))
				done.Orders, done.OrderLines = done.Orders-1, done.OrderLines-len(o.Lines)
			}
		}
		if done.Created = len(placed); req.DryRun {
			return nil
		}
		return im.Orders.Import(ctx, tx, placed)
	})
	return done, err
}

func (im *Importer) createPartitions(ctx context.Context, orders []*shopfile.Order) error {
	var months []string
	for _, o := range orders {
		if month := o.PlacedAt.UTC().Format("2006-01"); !slices.Contains(months, month) {
			if err := im.DB.CreateOrderPartitions(ctx, o.PlacedAt, o.PlacedAt); err != nil {
				return err
			}
			months = append(months, month)
		}
	}
	return nil
}

// goods are the variants that orders' lines name.
type goods struct {
	bySKU  map[string]store.VariantsBySKURow
	byName map[string]ids.VariantKey
}

func findGoods(ctx context.Context, q *store.Queries, orders []*shopfile.Order) (goods, error) {
	var skus, names []string
	for _, o := range orders {
		for _, l := range o.Lines {
			if l.SKU != "" {
				skus = append(skus, l.SKU)
			} else {
				names = append(names, l.Name)
			}
		}
	}
	g := goods{bySKU: map[string]store.VariantsBySKURow{}, byName: map[string]ids.VariantKey{}}
	withSKU, err := q.VariantsBySKU(ctx, slices.Compact(slices.Sorted(slices.Values(skus))))
	if err != nil {
		return g, err
	}
	for _, row := range withSKU {
		g.bySKU[row.Wanted] = row
	}
	named, err := q.VariantsByProductName(ctx, slices.Compact(slices.Sorted(slices.Values(names))))
	for _, row := range named {
		g.byName[row.Wanted] = ids.VariantKey{Product: row.ProductID, Variant: row.ID}
	}
	return g, err
}

// order keeps a line whose goods the shop does not have, because its money still counts.
func (g goods) order(past *shopfile.Order, done *outcome) *order.Order {
	o, zero := &order.Order{Email: past.Email}, past.Currency.Of(0)
	total := zero
	for i, l := range past.Lines {
		amount := past.Currency.Of(int64(l.Quantity) * l.UnitPrice)
		total.Minor += amount.Minor
		found := g.bySKU[l.SKU]
		line := order.Line{
			Line:       pricing.Line{Quantity: l.Quantity, UnitPrice: past.Currency.Of(l.UnitPrice), Discount: zero, Tax: zero, Total: amount},
			VariantKey: ids.VariantKey{Product: found.ProductID, Variant: found.ID},
			Name:       cmp.Or(l.Name, found.Name, l.SKU),
			SKU:        &l.SKU,
		}
		if l.SKU == "" {
			line.SKU, line.VariantKey = nil, g.byName[l.Name]
		}
		if line.VariantKey.Variant == 0 {
			unknown := fault.New(fault.NotFound, "the shop has no %.80q, so the line counts as revenue only; import products before their orders", cmp.Or(l.SKU, l.Name))
			done.problems = append(done.problems, warning(problem(past.Problem, unknown.At("lines", i, "sku"))))
		}
		o.Lines = append(o.Lines, line)
	}
	o.Totals = pricing.Totals{Subtotal: total, Discount: zero, Shipping: zero, Tax: zero, Total: total, StoreCredit: zero}
	o.PlaceInPast(past.Reference, past.PlacedAt)
	return o
}
