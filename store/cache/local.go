package cache

import (
	"context"

	"github.com/maypok86/otter/v2"
)

// Local is an in-process cache. A field of otter's own type would make every package that imports its
// struct compile otter's generic code again, at several seconds each.
type Local[K comparable, V any] interface {
	GetIfPresent(key K) (V, bool)
	Get(ctx context.Context, key K, loader otter.Loader[K, V]) (V, error)
	BulkGet(ctx context.Context, keys []K, loader otter.BulkLoader[K, V]) (map[K]V, error)
	Set(key K, value V) (V, bool)
	Invalidate(key K) (V, bool)
	InvalidateAll()
	WeightedSize() uint64
	GetMaximum() uint64
}
