package importer

import (
	"cmp"
	"maps"
	"slices"

	"souk/internal/catalog"
	"souk/internal/fault"
	"souk/internal/inventory"
	"souk/internal/locale"
	"souk/internal/money"
	"souk/internal/shopfile"
)

// incoming is a file's product in the catalog's terms, clean.
type incoming struct {
	*shopfile.Product
	details  catalog.Details
	variants []catalog.VariantDetails
}

// addProduct adds the product to the batch, or else all that is wrong with it.
func (im *Importer) addProduct(b *batch, p *shopfile.Product) {
	in := &incoming{Product: p, details: im.detailsOf(p)}
	refusals := []error{in.details.Clean(), catalog.CheckPath(p.Category), catalog.CheckVariantCount(len(p.Variants))}
	for i, v := range p.Variants {
		details := catalog.VariantDetails{
			SKU:             &v.SKU,
			Options:         attributesOf(v.Options),
			Prices:          v.Prices,
			CompareAtPrices: v.CompareAtPrices,
			WeightGrams:     v.WeightGrams,
			NoShipping:      v.NoShipping,
			TaxClass:        &v.TaxClass,
			PurchaseLimit:   v.PurchaseLimit,
			IssuesTickets:   v.IssuesTickets,
		}
		err := cmp.Or(
			details.Clean(),
			fault.At(im.checkCurrencies(v.Prices), "prices"),
			fault.At(im.checkCurrencies(v.CompareAtPrices), "compareAtPrices"),
		)
		if v.OnHand != nil {
			err = cmp.Or(err, fault.At(inventory.CheckOnHand(*v.OnHand), "onHand"))
		}
		in.variants, refusals = append(in.variants, details), append(refusals, fault.At(err, "variants", i))
	}

	refusals = slices.DeleteFunc(refusals, func(err error) bool { return err == nil })
	for _, refusal := range refusals {
		b.problems = append(b.problems, problem(p.Problem, refusal))
	}
	if len(refusals) == 0 {
		b.products = append(b.products, in)
		b.rows += len(p.Variants)
		b.bytes += in.size()
	}
}

func (in *incoming) size() int {
	const perItem = 100
	size := len(in.DescriptionHTML) + perItem*(len(in.Attributes)+len(in.Images))
	for _, t := range in.Translations {
		size += len(t.DescriptionHTML)
	}
	return size
}

func (im *Importer) detailsOf(p *shopfile.Product) catalog.Details {
	d := catalog.Details{
		Slug:            p.Slug,
		Name:            p.Name,
		DescriptionHTML: p.DescriptionHTML,
		Brand:           &p.Brand,
		Status:          catalog.Status(cmp.Or(p.Status, string(catalog.Draft))),
		Tags:            p.Tags,
		Attributes:      attributesOf(p.Attributes),
	}
	if d.Slug == "" {
		d.Slug = catalog.SlugOf(p.Name)
	}
	if !p.Has.Any(shopfile.HasName) {
		d.Name = d.Slug // never stored: such a file can only change products
	}
	for _, image := range p.Images {
		d.Images = append(d.Images, catalog.Image{URL: im.Shop.StoredURL(image.URL), Alt: &image.Alt})
	}
	for _, t := range p.Translations {
		d.Translations = append(d.Translations, catalog.Translation{Locale: locale.Tag(t.Locale), Name: t.Name, DescriptionHTML: t.DescriptionHTML})
	}
	return d
}

func attributesOf(pairs []shopfile.Pair) []catalog.Attribute {
	attributes := make([]catalog.Attribute, len(pairs))
	for i, pair := range pairs {
		attributes[i] = catalog.Attribute(pair)
	}
	return attributes
}

func (im *Importer) checkCurrencies(prices map[money.Currency]int64) (err error) {
	for currency := range prices {
		err = cmp.Or(err, im.Shop.Currencies.Check(currency))
	}
	return err
}

// take copies a field if the file speaks of it.
func take[T any](has, field shopfile.Fields, target *T, value T) {
	if has.Any(field) {
		*target = value
	}
}

// over returns stored details with what the file says laid over them, the category aside.
func (in *incoming) over(d catalog.Details) catalog.Details {
	take(in.Has, shopfile.HasName, &d.Name, in.details.Name)
	take(in.Has, shopfile.HasDescription, &d.DescriptionHTML, in.details.DescriptionHTML)
	take(in.Has, shopfile.HasDescription, &d.Description, in.details.Description)
	take(in.Has, shopfile.HasBrand, &d.Brand, in.details.Brand)
	take(in.Has, shopfile.HasStatus, &d.Status, in.details.Status)
	take(in.Has, shopfile.HasTags, &d.Tags, in.details.Tags)
	take(in.Has, shopfile.HasAttributes, &d.Attributes, in.details.Attributes)
	take(in.Has, shopfile.HasImages, &d.Images, in.details.Images)
	take(in.Has, shopfile.HasTranslations, &d.Translations, in.details.Translations)
	return d
}

// variantOver is over for the file's variant i.
func (in *incoming) variantOver(i int, d catalog.VariantDetails) catalog.VariantDetails {
	v, scope := in.variants[i], in.ScopeOf(i)
	take(scope.Has, shopfile.HasSKU, &d.SKU, v.SKU)
	take(scope.Has, shopfile.HasOptions, &d.Options, v.Options)
	take(scope.Has, shopfile.HasWeight, &d.WeightGrams, v.WeightGrams)
	take(scope.Has, shopfile.HasShipping, &d.NoShipping, v.NoShipping)
	take(scope.Has, shopfile.HasTaxClass, &d.TaxClass, v.TaxClass)
	take(scope.Has, shopfile.HasPurchaseLimit, &d.PurchaseLimit, v.PurchaseLimit)
	take(scope.Has, shopfile.HasTickets, &d.IssuesTickets, v.IssuesTickets)
	d.Prices = pricesOver(d.Prices, v.Prices, scope.Currencies)
	d.CompareAtPrices = pricesOver(d.CompareAtPrices, v.CompareAtPrices, scope.CompareAtCurrencies)
	return d
}

func pricesOver(stored, given catalog.Prices, stated []money.Currency) catalog.Prices {
	prices := catalog.Prices{}
	maps.Copy(prices, stored)
	for _, currency := range stated {
		delete(prices, currency)
	}
	maps.Copy(prices, given)
	return prices
}
