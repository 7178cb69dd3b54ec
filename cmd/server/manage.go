package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"

	"souk/internal/account"
	"souk/internal/app"
	"souk/internal/audit"
	"souk/store"
)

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

type adminCreateCommand struct {
	target
	Email    string `help:"The account's e-mail address." env:"SOUK_ADMIN_EMAIL" required:""`
	Name     string `help:"The account's name." default:"Admin"`
	Password string `help:"Made up and printed if left out. The variable keeps it out of the process list." env:"SOUK_ADMIN_PASSWORD"`
}

func (c adminCreateCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withDatabase(ctx, settings, func(db *store.DB) error {
		password := cmp.Or(c.Password, strings.ToLower(rand.Text()))
		accounts := account.Accounts{DB: db}
		user, err := accounts.Create(ctx, account.NewUser{Email: c.Email, Password: password, Name: c.Name, Permissions: []account.Permission{account.Admin}})
		if err != nil {
			return err
		}
		fmt.Println("Created the staff account", user.Email)
		if c.Password == "" {
			fmt.Println("Password:", password)
		}
		return nil
	})
}

type auditCommand struct{ target }

func (c auditCommand) Run(ctx context.Context, settings app.Settings) error {
	return c.withDatabase(ctx, settings, func(db *store.DB) error {
		findings, err := audit.Run(ctx, db)
		for _, finding := range findings {
			if len(finding.Violations) == 0 {
				fmt.Println("ok    ", finding.Rule)
				continue
			}
			err = cmp.Or(err, errors.New("the audit failed"))
			fmt.Println("FAILED", finding.Rule)
			for _, violation := range finding.Violations {
				fmt.Println("      ", violation)
			}
			if len(finding.Violations) == audit.MaxRows {
				fmt.Println("       and perhaps more")
			}
		}
		return err
	})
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
