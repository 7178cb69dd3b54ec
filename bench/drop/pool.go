package drop

import "souk/bench/load"

// pool holds the HTTP clients that no buyer is using.
type pool chan *load.Client

func newPool() pool {
	p := make(pool, connections)
	for range connections {
		p <- new(load.Client)
	}
	return p
}

// lend waits for a client, and gives it the buyer's address.
func (p pool) lend(from string, use func(*load.Client) error) error {
	client := <-p
	defer func() { p <- client }()
	client.From = from
	return use(client)
}

func (p pool) close() {
	for range connections {
		(<-p).Close()
	}
}
