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
		query := resumed.limit(store.SearchQuery{}, false)
		require.True(t, 0 <= query.Offset && query.Offset <= store.SearchWindow-query.Limit, query.Offset)
	})
}
