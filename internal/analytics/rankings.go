package analytics

import (
	"cmp"
	"context"
	"math"
	"slices"

	"souk/internal/catalog"
	"souk/store"
)

// delivery is the key under which its money is kept among the categories.
const delivery = -1

func (r *Report) salesBy(ctx context.Context, dimension string, limit int) ([]store.SalesByKeyRow, error) {
	return r.engine.SalesByKey(ctx, store.SalesByKeyParams{
		Dimension: dimension, Currency: r.Currency, FirstDay: r.From, LastDay: r.To, MaxRows: int32(limit),
	})
}

// CategorySales are those of one category, or with nil of none.
type CategorySales struct {
	Category *catalog.Category
	Units    int
	Revenue  Revenue
}

// TopCategories reads them all, because those that have been deleted go together.
func (r *Report) TopCategories(ctx context.Context, limit int) (sales []CategorySales, err error) {
	tree, err := r.shop.Catalog.Tree(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := r.salesBy(ctx, "category", math.MaxInt32)
	var none store.SalesByKeyRow
	for _, row := range rows {
		if category := tree.ByID[row.Key]; category != nil {
			sales = append(sales, CategorySales{category, int(row.Units), r.revenue(row.Gross, row.Refunds)})
		} else if row.Key != delivery {
			none.Units += row.Units
			none.Gross += row.Gross
			none.Refunds += row.Refunds
		}
	}
	if none != (store.SalesByKeyRow{}) {
		sales = append(sales, CategorySales{nil, int(none.Units), r.revenue(none.Gross, none.Refunds)})
	}
	slices.SortStableFunc(sales, func(a, b CategorySales) int { return cmp.Compare(b.Revenue.Net.Minor, a.Revenue.Net.Minor) })
	return sales[:min(len(sales), limit)], err
}

// Shipping is what the categories leave of the total.
func (r *Report) Shipping(ctx context.Context) (Revenue, error) {
	rows, err := r.salesBy(ctx, "category", math.MaxInt32)
	for _, row := range rows {
		if row.Key == delivery {
			return r.revenue(row.Gross, row.Refunds), err
		}
	}
	return r.revenue(0, 0), err
}

// ProductSales are those of one product.
type ProductSales struct {
	ProductID int64
	Units     int
	Revenue   Revenue
}

// TopProducts leaves out imported goods that the shop never had.
func (r *Report) TopProducts(ctx context.Context, limit int) ([]ProductSales, error) {
	rows, err := r.salesBy(ctx, "product", limit)
	sales := make([]ProductSales, len(rows))
	for i, row := range rows {
		sales[i] = ProductSales{ProductID: row.Key, Units: int(row.Units), Revenue: r.revenue(row.Gross, row.Refunds)}
	}
	return sales, err
}

// LinkSales are those that came from one short link.
type LinkSales struct {
	Key, URL string
	Sales    Sales
}

// TopLinks returns those with the highest net revenue.
func (r *Report) TopLinks(ctx context.Context, limit int) ([]LinkSales, error) {
	rows, err := r.salesBy(ctx, "link", limit)
	if err != nil {
		return nil, err
	}
	sales, linkIDs := make([]LinkSales, len(rows)), make([]int64, len(rows))
	for i, row := range rows {
		linkIDs[i] = row.Key
		sales[i].Sales = Sales{Orders: int(row.Orders), Revenue: r.revenue(row.Gross, row.Refunds)}
	}
	links, err := r.shop.DB.LinksByID(ctx, linkIDs)
	for _, l := range links {
		i := slices.Index(linkIDs, l.ID)
		sales[i].Key, sales[i].URL = l.Key, l.URL
	}
	return sales, err
}
