package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"souk/internal/app"
)

type listenFlag struct {
	Listen string `help:"The address to serve on (default 127.0.0.1:8080)." placeholder:"HOST:PORT"`
}

func (f listenFlag) apply(settings app.Settings) {
	if f.Listen != "" {
		settings["SOUK_LISTEN"] = f.Listen
	}
}

type devCommand struct {
	Dir string `help:"Where the shop keeps its data." default:".souk" type:"path"`
	listenFlag
	Empty bool `help:"Do not load the demo products."`
}

func (c devCommand) Run(ctx context.Context, settings app.Settings) error {
	c.apply(settings)
	err := app.Dev{Dir: c.Dir, Empty: c.Empty, Settings: settings, Out: os.Stdout, Logs: os.Stderr}.Run(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // interrupted while starting
	}
	return err
}

type serveCommand struct {
	target
	listenFlag
}

func (c serveCommand) Run(ctx context.Context, settings app.Settings) error {
	c.apply(settings)
	return c.withProcess(ctx, settings, func(shop *app.App, config app.Config) error {
		listener, err := app.Listen(config)
		if err != nil {
			return err
		}
		return shop.Serve(ctx, listener, func() { slog.Info("serving", "address", listener.Addr().String()) })
	})
}

type workerCommand struct{ target }

func (c workerCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withProcess(ctx, settings, func(shop *app.App, _ app.Config) error {
		return shop.Work(ctx, func() { slog.Info("working") })
	})
}

// withProcess is withShop for a server or a worker.
func (t target) withProcess(ctx context.Context, settings app.Settings, run func(*app.App, app.Config) error) error {
	config, err := t.config(settings)
	if err != nil {
		return err
	}
	if err := config.CheckServing(); err != nil {
		return err
	}
	log := config.Logger(os.Stderr)
	slog.SetDefault(log) // also for what libraries print
	shop, err := app.Open(ctx, config, log, time.Now)
	if err != nil {
		return err
	}
	defer shop.Close()
	return run(shop, config)
}
