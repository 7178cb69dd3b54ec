package resolvers

import (
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func TestEveryRootFieldDeclaresItsAccess(t *testing.T) {
	root := new(Root)
	assert.NoError(t, root.Validate(root.Schema()))

	undeclared := gqlparser.MustLoadSchema(&ast.Source{Input: `
		type Query { secrets: String } type Mutation { a: String } type Subscription { a: String }`})
	assert.ErrorContains(t, root.Validate(fixedSchema{schema: undeclared}), "Query.secrets")
}

type fixedSchema struct {
	graphql.ExecutableSchema
	schema *ast.Schema
}

func (f fixedSchema) Schema() *ast.Schema { return f.schema }

func TestEveryTypeAndFieldIsDescribed(t *testing.T) {
	for _, definition := range new(Root).Schema().Schema().Types {
		if definition.BuiltIn {
			continue
		}
		assert.NotEmpty(t, definition.Description, definition.Name)
		for _, field := range definition.Fields {
			if !strings.HasPrefix(field.Name, "__") {
				assert.NotEmpty(t, field.Description, "%s.%s", definition.Name, field.Name)
			}
		}
	}
}
