package httpapi

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"souk/internal/fault"
	"souk/internal/partner"
	"souk/resolvers"
)

// origin is where a request came from, and whom it claims to be from.
type origin struct {
	address string
	token   string
}

func (api *API) originOf(r *http.Request) origin {
	return origin{address: clientAddress(r, api.config.TrustedProxies), token: bearer(r.Header.Get("Authorization"))}
}

func (o origin) tokenHash() string {
	sum := sha256.Sum256([]byte(o.token))
	return string(sum[:])
}

func bearer(authorization string) (token string) {
	if scheme, rest, ok := strings.Cut(authorization, " "); ok && strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(rest)
	}
	return authorization
}

// clientAddress reads X-Forwarded-For from its end, and only as far as trusted proxies wrote it.
// An IPv6 client is its /64, because one subscriber has all of that.
func clientAddress(r *http.Request, proxies []netip.Prefix) string {
	address := parseAddress(r.RemoteAddr)
	trusted := func(network netip.Prefix) bool { return network.Contains(address) }
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for hops != "" && slices.ContainsFunc(proxies, trusted) {
		comma := strings.LastIndexByte(hops, ',')
		hop := parseAddress(strings.TrimSpace(hops[comma+1:]))
		if !hop.IsValid() {
			break
		}
		address, hops = hop, hops[:max(comma, 0)]
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// parseAddress takes one with or without a port, as proxies differ.
func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}

// identify refuses a wrong token rather than serving its holder as a guest. It still returns that guest.
func (api *API) identify(ctx context.Context, from origin) (caller *resolvers.Caller, err error) {
	caller = &resolvers.Caller{Token: from.token, Address: from.address}
	switch {
	case from.token == "":
		return caller, nil
	case partner.IsKey(from.token):
		caller.Partner, err = api.config.Root.Partners.Authenticate(ctx, from.token)
	default:
		caller.User, err = api.config.Root.Accounts.Authenticate(ctx, from.token)
	}
	if err == nil || fault.Is(err, fault.Unauthenticated) {
		api.verdicts.Set(from.tokenHash(), err == nil)
	}
	return caller, err
}

// nameOf is empty for a guest.
func nameOf(caller *resolvers.Caller) string {
	switch {
	case caller.Partner != nil:
		return caller.Partner.GlobalID()
	case caller.User != nil:
		return caller.User.GlobalID()
	}
	return ""
}
