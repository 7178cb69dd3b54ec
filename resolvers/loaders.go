package resolvers

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/graph-gophers/dataloader/v7"
	"github.com/vektah/gqlparser/v2/ast"

	"souk/internal/account"
	"souk/internal/catalog"
	"souk/internal/inventory"
)

// loader batches one kind of read, for one response.
//
// A resolver that returns a list tells it which keys to expect, and the first miss fetches them
// all. The number of queries then depends neither on the list's length nor on timing.
type loader[K comparable, V any] struct {
	fetch func(context.Context, []K) (map[K]V, error)

	mu       sync.Mutex
	batches  *dataloader.Loader[K, V]
	expected []K
	loaded   map[K]V
}

func (l *loader[K, V]) expect(keys []K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expected = append(l.expected, keys...)
}

func (l *loader[K, V]) load(ctx context.Context, key K) (V, error) {
	l.mu.Lock()
	v, ok := l.loaded[key]
	if !ok && l.batches == nil {
		// The default wait of 16 ms would be paid at every level of nesting.
		l.batches = dataloader.NewBatchedLoader(l.loadBatch,
			dataloader.WithWait[K, V](10*time.Microsecond), dataloader.WithInputCapacity[K, V](16))
	}
	l.mu.Unlock()
	if ok {
		return v, nil
	}
	return l.batches.Load(ctx, key)()
}

func (l *loader[K, V]) loadBatch(ctx context.Context, keys []K) []*dataloader.Result[V] {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.fetchMissing(ctx, append(l.expected, keys...))
	l.expected = nil

	results := make([]*dataloader.Result[V], len(keys))
	for i, key := range keys {
		results[i] = &dataloader.Result[V]{Data: l.loaded[key], Error: err}
	}
	return results
}

func (l *loader[K, V]) fetchMissing(ctx context.Context, keys []K) error {
	var missing []K
	for _, key := range keys {
		if _, ok := l.loaded[key]; !ok {
			missing = append(missing, key)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	fetched, err := l.fetch(ctx, missing)
	if err != nil {
		return err
	}
	if l.loaded == nil {
		l.loaded = make(map[K]V, len(missing))
	}
	for _, key := range missing {
		l.loaded[key] = fetched[key]
	}
	return nil
}

type loaders struct {
	products   loader[int64, *catalog.Product]
	stock      loader[int64, inventory.Stock]
	categories atomic.Int64  // listed so far
	signedIn   *account.User // by this mutation, whose payload may show their cart

	makeRecords sync.Once
	records     *records
}

func (l *loaders) expectProducts(keys []int64) {
	l.products.expect(keys)
	l.stock.expect(keys)
}

type loadersKey struct{}

func loadersOf(ctx context.Context) *loaders { return ctx.Value(loadersKey{}).(*loaders) }

// withLoaders has staff read past the caches: they edit what they see, and need its current version.
func (r *Root) withLoaders(ctx context.Context) context.Context {
	l := new(loaders)
	l.products.fetch, l.stock.fetch = r.Catalog.Products, r.Inventory.Displayed
	if viewer(ctx).IsStaff() {
		l.products.fetch, l.stock.fetch = r.Catalog.FreshProducts, r.Inventory.Exact
	}
	return context.WithValue(ctx, loadersKey{}, l)
}

// product returns nil unless the caller may see it.
func (r *Root) product(ctx context.Context, id int64) (p *catalog.Product, err error) {
	staff := viewer(ctx).IsStaff()
	p, cached := r.Catalog.Cached(id)
	if staff || !cached {
		p, err = loadersOf(ctx).products.load(ctx, id)
	}
	if err != nil || (!staff && !p.ForSale()) {
		return nil, err
	}
	return p, nil
}

func (r *Root) stock(ctx context.Context, productID int64) (inventory.Stock, error) {
	if stock, ok := r.Inventory.Cached(productID); ok && !viewer(ctx).IsStaff() {
		return stock, nil
	}
	return loadersOf(ctx).stock.load(ctx, productID)
}

func expectStock(ctx context.Context, products []*catalog.Product) {
	keys := make([]int64, len(products))
	for i, p := range products {
		keys[i] = p.ID
	}
	loadersOf(ctx).stock.expect(keys)
}

// ExtensionName implements graphql.HandlerExtension.
func (*Root) ExtensionName() string { return "Loaders" }

// InterceptResponse gives each response, and so each event of a subscription, loaders of its own.
func (r *Root) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	return next(r.withLoaders(ctx))
}

// InterceptRootField starts afresh for each mutation, which may change what an earlier one loaded.
func (r *Root) InterceptRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	if graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation {
		ctx = r.withLoaders(ctx)
	}
	return next(ctx)
}
