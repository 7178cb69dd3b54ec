package shopfile

import (
	"cmp"
	"strings"
	"time"
)

func (w *woo) addVariants(p *Product, main row, variations []row) {
	switch kind, _ := w.kindOf(main); kind {
	case "simple":
		p.Variants = []Variant{w.variant(main)}
	case "external":
		p.Variants, p.Status = []Variant{w.variant(main)}, draft
		w.warn(main, w.kind, "an external product is sold on another site, so it is read as a draft")
	case "grouped":
		p.Status = draft
		w.warn(main, w.kind, "a grouped product only lists others, so it is read as a draft with no variants")
	case "variable":
		if len(variations) == 0 && !w.refused {
			w.fail(main, w.kind, "no variation in the file has this variable product as its only parent")
		}
		w.addVariations(p, main, variations)
	default:
		w.fail(main, w.kind, "%.40q is not simple, variable, variation, grouped or external", kind)
	}
}

func (w *woo) addVariations(p *Product, main row, variations []row) {
	weight, _ := w.grams(main, w.weight, w.weightUnit)
	var uncounted []int
	for i, r := range variations {
		v := w.variant(r)
		v.Options = w.optionsOf(p, main, r)
		if !filled(r.raw(w.weight)) {
			v.WeightGrams = weight
		}
		if v.TaxClass == "parent" {
			v.TaxClass = main.text(w.taxClass)
		}
		if v.OnHand == nil {
			uncounted = append(uncounted, i)
		}
		if on, known := truths[strings.ToLower(r.code(w.published))]; known && !on && p.Status == active {
			v.Prices, v.CompareAtPrices = nil, nil
			w.warn(r, w.published, "the variation is disabled, so it is read with no price and cannot be bought")
		}
		w.addImages(p, r)
		p.Variants = append(p.Variants, v)
	}

	// Variants cannot draw on one stock, and giving each all of it would sell units twice.
	if shared, ok := w.stock(main, w.quantity); ok && len(uncounted) > 0 {
		for n, i := range uncounted {
			p.Variants[i].OnHand = new((shared + len(uncounted) - 1 - n) / len(uncounted))
		}
		w.warn(main, w.quantity, "the stock of %d is divided among the %d variations that share it", shared, len(uncounted))
	}
}

func (w *woo) optionsOf(p *Product, main, r row) []Pair {
	var options []Pair
	for _, c := range w.attributes {
		name := plainTerm(cmp.Or(r.text(c.name), main.text(c.name)))
		value := unescape(plainTerm(r.text(c.value)), ",")
		if value != "" {
			p.origin.note(item{"options", len(p.Variants), len(options), r.line, c.name.header, c.value.header})
			options = append(options, Pair{name, value})
		} else if filled(r.raw(c.name)) {
			w.warnOnce(r, c.value, "a variation for any value of an attribute is read without that option")
		}
	}
	return options
}

func (w *woo) variant(r row) Variant {
	v := Variant{Line: r.line, SKU: w.sku(r, w.skuColumn), OnHand: w.onHand(r), TaxClass: r.text(w.taxClass)}
	_, v.NoShipping = w.kindOf(r)
	v.WeightGrams, _ = w.grams(r, w.weight, w.weightUnit)
	if status := strings.ToLower(r.code(w.taxStatus)); status == "none" || status == "shipping" {
		w.warnOnce(r, w.taxStatus, "untaxed goods are read in their tax class; give them a class with no rate")
	}

	regular, priced := w.price(r, w.regular, w.Currency)
	sale, reduced := w.price(r, w.sale, w.Currency)
	switch {
	case !priced:
		if w.regular.exists() && !filled(r.raw(w.regular)) {
			w.warn(r, w.regular, noPrice)
		}
	case reduced && sale < regular && w.saleRuns(r):
		setPrice(&v.Prices, w.Currency, sale)
		setPrice(&v.CompareAtPrices, w.Currency, regular)
	default:
		setPrice(&v.Prices, w.Currency, regular)
	}
	return v
}

func (w *woo) saleRuns(r row) bool {
	if w.SalesAt.IsZero() {
		w.warnOnce(r, w.sale, "regular prices are read and sale prices are not; the sale prices option reads them")
		return false
	}
	starts, _ := w.date(r, w.saleStarts)
	ends, limited := w.date(r, w.saleEnds)
	if limited && !strings.Contains(r.code(w.saleEnds), ":") {
		ends = ends.Add(24*time.Hour - time.Second)
	}
	return !w.SalesAt.Before(starts) && (!limited || !w.SalesAt.After(ends))
}

func (w *woo) onHand(r row) *int {
	if !strings.EqualFold(r.code(w.quantity), "parent") {
		if count, ok := w.stock(r, w.quantity); ok {
			return &count
		}
	}
	if strings.EqualFold(r.code(w.inStock), "backorder") || w.truth(r, w.inStock, true) {
		return nil
	}
	return new(0)
}
