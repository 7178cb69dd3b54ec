package vendure

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"souk/bench/load"
)

// product is an entry of the catalog.json that populate.js writes.
type product struct {
	Name, Slug, Term, Description string
	Facets                        []string // brand, color, category
	Variants                      []variant
}

func (p *product) category() string { return p.Facets[2] }

type variant struct {
	ID, SKU string
	Price   int
}

// gross adds the catalog's 20% tax. Prices are multiples of 5.
func (v variant) gross() int { return v.Price * 6 / 5 }

func readCatalog(dir string) ([]*product, error) {
	content, err := os.ReadFile(filepath.Join(dir, "catalog.json"))
	if err != nil {
		return nil, err
	}
	var catalog struct{ Products []*product }
	err = json.Unmarshal(content, &catalog)
	return catalog.Products, err
}

func readOperations(dir string) (map[string]load.Operation, error) {
	ops := map[string]load.Operation{}
	for _, name := range strings.Fields("product listing search add customer address shipping transition pay") {
		document, err := os.ReadFile(filepath.Join(dir, "ops", name+".graphql"))
		if err != nil {
			return nil, err
		}
		ops[name] = load.NewOperation("/shop-api", string(document))
	}
	return ops, nil
}

func (s *Servers) randomVariant() variant {
	p := s.products[rand.IntN(len(s.products))]
	return p.Variants[rand.IntN(len(p.Variants))]
}
