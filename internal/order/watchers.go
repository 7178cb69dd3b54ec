package order

import (
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// watcher holds at most the newest order that its client has not taken, so a slow client costs
// nothing more and delays nobody.
type watcher struct {
	latest  chan *Order
	version int
}

// watchers are this server's subscribers, and the orders that may have changed under them.
type watchers struct {
	mu      sync.Mutex
	byOrder map[uuid.UUID]map[*watcher]struct{}
	suspect map[uuid.UUID]struct{}
	wake    chan struct{}
}

func newWatchers() *watchers {
	return &watchers{
		byOrder: map[uuid.UUID]map[*watcher]struct{}{},
		suspect: map[uuid.UUID]struct{}{},
		wake:    make(chan struct{}, 1),
	}
}

func (ws *watchers) add(id uuid.UUID) *watcher {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	w := &watcher{latest: make(chan *Order, 1)}
	if ws.byOrder[id] == nil {
		ws.byOrder[id] = map[*watcher]struct{}{}
	}
	ws.byOrder[id][w] = struct{}{}
	return w
}

func (ws *watchers) remove(id uuid.UUID, w *watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	delete(ws.byOrder[id], w)
	if len(ws.byOrder[id]) == 0 {
		delete(ws.byOrder, id)
	}
}

// offer gives the order to each of its watchers that has seen only older versions.
func (ws *watchers) offer(o *Order) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byOrder[o.ID] {
		if w.version >= o.Version {
			continue
		}
		select {
		case <-w.latest:
		default:
		}
		w.latest <- o
		w.version = o.Version
	}
}

// behind reports whether a watcher of the order has not been offered this version.
func (ws *watchers) behind(id uuid.UUID, version int) bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byOrder[id] {
		if w.version < version {
			return true
		}
	}
	return false
}

func (ws *watchers) watched() []uuid.UUID {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return slices.Collect(maps.Keys(ws.byOrder))
}

// mark notes that an order has changed, if anyone here watches it.
func (ws *watchers) mark(id uuid.UUID) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byOrder[id] != nil {
		ws.suspect[id] = struct{}{}
		signal(ws.wake)
	}
}

func (ws *watchers) takeMarked() []uuid.UUID {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	marked := slices.Collect(maps.Keys(ws.suspect))
	clear(ws.suspect)
	return marked
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
