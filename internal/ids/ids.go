// Package ids converts between database keys and the opaque ids of the API.
//
// Text that is not an id of the expected kind parses to the zero key, which no row has.
package ids

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// Kind is the prefix that tells what an id names.
type Kind string

// The kinds of id.
const (
	Category Kind = "cat"
	Product  Kind = "prod"
	Variant  Kind = "var"
	User     Kind = "usr"
	Order    Kind = "ord"
)

const base = 36

// KindOf returns the kind that id claims to be.
func KindOf(id string) Kind {
	kind, _, _ := strings.Cut(id, "_")
	return Kind(kind)
}

// Format returns the id of the row with this key.
func (k Kind) Format(key int64) string {
	return string(k) + "_" + strconv.FormatInt(key, base)
}

// Parse is the inverse of Format.
func (k Kind) Parse(id string) int64 {
	key, err := strconv.ParseInt(strings.TrimPrefix(id, string(k)+"_"), base, 64)
	if err != nil || key < 0 || k.Format(key) != id {
		return 0
	}
	return key
}

// VariantKey carries the product's key too, so that a variant is found through its cached product.
type VariantKey struct {
	Product int64 `json:"product"`
	Variant int64 `json:"variant"`
}

func (v VariantKey) String() string {
	return Variant.Format(v.Variant) + "." + strconv.FormatInt(v.Product, base)
}

// ParseVariant is the inverse of VariantKey.String.
func ParseVariant(id string) VariantKey {
	variant, product, _ := strings.Cut(id, ".")
	key := VariantKey{Variant: Variant.Parse(variant), Product: Product.Parse(string(Product) + "_" + product)}
	if key.Variant == 0 || key.Product == 0 {
		return VariantKey{}
	}
	return key
}

// FormatOrder returns the id of the order with this key.
func FormatOrder(key uuid.UUID) string {
	return string(Order) + "_" + hex.EncodeToString(key[:])
}

// ParseOrder is the inverse of FormatOrder.
func ParseOrder(id string) uuid.UUID {
	key, err := uuid.Parse(strings.TrimPrefix(id, string(Order)+"_"))
	if err != nil || FormatOrder(key) != id {
		return uuid.Nil
	}
	return key
}
