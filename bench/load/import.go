package load

import "time"

// Import is how long after its start a catalog was stored, and how long until all of it could be found.
type Import struct {
	Stored, Searchable time.Duration
}
