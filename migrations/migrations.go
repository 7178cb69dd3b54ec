// Package migrations holds the numbered SQL files. A released file is never edited.
package migrations

import "embed"

// Files are applied in order by store.DB.Migrate.
//
//go:embed *.sql
var Files embed.FS
