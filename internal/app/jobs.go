package app

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"souk/internal/checkout"
	"souk/internal/outbox"
	"souk/internal/payment"
	"souk/store"
)

const (
	jobTimeout  = time.Minute
	choreQueue  = "chores"
	sweepPeriod = 5 * time.Second
)

// Periodic jobs. Their kinds are stored in the queue.
type (
	expireJob struct{}
	tidyJob   struct{}
)

func (expireJob) Kind() string { return "expire_holds" }
func (tidyJob) Kind() string   { return "tidy" }

// newJobs returns the queue's client. One server at a time schedules the periodic jobs, and any may run them.
func (a *App) newJobs() (*store.JobClient, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[checkout.RefundJob]) error {
		return a.noting(ctx, job.Kind, a.Checkout.Refund(ctx, job.Args))
	}))

	return a.DB.NewJobClient(&river.Config{
		Workers: workers,
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: 8},
			choreQueue:         {MaxWorkers: 4},
		},
		PeriodicJobs: []*river.PeriodicJob{
			chore[expireJob](a, workers, min(sweepPeriod, a.config.OrderHold), a.Checkout.ExpireHolds),
			chore[tidyJob](a, workers, 10*time.Minute, a.tidy),
		},
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        2 * jobTimeout,
		CompletedJobRetentionPeriod: time.Hour,
		Logger:                      slog.New(warningsOnly{a.log.Handler()}),
	})
}

// chore is periodic work that needs no retry, because its next turn does whatever this one left.
func chore[Job river.JobArgs](a *App, workers *river.Workers, period time.Duration, work func(context.Context) error) *river.PeriodicJob {
	var running sync.Mutex
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Job]) error {
		if running.TryLock() {
			defer running.Unlock()
			_ = a.noting(ctx, job.Kind, work(ctx))
		}
		return nil
	}))
	insert := func() (job river.JobArgs, options *river.InsertOpts) {
		return *new(Job), &river.InsertOpts{Queue: choreQueue, MaxAttempts: 1}
	}
	return river.NewPeriodicJob(river.PeriodicInterval(period), insert, &river.PeriodicJobOpts{RunOnStart: true})
}

// noting logs a job's failure, unless it is only that the server is stopping.
func (a *App) noting(ctx context.Context, kind string, err error) error {
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		a.log.Warn("a job failed and will run again", "job", kind, "error", err)
	}
	return err
}

func (a *App) tidy(ctx context.Context) error {
	return errors.Join(
		a.createPartitions(ctx),
		a.Accounts.TrimSessions(ctx),
		payment.TrimEvents(ctx, a.DB, a.now()),
		outbox.Trim(ctx, a.DB, a.now()),
	)
}

// createPartitions starts a day back, for a server whose clock is behind at the turn of a month.
func (a *App) createPartitions(ctx context.Context) error {
	return a.Orders.CreatePartitions(ctx, a.now().AddDate(0, 0, -1), a.now())
}

// warningsOnly quiets the queue's routine reports.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && !errors.Is(ctx.Err(), context.Canceled) && h.Handler.Enabled(ctx, level)
}
