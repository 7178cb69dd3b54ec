package httpapi

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"souk/internal/fault"
)

// maxValidationSteps allows, for example, one field name in some 600 places.
const maxValidationSteps = 200_000

// shapeGuard refuses a document that would be slow to validate. Validation compares each pair of
// fields that share a name, so 70 kB of one field would take many seconds.
type shapeGuard struct {
	valid graphql.Cache[*ast.QueryDocument]
}

func (shapeGuard) ExtensionName() string                   { return "ShapeGuard" }
func (shapeGuard) Validate(graphql.ExecutableSchema) error { return nil }

func (g shapeGuard) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if _, ok := g.valid.Get(ctx, params.Query); ok {
		return nil
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: params.Query}, maxTokens)
	if err != nil {
		syntax := gqlerror.WrapIfUnwrapped(err)
		errcode.Set(syntax, errcode.ParseFailed)
		return syntax
	}

	s := shape{seen: map[string]int{}}
	for _, operation := range document.Operations {
		s.add(operation.SelectionSet, 1)
	}
	for _, fragment := range document.Fragments {
		s.add(fragment.SelectionSet, 1)
	}
	// Each definition may also walk all the fragments again.
	walks := (len(document.Operations) + len(document.Fragments)) * s.selections
	if max(s.pairs, walks) > maxValidationSteps {
		return coded(fault.BadInput, "the document repeats fields or fragments too often to be validated quickly")
	}
	return nil
}

type shape struct {
	seen       map[string]int
	pairs      int
	selections int
}

// add counts a set whose pairs are compared the given number of times: once more for each inline fragment around it.
func (s *shape) add(set ast.SelectionSet, times int) {
	for _, selection := range set {
		s.selections++
		name := "..." // any two spreads are compared
		switch selection := selection.(type) {
		case *ast.Field:
			name = selection.Alias
			s.add(selection.SelectionSet, times)
		case *ast.InlineFragment:
			s.add(selection.SelectionSet, times+1)
		}
		s.pairs += s.seen[name] * times
		s.seen[name]++
	}
}

// checkEnums refuses an enum variable in the wrong letter case, which gqlparser lets through as it is.
func checkEnums(schema *ast.Schema, definition *ast.Definition, value any) *gqlerror.Error {
	switch value := value.(type) {
	case string:
		if definition.Kind == ast.Enum && definition.EnumValues.ForName(value) == nil {
			return coded(fault.BadInput, "%q is not a value of %s; letter case matters", value, definition.Name)
		}
	case []string:
		for _, item := range value {
			if err := checkEnums(schema, definition, item); err != nil {
				return err
			}
		}
	case []any:
		for _, item := range value {
			if err := checkEnums(schema, definition, item); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, field := range definition.Fields {
			if err := checkEnums(schema, schema.Types[field.Type.Name()], value[field.Name]); err != nil {
				return err
			}
		}
	}
	return nil
}
