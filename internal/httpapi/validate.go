package httpapi

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"souk/internal/fault"
)

func validationRules() *rules.Rules {
	return rules.NewDefaultRules()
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
