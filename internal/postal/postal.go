// Package postal checks where people are reached: street addresses and e-mail addresses.
package postal

import (
	"cmp"
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"souk/internal/fault"
)

const (
	maxLine  = 200
	maxEmail = 254
)

// Country is an ISO 3166-1 alpha-2 code in upper case.
type Country string

// ParseCountry accepts an ISO 3166-1 alpha-2 code in either letter case.
func ParseCountry(code string) (Country, error) {
	region, err := language.ParseRegion(code)
	// Canonicalize exposes aliases such as UK, which carriers do not accept for GB.
	if err != nil || len(code) != 2 || !region.IsCountry() || region.Canonicalize() != region {
		return "", fault.New(fault.Invalid, "%.20q is not an ISO 3166-1 alpha-2 country code", code)
	}
	return Country(region.String()), nil
}

// Address is stored as JSON in carts and orders, so its tags are a storage format.
type Address struct {
	Name       string  `json:"name"`
	Line1      string  `json:"line1"`
	Line2      *string `json:"line2,omitempty"`
	City       string  `json:"city"`
	Region     *string `json:"region,omitempty"`
	PostalCode *string `json:"postalCode,omitempty"`
	Country    Country `json:"country"`
	Phone      *string `json:"phone,omitempty"`
}

// Clean trims the address in place and refuses blank or overlong parts.
func (a *Address) Clean() error {
	return cmp.Or(
		fault.Required("name", &a.Name, maxLine),
		fault.Required("line1", &a.Line1, maxLine),
		fault.Optional("line2", &a.Line2, maxLine),
		fault.Required("city", &a.City, maxLine),
		fault.Optional("region", &a.Region, maxLine),
		fault.Optional("postalCode", &a.PostalCode, maxLine),
		fault.Optional("phone", &a.Phone, maxLine),
	)
}

// CleanEmail trims *email in place and refuses anything but one bare address.
func CleanEmail(email *string) error {
	if err := fault.Required("email", email, maxEmail); err != nil {
		return err
	}
	if parsed, err := mail.ParseAddress(*email); err != nil || parsed.Address != *email {
		return fault.New(fault.Invalid, "%q is not an e-mail address", *email).At("email")
	}
	return nil
}

// EmailKey is the form in which addresses are compared. It does not depend on the database's locale.
func EmailKey(email string) string {
	return strings.Map(lower, strings.TrimSpace(email))
}

// lower leaves alone a letter such as the Kelvin sign, which would turn into another person's k.
func lower(r rune) rune {
	if small := unicode.ToLower(r); unicode.ToUpper(small) == r {
		return small
	}
	return r
}

// RegionKey is the form in which regions are compared. It is empty for nil.
func RegionKey(region *string) string {
	if region == nil {
		return ""
	}
	return strings.ToUpper(strings.TrimSpace(*region))
}
