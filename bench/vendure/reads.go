package vendure

import (
	"fmt"
	"maps"
	"slices"

	"souk/bench/check"
	"souk/bench/load"
)

const (
	pageSize     = 24
	listingPages = 40
)

// ProductPage reads any product by its slug.
func (s *Servers) ProductPage() load.Work {
	var pages []*load.Page
	for _, p := range s.products {
		request := s.ops["product"].Request("", `{"slug":"`+p.Slug+`"}`)
		pages = append(pages, &load.Page{Request: request, Check: p.checkPage})
	}
	return load.Browse(pages, s.addresses...)
}

// Listing reads one of the first pages.
func (s *Servers) Listing() load.Work {
	all := newGroup(s.products)
	var pages []*load.Page
	for number := range listingPages {
		request := s.ops["listing"].Request("", fmt.Sprintf(`{"skip":%d}`, number*pageSize))
		pages = append(pages, &load.Page{Request: request, Check: all.checkListing})
	}
	return load.Browse(pages, s.addresses...)
}

// CategoryPage reads the first page of any collection, with its facet counts.
func (s *Servers) CategoryPage() load.Work { return s.search("collection", (*product).category) }

// TermSearch looks for any of the nouns with which the products' names end.
func (s *Servers) TermSearch() load.Work {
	return s.search("term", func(p *product) string { return p.Term })
}

func (s *Servers) search(variable string, keyOf func(*product) string) load.Work {
	members := map[string][]*product{}
	for _, p := range s.products {
		members[keyOf(p)] = append(members[keyOf(p)], p)
	}
	var pages []*load.Page
	for key, products := range members {
		request := s.ops["search"].Request("", fmt.Sprintf(`{%q:%q}`, variable, key))
		pages = append(pages, &load.Page{Request: request, Check: newGroup(products).checkSearch})
	}
	return load.Browse(pages, s.addresses...)
}

// group is the products that a listing or a search must find.
type group struct {
	bySlug map[string]*product
	facets map[string]int
}

func newGroup(products []*product) group {
	g := group{bySlug: map[string]*product{}, facets: map[string]int{}}
	for _, p := range products {
		g.bySlug[p.Slug] = p
		for _, code := range p.Facets {
			g.facets[code]++
		}
	}
	return g
}

func (g group) checkItems(got check.Value, checkItem func(*product, check.Value)) {
	got.IsInt("totalItems", len(g.bySlug))
	for _, item := range got.List("items", min(pageSize, len(g.bySlug))) {
		p := g.bySlug[item.Text("slug")]
		item.That(p != nil, "a product that matches")
		if p != nil {
			checkItem(p, item)
		}
	}
}

func (g group) checkListing(body []byte) error {
	got := check.Reply(body, "products")
	g.checkItems(got, (*product).checkCard)
	return got.Err()
}

func (g group) checkSearch(body []byte) error {
	got := check.Reply(body, "search")
	g.checkItems(got, func(p *product, item check.Value) { item.Is("productName", p.Name) })
	counts := map[string]int{}
	for _, value := range got.Items("facetValues") {
		counts[value.Text("facetValue.code")] = value.Int("count")
	}
	got.Get("facetValues").That(maps.Equal(counts, g.facets), "the catalog's counts")
	return got.Err()
}

func (p *product) checkPage(body []byte) error {
	got := check.Reply(body, "product")
	p.checkCard(got)
	got.Is("description", p.Description)
	got.List("assets", 2)
	got.Is("collections.0.slug", p.category())
	for _, value := range got.List("facetValues", len(p.Facets)) {
		value.That(slices.Contains(p.Facets, value.Text("code")), "one of the product's facet values")
	}
	for _, variant := range got.Items("variants") {
		variant.Is("stockLevel", "IN_STOCK")
	}
	return got.Err()
}

func (p *product) checkCard(got check.Value) {
	got.Is("slug", p.Slug)
	got.Is("name", p.Name)
	got.Text("featuredAsset.preview")
	for _, item := range got.List("variants", len(p.Variants)) {
		v := variant{ID: item.Text("id"), SKU: item.Text("sku"), Price: item.Int("price")}
		item.That(slices.Contains(p.Variants, v), "one of the product's variants")
		item.IsInt("priceWithTax", v.gross())
	}
}
