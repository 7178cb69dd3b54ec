package shop

import (
	"context"
	"path/filepath"
	"time"

	"souk/bench/load"
)

// Move times the import of the shop's catalog, as a Shopify file, into a new shop whose server is running.
func (s *Shop) Move(ctx context.Context) (took load.Import, err error) {
	target, err := StartEmpty(ctx, s.binary)
	if err != nil {
		return took, err
	}
	defer target.Stop()
	file := filepath.Join(target.dir, "products.csv")
	if err := s.Run(ctx, "export", file); err != nil {
		return took, err
	}

	started := time.Now()
	if err := target.Run(ctx, "import", file); err != nil {
		return took, err
	}
	took.Stored = time.Since(started)
	err = target.awaitIndex(ctx, s.Products())
	took.Searchable = time.Since(started)
	return took, err
}
