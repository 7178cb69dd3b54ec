package main

import (
	"context"
	"os"
	"time"

	"souk/internal/app"
	"souk/store"
)

// target is the shop that a command acts on.
type target struct {
	Dir string `help:"Act on the shop that 'souk dev' runs in this directory." type:"path" placeholder:"DIR"`
}

func (t target) config(settings app.Settings) (config app.Config, err error) {
	if t.Dir != "" {
		if settings, err = settings.ForDevShop(t.Dir); err != nil {
			return config, err
		}
	}
	return settings.Config()
}

// withShop runs work on a shop that does not serve.
func (t target) withShop(ctx context.Context, settings app.Settings, work func(*app.App) error) error {
	config, err := t.config(settings)
	if err != nil {
		return err
	}
	shop, err := app.Open(ctx, config, config.Logger(os.Stderr), time.Now)
	if err != nil {
		return err
	}
	defer shop.Close()
	return work(shop)
}

// withDatabase is for the commands that need Postgres alone.
func (t target) withDatabase(ctx context.Context, settings app.Settings, work func(*store.DB) error) error {
	config, err := t.config(settings)
	if err != nil {
		return err
	}
	db, err := app.OpenDatabase(ctx, config, config.Logger(os.Stderr))
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.CheckMigrated(ctx); err != nil {
		return err
	}
	return work(db)
}
