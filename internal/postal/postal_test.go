package postal

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCountries(t *testing.T) {
	for code, want := range map[string]Country{"PL": "PL", "gb": "GB", "VN": "VN", "UK": "", "EU": "", "ZZ": "", "POL": "", "": ""} {
		got, err := ParseCountry(code)
		assert.Equal(t, want, got, code)
		assert.Equal(t, want == "", err != nil, code)
	}
}

func TestAnEmailIsOneBareAddress(t *testing.T) {
	for email, valid := range map[string]bool{
		" a+b@example.com ":            true,
		"żubr@example.com":             true,
		"example.com":                  false,
		"A <a@example.com>":            false,
		"a@example.com, b@example.com": false,
	} {
		assert.Equal(t, valid, CleanEmail(&email) == nil, email)
	}
}

func TestLookAlikeAddressesStayApart(t *testing.T) {
	assert.Equal(t, "żubr.kim@example.com", EmailKey(" ŻUBR.Kim@Example.com"))
	assert.NotEqual(t, "kim@example.com", EmailKey("\u212aim@example.com"))
	assert.NotEqual(t, "kim@example.com", EmailKey("k\u0130m@example.com"))
}
