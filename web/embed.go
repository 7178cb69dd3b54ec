// Package web serves the browser apps that `make build` bundles into dist.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// dist always holds a placeholder, so that Go compiles on a fresh clone without Node.
//
//go:embed all:dist
var dist embed.FS

// Playground serves GraphiQL. Mount it at both /playground and /playground/.
func Playground() http.Handler {
	return app{name: "playground", files: dist}
}

// app serves the bundle in dist/<name>: its page at /<name> and its assets under /<name>/assets/.
type app struct {
	name  string
	files fs.FS
}

func (a app) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")

	switch rest := strings.TrimPrefix(r.URL.Path, "/"+a.name); {
	case rest == "" || rest == "/":
		a.servePage(w, r)
	case strings.HasPrefix(rest, "/assets/"):
		a.serveAsset(w, r, "dist/"+a.name+rest)
	default:
		http.NotFound(w, r)
	}
}

func (a app) servePage(w http.ResponseWriter, r *http.Request) {
	page := path.Join("dist", a.name, "index.html")
	if !a.hasFile(page) {
		http.Error(w, "This binary was built without the "+a.name+". Run `make build`.", http.StatusServiceUnavailable)
		return
	}
	// The page names the current assets, so it must not outlive a deployment.
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, a.files, page)
}

func (a app) serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	if !a.hasFile(name) {
		http.NotFound(w, r)
		return
	}
	// An asset's name holds a hash of its content.
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(w, r, a.files, name)
}

// hasFile is false for a directory, which http.ServeFileFS would list.
func (a app) hasFile(name string) bool {
	info, err := fs.Stat(a.files, name)
	return err == nil && info.Mode().IsRegular()
}
