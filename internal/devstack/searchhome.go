package devstack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

const searchConfig = `cluster.name: souk
node.name: souk
discovery.type: single-node
network.host: 127.0.0.1
http.port: %d
transport.port: %d
cluster.routing.allocation.disk.threshold_enabled: false
`

// furnishSearchHome lays out a private OPENSEARCH_HOME around the shared
// installation, which lacks "plugins" and must not be written to. Data and
// logs then fall inside it by default.
func furnishSearchHome(home *workdir, installation string, ports ports) error {
	for _, name := range []string{"agent", "bin", "lib", "modules"} {
		if err := home.root.RemoveAll(name); err != nil {
			return err
		}
		if err := home.root.Symlink(filepath.Join(installation, name), name); err != nil {
			return err
		}
	}
	// A boot that was cut short leaves files in these that would stop the next.
	for _, name := range []string{"config", "tmp"} {
		if err := home.root.RemoveAll(name); err != nil {
			return err
		}
	}
	for _, name := range []string{"config", "data", "logs", "plugins", "tmp"} {
		if err := home.root.MkdirAll(name, 0o700); err != nil {
			return err
		}
	}
	for _, name := range []string{"config/jvm.options", "config/log4j2.properties"} {
		content, err := os.ReadFile(filepath.Join(installation, name))
		if err != nil {
			return err
		}
		if err := home.writeFile(name, string(content)); err != nil {
			return err
		}
	}
	config := fmt.Sprintf(searchConfig, ports.search, ports.searchTransport)
	if err := home.writeFile("config/opensearch.yml", config); err != nil {
		return err
	}
	return home.handOver()
}

// openSearchHome opens the stack's "opensearch" directory. Java resolves every
// path, so an inherited descriptor is no way past a closed parent. In that
// case the directory is a link into the cache, which suits an index: it can be
// rebuilt from Postgres.
func (h *host) openSearchHome(ctx context.Context) (*workdir, error) {
	link := h.path("opensearch")
	homes := cachedHomes(filepath.Join(h.cache, "search-homes"))
	homes.sweep()
	if home, ok := homes.linkedFrom(link); ok {
		return openWorkdir(ctx, h.account, home)
	}
	// Any other link came with a copied or moved directory, or outlived the cache.
	if _, err := os.Readlink(link); err == nil {
		if err := os.Remove(link); err != nil {
			return nil, err
		}
	}

	reachable, err := h.account.canEnter(ctx, h.dir)
	if err != nil {
		return nil, err
	}
	if reachable {
		return openWorkdir(ctx, h.account, link)
	}
	home, err := homes.create(link)
	if err != nil {
		return nil, fmt.Errorf("keep the search index in the cache: %w", err)
	}
	h.say("Keeping the search index in %s, as only root can enter %s", home, h.dir)
	return openWorkdir(ctx, h.account, home)
}
