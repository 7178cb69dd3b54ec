package load

import (
	"bytes"
	"math/rand/v2"
	"sync/atomic"
)

// Page is a read whose reply seldom changes.
type Page struct {
	Request []byte
	Check   func(body []byte) error

	verified atomic.Pointer[[]byte]
}

// verify spares the full check for a reply that equals the last one to pass it.
func (p *Page) verify(body []byte) error {
	if verified := p.verified.Load(); verified != nil && bytes.Equal(*verified, body) {
		return nil
	}
	if err := p.Check(body); err != nil {
		return err
	}
	p.verified.Store(new(bytes.Clone(body)))
	return nil
}

// Browse reads one of the pages at random. Each client stays with one of the servers.
func Browse(pages []*Page, servers ...string) Work {
	return func(c *Client) error {
		page := pages[rand.IntN(len(pages))]
		body, err := c.Do(servers[c.Index%len(servers)], page.Request)
		if err != nil {
			return err
		}
		return page.verify(body)
	}
}
