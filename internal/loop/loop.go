// Package loop repeats background work.
package loop

import (
	"context"
	"log/slog"
	"time"
)

// Every runs work until ctx ends, and pauses after each turn. After a failure it pauses for backoff instead.
func Every(ctx context.Context, log *slog.Logger, what string, interval, backoff time.Duration, work func(context.Context) error) {
	for pause := time.Duration(0); Sleep(ctx, pause); {
		pause = interval
		if err := work(ctx); err != nil && ctx.Err() == nil {
			pause = backoff
			log.Warn(what+" failed", "retry_in", pause, "error", err)
		}
	}
}

// Sleep reports false once ctx has ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
