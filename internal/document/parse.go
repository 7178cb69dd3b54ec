// Package document judges GraphQL documents without running them: their shape, cost, access and identity.
package document

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"souk/internal/fault"
)

const (
	maxTokens    = 15_000
	maxAliases   = 250
	maxVariables = 250
	// maxValidationSteps allows, for example, one field name in some 600 places.
	maxValidationSteps = 200_000
)

// Parse also refuses a document that would be slow to validate. Validation compares each pair of
// fields that share a name, so 70 kB of one field would take many seconds.
func Parse(text string) (*ast.QueryDocument, error) {
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxTokens)
	if err != nil {
		syntax := gqlerror.WrapIfUnwrapped(err)
		errcode.Set(syntax, errcode.ParseFailed)
		return nil, syntax
	}

	s, variables := shape{seen: map[string]int{}}, 0
	for _, operation := range document.Operations {
		s.add(operation.SelectionSet, 1)
		variables = max(variables, len(operation.VariableDefinitions))
	}
	for _, fragment := range document.Fragments {
		s.add(fragment.SelectionSet, 1)
	}
	// Each definition may also walk all the fragments again.
	walks := (len(document.Operations) + len(document.Fragments)) * s.selections
	switch {
	case s.aliases > maxAliases:
		return nil, fault.New(fault.BadInput, "the document has %d aliases; the limit is %d", s.aliases, maxAliases)
	case variables > maxVariables:
		return nil, fault.New(fault.BadInput, "the operation has %d variables; the limit is %d", variables, maxVariables)
	case max(s.pairs, walks) > maxValidationSteps:
		return nil, fault.New(fault.BadInput, "the document repeats fields or fragments too often to be validated quickly")
	}
	return document, nil
}

type shape struct {
	seen       map[string]int
	pairs      int
	selections int
	aliases    int
}

// add counts a set whose pairs are compared the given number of times: once more for each inline fragment around it.
func (s *shape) add(set ast.SelectionSet, times int) {
	for _, selection := range set {
		s.selections++
		name := "..." // any two spreads are compared
		switch selection := selection.(type) {
		case *ast.Field:
			if name = selection.Alias; name != selection.Name {
				s.aliases++
			}
			s.add(selection.SelectionSet, times)
		case *ast.InlineFragment:
			s.add(selection.SelectionSet, times+1)
		}
		s.pairs += s.seen[name] * times
		s.seen[name]++
	}
}

// Fingerprint is the same for texts that differ only as clients make them differ: in layout, in the
// order of fragments, and in `__typename`.
type Fingerprint [sha256.Size]byte

// FingerprintOf fails as Parse does.
func FingerprintOf(text string) (Fingerprint, error) {
	document, err := Parse(text)
	if err != nil {
		return Fingerprint{}, err
	}
	for _, operation := range document.Operations {
		dropTypenames(&operation.SelectionSet)
	}
	for _, fragment := range document.Fragments {
		dropTypenames(&fragment.SelectionSet)
	}
	slices.SortFunc(document.Fragments, func(a, b *ast.FragmentDefinition) int { return strings.Compare(a.Name, b.Name) })
	hash := sha256.New()
	formatter.NewFormatter(hash, formatter.WithIndent("")).FormatQueryDocument(document)
	return Fingerprint(hash.Sum(nil)), nil
}

func dropTypenames(set *ast.SelectionSet) {
	*set = slices.DeleteFunc(*set, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			dropTypenames(&s.SelectionSet)
			return s.Name == "__typename" && s.Alias == s.Name
		case *ast.InlineFragment:
			dropTypenames(&s.SelectionSet)
		}
		return false
	})
}
