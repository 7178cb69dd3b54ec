package shop

import (
	"maps"
	"slices"
	"strings"

	"souk/bench/check"
	"souk/bench/load"
)

// CategoryPage reads the first page of any leaf category, with its facet counts.
func (s *Server) CategoryPage() (load.Work, error) {
	var pages []*load.Page
	for slug, members := range s.catalog.groups(func(p *product) string { return p.Category }) {
		variables := `{"filter":{"facets":[{"key":"category","values":["` + slug + `"]}]}}`
		pages = append(pages, &load.Page{
			Request: searchOp.Request("", variables),
			Check:   members.checkCategory,
		})
	}
	return load.Browse(pages, s.address), nil
}

// TermSearch looks for any of the nouns with which the products' names end.
func (s *Server) TermSearch() (load.Work, error) {
	noun := func(p *product) string { return strings.ToLower(p.Name[strings.LastIndex(p.Name, " ")+1:]) }
	var pages []*load.Page
	for term, named := range s.catalog.groups(noun) {
		pages = append(pages, &load.Page{
			Request: searchOp.Request("", `{"term":"`+term+`"}`),
			Check:   named.checkTerm,
		})
	}
	return load.Browse(pages, s.address), nil
}

// Suggest types from one to five letters of any word of the products' names.
func (s *Server) Suggest() (load.Work, error) {
	const mostLetters, shown = 5, 8
	pages := map[string]*load.Page{}
	for _, p := range s.catalog.products {
		for word := range strings.FieldsSeq(strings.ToLower(p.Name)) {
			for letters := 1; letters <= min(len(word), mostLetters); letters++ {
				prefix := word[:letters]
				if pages[prefix] != nil {
					continue
				}
				pages[prefix] = &load.Page{Request: suggestOp.Request("", `{"prefix":"`+prefix+`"}`), Check: func(body []byte) error {
					got := check.Reply(body, "@this")
					suggestions := got.Items("suggestions")
					got.That(len(suggestions) > 0 && len(suggestions) <= shown, "some suggestions")
					for _, suggestion := range suggestions {
						text := strings.ToLower(" " + suggestion.Text("text") + " " + suggestion.Text("product.brand"))
						suggestion.That(strings.Contains(text, " "+prefix), "a word that starts so")
					}
					return got.Err()
				}}
			}
		}
	}
	return load.Browse(slices.Collect(maps.Values(pages)), s.address), nil
}

// group is the products that a search must find.
type group struct {
	bySlug map[string]*product
	facets map[attribute]int
}

func (c *catalog) groups(keyOf func(*product) string) map[string]group {
	groups := map[string]group{}
	for _, p := range c.products {
		key := keyOf(p)
		if _, ok := groups[key]; !ok {
			groups[key] = group{bySlug: map[string]*product{}, facets: map[attribute]int{}}
		}
		groups[key].bySlug[p.Slug] = p
		for _, facet := range p.facets() {
			groups[key].facets[facet]++
		}
	}
	return groups
}

func (g group) checkCategory(body []byte) error {
	got := check.Reply(body, "search")
	got.IsInt("totalCount", len(g.bySlug))
	g.checkHits(got)
	got.Get("facets").That(maps.Equal(facetCounts(got), g.facets), "the catalog's counts")
	return got.Err()
}

// checkTerm allows further hits after those that bear the name, because search forgives typing mistakes.
func (g group) checkTerm(body []byte) error {
	got := check.Reply(body, "search")
	got.That(got.Int("totalCount") >= len(g.bySlug), "every product of that name")
	g.checkHits(got)
	counts := facetCounts(got)
	for facet, least := range g.facets {
		got.Get("facets").That(counts[facet] >= least, "a count for every product of that name")
	}
	return got.Err()
}

func (g group) checkHits(got check.Value) {
	got.Is("degraded", "false")
	hits := got.List("nodes", min(pageSize, got.Int("totalCount")))
	for _, hit := range hits[:min(len(hits), len(g.bySlug))] {
		p := g.bySlug[hit.Text("slug")]
		hit.That(p != nil, "a product that matches")
		if p == nil {
			return
		}
		p.checkCard(hit)
		var prices []int
		for _, v := range p.Variants {
			prices = append(prices, v.Cents)
		}
		hit.Is("priceRange.min.amount", dollars(slices.Min(prices)))
		hit.Is("priceRange.max.amount", dollars(slices.Max(prices)))
	}
}

func facetCounts(got check.Value) map[attribute]int {
	counts := map[attribute]int{}
	for _, facet := range got.Items("facets") {
		key := facet.Text("key")
		if key == "category" {
			continue
		}
		for _, value := range facet.Items("values") {
			counts[attribute{key, value.Text("value")}] = value.Int("count")
		}
	}
	return counts
}
