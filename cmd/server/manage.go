package main

import (
	"context"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"

	"souk/internal/app"
)

type migrateCommand struct{ target }

func (c migrateCommand) Run(ctx context.Context, settings app.Settings) error {
	config, err := c.config(settings)
	if err != nil {
		return err
	}
	if err := app.Migrate(ctx, config, config.Logger(os.Stderr)); err != nil {
		return err
	}
	fmt.Println("The schema is up to date.")
	return nil
}

type reindexCommand struct{ target }

func (c reindexCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withShop(ctx, settings, func(shop *app.App) error {
		bar := progressbar.Default(-1, "Indexing")
		err := shop.Search.Reindex(ctx, func(indexed int) { _ = bar.Set(indexed) })
		_ = bar.Exit()
		if err == nil {
			fmt.Println("The new index is live.")
		}
		return err
	})
}

type archiveCommand struct{ target }

func (c archiveCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withShop(ctx, settings, func(shop *app.App) error {
		moved := 0
		err := shop.Archive(ctx, func(partition string) {
			fmt.Println("Archived", partition)
			moved++
		})
		if err == nil && moved == 0 {
			fmt.Println("Nothing was moved: no month is due, or another process is archiving.")
		}
		return err
	})
}
