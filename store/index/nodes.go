package index

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// anyNode is the address that the client is given. It never takes back a node that it has found dead
	// while another lives, short of health checks that keep a server from starting without the cluster.
	anyNode = "http://search"

	dialTimeout = time.Second
	nodeRest    = 5 * time.Second
)

// nodes sends each request to the next node that has not failed lately.
type nodes struct {
	all    []*node
	turn   atomic.Uint32
	client http.Client
	user   *url.Userinfo
	apiKey string
}

type node struct {
	address    *url.URL
	restsUntil atomic.Int64 // 0 while it is well
}

func newNodes(o Options) (*nodes, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost = maxConnections
	transport.MaxIdleConnsPerHost = maxConnections
	transport.DisableCompression = true
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout}).DialContext
	transport.TLSClientConfig = &tls.Config{RootCAs: o.Roots}

	n := &nodes{client: http.Client{Transport: transport}, apiKey: o.APIKey}
	for _, text := range o.URLs {
		address, err := url.Parse(text)
		if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
			// The parser's message may quote the password.
			return nil, errors.New("the search URL is not an http or https URL")
		}
		// Errors quote the address, so the credentials travel apart from it.
		if address.User != nil {
			n.user, address.User = address.User, nil
		}
		n.all = append(n.all, &node{address: address})
	}
	return n, nil
}

// takesRequest lets one request try a node that has rested, since it may still hang.
func (n *node) takesRequest() bool {
	until, now := n.restsUntil.Load(), time.Now()
	return until == 0 || (until < now.UnixNano() && n.restsUntil.CompareAndSwap(until, now.Add(nodeRest).UnixNano()))
}

// failed counts the answers of a node that is cut off from its cluster, and of the proxy before a dead one.
func failed(response *http.Response, err error) bool {
	return err != nil || (response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout)
}

func (n *nodes) next() (chosen *node) {
	for i, first := 0, int(n.turn.Add(1)); i < len(n.all); i++ {
		if chosen = n.all[(first+i)%len(n.all)]; chosen.takesRequest() {
			break
		}
	}
	return chosen
}

// Do implements elastic.Doer. It tries the other nodes itself, because an error would make the client
// refuse the requests beside this one.
func (n *nodes) Do(req *http.Request) (response *http.Response, err error) {
	if len(n.all) == 1 {
		return n.send(req, n.all[0])
	}
	var body []byte
	if req.Body != nil {
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, err
		}
	}
	for range n.all {
		if response != nil {
			_ = response.Body.Close()
		}
		attempt := req.Clone(req.Context())
		if req.Body != nil {
			attempt.Body = io.NopCloser(bytes.NewReader(body))
		}
		if response, err = n.send(attempt, n.next()); !failed(response, err) || req.Context().Err() != nil {
			break
		}
	}
	return response, err
}

func (n *nodes) send(req *http.Request, to *node) (*http.Response, error) {
	req.URL.Scheme, req.URL.Host, req.Host = to.address.Scheme, to.address.Host, ""
	req.URL.Path = strings.TrimSuffix(to.address.Path, "/") + req.URL.Path
	if password, _ := n.user.Password(); n.apiKey != "" {
		req.Header.Set("Authorization", "ApiKey "+n.apiKey)
	} else if n.user != nil {
		req.SetBasicAuth(n.user.Username(), password)
	}
	response, err := n.client.Do(req)
	if !failed(response, err) {
		to.restsUntil.Store(0)
	} else if !errors.Is(err, context.Canceled) {
		to.restsUntil.Store(time.Now().Add(nodeRest).UnixNano())
	}
	return response, err
}
