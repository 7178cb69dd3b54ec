package search

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"souk/internal/page"
	"souk/store"
)

// A cursor's sum is no secret, so this forges one that fits.
func FuzzAForgedCursorStaysWithinTheWindow(f *testing.F) {
	for _, seen := range []int{1, -1, store.SearchWindow, math.MaxInt} {
		f.Add(page.Encode(position{Seen: seen, Scale: 1}), uint8(24))
	}
	f.Fuzz(func(t *testing.T, cursor string, first uint8) {
		req, at := Request{Page: page.Request{First: int(first)}}, position{}
		start, err := newPager(req, new(plan))
		require.NoError(t, err)
		if req.Page.After = cursor; page.Decode(cursor, &at) == nil {
			at.Sum = start.sum(at)
			req.Page.After = page.Encode(at)
		}

		resumed, err := newPager(req, new(plan))
		if err != nil {
			require.Equal(t, page.ErrCursor, err)
			return
		}
		for _, order := range []store.SearchOrder{store.NewestFirst, store.BestMatchFirst} {
			query := resumed.limit(store.SearchQuery{Order: order}, false)
			require.True(t, 0 <= query.Offset && query.Offset <= store.SearchWindow-query.Limit, query.Offset)
		}
		require.Empty(t, resumed.trim(nil))
	})
}

func TestARelevanceCursorFindsItsHitWithinTheDrift(t *testing.T) {
	const first = 10
	for _, seen := range []int{1, drift, drift + 1, 500, store.SearchWindow - drift - first - 1} {
		for _, moved := range []int{-drift, -1, 0, 1, drift} {
			if seen+moved < 1 {
				continue
			}
			// A hit's id is its place, counted from 1.
			place := int64(seen + moved)
			g := pager{first: first}
			g.limit(store.SearchQuery{Order: store.BestMatchFirst}, false)
			g.seen, g.after = seen, &position{ID: place, Seen: seen, Scale: g.scale}

			query := g.limit(store.SearchQuery{Order: store.BestMatchFirst}, false)
			require.LessOrEqual(t, query.Offset+query.Limit, store.SearchWindow)
			hits := make([]store.SearchHit, query.Limit)
			for i := range hits {
				hits[i].ID = int64(query.Offset + i + 1)
			}
			hits = g.trim(hits)
			require.Greater(t, len(hits), first)
			require.Equal(t, place+1, hits[0].ID, "seen %d, moved %d", seen, moved)
			require.EqualValues(t, place, g.seen)
		}
	}
}
