package main

import (
	"context"
	"fmt"

	"github.com/schollz/progressbar/v3"

	"souk/internal/app"
)

type backfillCommand struct{ target }

func (c backfillCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withShop(ctx, settings, func(shop *app.App) error {
		bar := progressbar.Default(-1, "Filling")
		err := shop.Analytics.Backfill(ctx, func(done int) { _ = bar.Add(done) })
		_ = bar.Exit()
		switch {
		case err != nil:
			return err
		case shop.Analytics.ClickHouse == nil:
			fmt.Println("Every order is counted. SOUK_CLICKHOUSE_URL is not set, so nothing was copied.")
		default:
			fmt.Println("Every order is counted, and ClickHouse has all the figures.")
		}
		return nil
	})
}
