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
	config, err := c.config(settings)
	if err != nil {
		return err
	}
	if err := config.CheckServing(); err != nil {
		return err
	}
	log := config.Logger(os.Stderr)
	slog.SetDefault(log) // for what libraries print
	shop, err := app.Open(ctx, config, log, time.Now)
	if err != nil {
		return err
	}
	defer shop.Close()

	listener, err := app.Listen(config)
	if err != nil {
		return err
	}
	return shop.Serve(ctx, listener, func() { log.Info("serving", "address", listener.Addr().String()) })
}
