package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func send(t *testing.T, handler http.Handler, method, target string) *httptest.ResponseRecorder {
	t.Helper()
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), method, target, nil))
	return response
}

func builtApp() App {
	return App{name: "shop", base: "/shop", pages: []string{"", "cart"}, files: fstest.MapFS{
		"dist/shop/index.html":           {Data: []byte("<!doctype html>")},
		"dist/shop/assets/main-1.js":     {Data: []byte("start()")},
		"dist/shop/assets/fonts/a.woff2": {Data: []byte("font")},
		"dist/admin/index.html":          {Data: []byte("another app")},
	}}
}

func TestAppServesItsFiles(t *testing.T) {
	tests := []struct {
		target, body, contentType, cacheControl string
	}{
		{"/shop", "<!doctype html>", "text/html", "no-cache"},
		{"/shop/", "<!doctype html>", "text/html", "no-cache"},
		{"/shop/cart/1", "<!doctype html>", "text/html", "no-cache"},
		{"/shop/assets/main-1.js", "start()", "javascript", "immutable"},
	}
	for _, test := range tests {
		t.Run(test.target, func(t *testing.T) {
			response := send(t, builtApp(), http.MethodGet, test.target)
			if response.Code != http.StatusOK || response.Body.String() != test.body {
				t.Errorf("got %d %q, want 200 %q", response.Code, response.Body, test.body)
			}
			for name, want := range map[string]string{
				"Content-Type":           test.contentType,
				"Cache-Control":          test.cacheControl,
				"X-Content-Type-Options": "nosniff",
			} {
				if got := response.Header().Get(name); !strings.Contains(got, want) {
					t.Errorf("%s is %q, want it to contain %q", name, got, want)
				}
			}
		})
	}
}

func TestAppServesNothingElse(t *testing.T) {
	for _, target := range []string{
		"/shop/other",
		"/shop/assets/",
		"/shop/assets/fonts",
		"/shop/assets/missing.js",
		"/shop/assets/../../admin/index.html",
	} {
		t.Run(target, func(t *testing.T) {
			response := send(t, builtApp(), http.MethodGet, target)
			if response.Code != http.StatusNotFound {
				t.Errorf("got %d, want 404", response.Code)
			}
			if got := response.Header().Get("Cache-Control"); strings.Contains(got, "max-age") {
				t.Errorf("Cache-Control is %q, want nothing kept", got)
			}
		})
	}
}

func TestAppIsReadOnly(t *testing.T) {
	if response := send(t, builtApp(), http.MethodHead, "/shop"); response.Code != http.StatusOK {
		t.Errorf("HEAD got %d, want 200", response.Code)
	}
	response := send(t, builtApp(), http.MethodPost, "/shop")
	if allow := response.Header().Get("Allow"); response.Code != http.StatusMethodNotAllowed || allow != "GET, HEAD" {
		t.Errorf("POST got %d allowing %q, want 405 allowing GET and HEAD", response.Code, allow)
	}
}

func TestAppWithoutItsBundleSaysHowToBuildIt(t *testing.T) {
	response := send(t, App{name: "shop", files: fstest.MapFS{}}, http.MethodGet, "/shop")
	if response.Code != http.StatusServiceUnavailable || !strings.Contains(response.Body.String(), "make build") {
		t.Errorf("got %d %q, want 503 naming `make build`", response.Code, response.Body)
	}
}

func TestEachAppServesAllThatItsPageLinksTo(t *testing.T) {
	for _, app := range []App{Playground(), Admin(), Storefront()} {
		page := send(t, app, http.MethodGet, app.base+"/").Body.String()
		links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(page, -1)
		if len(links) == 0 {
			t.Fatalf("the page links to nothing: %s", page)
		}
		for _, link := range links {
			switch target := link[1]; {
			case strings.HasPrefix(target, "data:"):
			case !strings.HasPrefix(target, app.base+"/assets/"):
				t.Errorf("%s is outside the bundle, so the page would not work offline", target)
			case send(t, app, http.MethodGet, target).Code != http.StatusOK:
				t.Errorf("%s is not served", target)
			}
		}
	}
}
