package search

import (
	"hash/crc32"
	"math"
	"strings"

	"souk/internal/fault"
	"souk/internal/page"
	"souk/store"
)

// position is what a cursor holds.
type position struct {
	Key   int64  `json:"k"`
	ID    int64  `json:"i"`
	Seen  int    `json:"n"`           // the hits up to and including this one
	Scale uint32 `json:"d,omitempty"` // of Key
	Sum   uint32 `json:"s"`
}

// pager places one page within a search's hits.
type pager struct {
	search uint32 // tells this search from others
	after  *position
	seen   int // the hits before the page
	first  int
	scale  uint32 // of the scores that limit last asked for
}

func newPager(req Request, p *plan) (pager, error) {
	f := p.Filter
	identity := page.Encode([]any{
		strings.Fields(req.Text), req.Locale, req.Exact, p.Order, p.chosen, f.Currency, f.MinPrice, f.MaxPrice, f.InStock, f.MinRating,
	})
	g := pager{search: crc32.ChecksumIEEE([]byte(identity)), first: req.Page.First}

	switch number := req.PageNumber; {
	case number != nil && req.Page.After != "":
		return g, fault.New(fault.BadInput, "give `after` or `page`, not both")
	case number != nil && *number < 1:
		return g, fault.New(fault.BadInput, "`page` counts from 1")
	case number != nil && *number > store.SearchWindow/max(g.first, 1):
		return g, fault.New(fault.BadInput,
			"`page` reaches only the first %d hits; narrow the search, or go on with `after`", store.SearchWindow)
	case number != nil:
		g.seen = (*number - 1) * g.first
	case req.Page.After != "":
		g.after = new(position)
		if page.Decode(req.Page.After, g.after) != nil || g.after.Sum != g.sum(*g.after) || g.after.Seen < 1 || g.after.Seen > math.MaxInt32 {
			return g, page.ErrCursor
		}
		g.seen = g.after.Seen
	}
	return g, nil
}

// sum exposes a cursor that was damaged or belongs to another search. It is not a secret.
func (g pager) sum(at position) uint32 {
	at.Sum = 0
	return crc32.Update(g.search, crc32.IEEETable, []byte(page.Encode(at)))
}

// limit asks one engine for the page, and for one hit more to show whether others follow.
func (g *pager) limit(q store.SearchQuery, degraded bool) store.SearchQuery {
	q.Limit = g.first + 1
	if q.Order == store.BestMatchFirst {
		g.scale = crc32.ChecksumIEEE([]byte(page.Encode([]any{degraded, q.Text})))
	}
	// A score means nothing to the other engine, or once the vectors or synonyms have changed. The search then goes on by count.
	if g.after == nil || (g.after.Scale != g.scale && g.seen+q.Limit <= store.SearchWindow) {
		q.Offset = g.seen
	} else {
		q.After = &store.SearchHit{Key: g.after.Key, ID: g.after.ID}
	}
	return q
}

// cursor continues after the page's hit at index i.
func (g pager) cursor(hit store.SearchHit, i int) string {
	at := position{Key: hit.Key, ID: hit.ID, Seen: g.seen + i + 1, Scale: g.scale}
	at.Sum = g.sum(at)
	return page.Encode(at)
}
