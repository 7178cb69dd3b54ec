package importer

import (
	"slices"
	"strings"

	"souk/internal/catalog"
)

// matchVariants returns the stored variant that each of the file's stands for, or nil for a new one.
// SKUs may be missing or repeated and options may be reworded, so the surest likeness is tried first.
func matchVariants(given []catalog.VariantDetails, stored []*catalog.Variant) []*catalog.Variant {
	matches, taken := make([]*catalog.Variant, len(given)), map[*catalog.Variant]bool{}
	for _, keyOf := range []func(catalog.VariantDetails) string{bothKeys, optionsKey, skuKey} {
		free := map[string][]*catalog.Variant{}
		for _, v := range stored {
			if key := keyOf(v.VariantDetails); key != "" && !taken[v] {
				free[key] = append(free[key], v)
			}
		}
		for i, v := range given {
			if key := keyOf(v); matches[i] == nil && len(free[key]) > 0 {
				matches[i], free[key] = free[key][0], free[key][1:]
				taken[matches[i]] = true
			}
		}
	}
	// A product with no choice to make has the one variant, whatever its SKU has become.
	if len(given) == 1 && len(stored) == 1 && len(given[0].Options) == 0 {
		matches[0] = stored[0]
	}
	return matches
}

func bothKeys(v catalog.VariantDetails) string { return skuKey(v) + "\x00" + optionsKey(v) }

func skuKey(v catalog.VariantDetails) string {
	if v.SKU == nil {
		return ""
	}
	return *v.SKU
}

func optionsKey(v catalog.VariantDetails) string {
	options := make([]string, len(v.Options))
	for i, option := range v.Options {
		options[i] = strings.ToLower(option.Name + "\x00" + option.Value)
	}
	slices.Sort(options)
	return strings.Join(options, "\x00")
}
