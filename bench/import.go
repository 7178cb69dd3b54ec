package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"time"

	"souk/bench/load"
	"souk/bench/shop"
)

func (b *bench) measureImport(ctx context.Context, server *shop.Server) (err error) {
	if err := server.Settle(ctx); err != nil {
		return err
	}
	runs := make([]load.Import, b.runs)
	for i := range runs {
		if runs[i], err = server.Move(ctx); err != nil {
			return err
		}
		log.Printf("%s, import: stored in %s, searchable in %s", souk, seconds(runs[i].Stored), seconds(runs[i].Searchable))
	}
	slices.SortFunc(runs, func(a, b load.Import) int { return cmp.Compare(a.Stored, b.Stored) })
	b.ourImport = runs[(len(runs)-1)/2]
	return nil
}

func seconds(d time.Duration) string { return figure(d.Seconds()) + " s" }

func (b *bench) reportImport(w io.Writer) {
	if took := b.ourImport; took.Stored > 0 {
		header(w, "Import", "Products a second", "All stored", "All searchable")
		cells(w, figure(float64(b.products)/took.Stored.Seconds()), seconds(took.Stored), seconds(took.Searchable))
	}
}

func (b *bench) importVerdicts() []verdict {
	if b.ourImport.Stored == 0 || b.peerImport.Searchable == 0 {
		return nil
	}
	sooner := func(work string, ours, theirs time.Duration, least float64) verdict {
		ratio := theirs.Seconds() / ours.Seconds()
		return verdict{
			work:    work,
			ours:    seconds(ours),
			against: seconds(theirs) + " (Vendure)",
			ratio:   figure(ratio) + "×",
			target:  fmt.Sprintf("%g×", least),
			met:     ratio >= least,
		}
	}
	return []verdict{
		sooner("Import, until stored", b.ourImport.Stored, b.peerImport.Stored, 50),
		sooner("Import, until searchable", b.ourImport.Searchable, b.peerImport.Searchable, 20),
	}
}
