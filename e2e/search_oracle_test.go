package e2e

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// The oracle answers a search by looking at every variant of every product.

type oracleProduct struct {
	name     string
	active   bool
	facets   []string // "key=value", which hold on every variant
	variants []oracleVariant
}

type oracleVariant struct {
	facets []string
	prices map[string]int // whole units
	onHand *int
}

type oracleSearch struct {
	word     string
	facets   map[string][]string
	currency string
	min, max *int
	inStock  *bool
	sort     string
}

// passing returns the product's variants that meet every condition.
func (s oracleSearch) passing(p oracleProduct) []oracleVariant {
	if !p.active || (s.word != "" && !slices.Contains(strings.Fields(p.name), s.word)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.variants), func(v oracleVariant) bool {
		has := slices.Concat(p.facets, v.facets)
		for key, values := range s.facets {
			if !slices.ContainsFunc(values, func(value string) bool { return slices.Contains(has, key+"="+value) }) {
				return true
			}
		}
		price, priced := v.prices[s.currency]
		return (s.min != nil && (!priced || price < *s.min)) ||
			(s.max != nil && (!priced || price > *s.max)) ||
			(s.inStock != nil && *s.inStock != (v.onHand == nil || *v.onHand > 0))
	})
}

// hits takes the products oldest first.
func (s oracleSearch) hits(products []oracleProduct) []string {
	direction := map[string]int{"PRICE_ASC": 1, "PRICE_DESC": -1}[s.sort]
	names, keys := []string{}, map[string]int{}
	for _, p := range slices.Backward(products) {
		if len(s.passing(p)) == 0 {
			continue
		}
		names = append(names, p.name)
		if prices := s.prices(p); len(prices) > 0 {
			keys[p.name] = direction * slices.Min(prices)
		} else if direction != 0 {
			keys[p.name] = math.MaxInt
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return names
}

func (s oracleSearch) prices(p oracleProduct) (prices []int) {
	for _, v := range s.passing(p) {
		if price, ok := v.prices[s.currency]; ok {
			prices = append(prices, price)
		}
	}
	return prices
}

// counts gives each value the number of hits that selecting it alone in its facet would give.
func (s oracleSearch) counts(products []oracleProduct, all map[string][]string) map[string]int {
	counts := map[string]int{}
	for key, values := range all {
		for _, value := range values {
			alone := s
			alone.facets = maps.Clone(s.facets)
			alone.facets[key] = []string{value}
			if n := len(alone.hits(products)); n > 0 || slices.Contains(s.facets[key], value) {
				counts[key+"="+value] = n
			}
		}
	}
	return counts
}

// buckets maps each lower edge to its count.
func (s oracleSearch) buckets(products []oracleProduct) map[int]int {
	edges := []int{0, 1, 2, 5, 10, 20, 50, 100, 200}
	counts := map[int]int{}
	for i, from := range edges[:len(edges)-1] {
		s.min, s.max = &from, new(edges[i+1]-1)
		if n := len(s.hits(products)); n > 0 {
			counts[from] = n
		}
	}
	return counts
}
