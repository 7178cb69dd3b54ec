package httpapi

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"souk/internal/fault"
	"souk/internal/page"
)

// assumedListSize stands in for the length of a list that has neither `first` nor a declared size.
const assumedListSize = 10

const (
	private   = 0
	inherited = math.MaxInt32 // no limit of its own
)

// limits refuses an operation that is too deep or too costly, before any of it runs.
type limits struct {
	schema   *ast.Schema
	maxDepth int
	maxCost  int
}

// measure describes a selection.
type measure struct {
	depth  int
	cost   int // roughly, the fields in its response
	maxAge int // seconds for which it may be shared
}

func (limits) ExtensionName() string                   { return "Limits" }
func (limits) Validate(graphql.ExecutableSchema) error { return nil }

func (l limits) MutateOperationContext(_ context.Context, op *graphql.OperationContext) *gqlerror.Error {
	for _, variable := range op.Operation.VariableDefinitions {
		if err := checkEnums(l.schema, variable.Definition, op.Variables[variable.Variable]); err != nil {
			return err
		}
	}
	w := walker{limits: l, variables: op.Variables}
	m := w.selections(op.Operation.SelectionSet, assumedListSize)
	switch {
	case w.err != nil:
		return w.err
	case op.Operation.Operation == ast.Subscription && len(graphql.CollectFields(op, op.Operation.SelectionSet, nil)) != 1:
		return coded(fault.BadInput, "a subscription selects exactly one field")
	case m.depth > l.maxDepth:
		return coded(fault.BadInput, "the query is %d fields deep; the limit is %d", m.depth, l.maxDepth)
	case m.cost > l.maxCost:
		return coded(fault.BadInput, "the query's cost is over the limit of %d; ask for fewer fields or smaller pages", l.maxCost)
	}
	if op.Operation.Operation == ast.Query && m.maxAge != inherited {
		op.Stats.SetExtension(l.ExtensionName(), m.maxAge)
	}
	return nil
}

// maxAgeOf returns the seconds for which the operation's response may be shared.
func maxAgeOf(op *graphql.OperationContext) int {
	maxAge, _ := op.Stats.GetExtension(limits{}.ExtensionName()).(int)
	return maxAge
}

type walker struct {
	limits
	variables map[string]any
	fragments map[fragmentUse]measure // so that nested spreads take linear time
	err       *gqlerror.Error
}

type fragmentUse struct {
	name     string
	pageSize int
}

// selections measures a set. pageSize is the `first` of the connection that it belongs to.
func (w *walker) selections(set ast.SelectionSet, pageSize int) measure {
	total := measure{maxAge: inherited}
	for _, selection := range set {
		var m measure
		switch s := selection.(type) {
		case *ast.Field:
			w.checkDirectives(s.Directives)
			m = w.field(s, pageSize)
		case *ast.InlineFragment:
			w.checkDirectives(s.Directives)
			m = w.selections(s.SelectionSet, pageSize)
		case *ast.FragmentSpread:
			w.checkDirectives(s.Directives)
			m = w.fragment(s, pageSize)
		}
		total.depth = max(total.depth, m.depth)
		total.maxAge = min(total.maxAge, m.maxAge)
		// Capping each sum keeps the products above it from overflowing.
		total.cost = min(total.cost+m.cost, w.maxCost+1)
	}
	return total
}

func (w *walker) fragment(spread *ast.FragmentSpread, pageSize int) measure {
	use := fragmentUse{spread.Name, pageSize}
	m, seen := w.fragments[use]
	if !seen {
		m = w.selections(spread.Definition.SelectionSet, pageSize)
		if w.fragments == nil {
			w.fragments = map[fragmentUse]measure{}
		}
		w.fragments[use] = m
	}
	return m
}

func (w *walker) field(f *ast.Field, parentPageSize int) measure {
	if f.Name == "__typename" {
		return measure{depth: 1, cost: 1, maxAge: inherited}
	}
	size := w.first(f)
	m := w.selections(f.SelectionSet, size)

	if f.Name == "nodes" || f.Name == "edges" {
		size = parentPageSize
	}
	if f.Definition.Type.Elem != nil {
		m.cost *= max(size, 1)
	}
	m.cost += fieldCost(f)
	m.depth++
	m.maxAge = min(m.maxAge, declaredMaxAge(f))
	if strings.HasPrefix(f.Name, "__") {
		m.depth = 1 // introspection is deep by nature, and validation bounds it
	}
	return m
}

func (w *walker) first(f *ast.Field) int {
	declared := f.Definition.Arguments.ForName("first")
	if declared == nil {
		return argumentOf(f.Definition.Directives.ForName("cost"), "listSize", assumedListSize)
	}
	given, _ := declared.DefaultValue.Value(nil)
	if argument := f.Arguments.ForName("first"); argument != nil {
		if value, _ := argument.Value.Value(w.variables); value != nil {
			given = value
		}
	}
	size, err := graphql.UnmarshalInt(given)
	if err != nil || size < 0 || size > page.MaxSize {
		w.err = coded(fault.BadInput, "`first` of `%s` must be from 0 to %d", f.Name, page.MaxSize)
		return 0
	}
	return size
}

func (w *walker) checkDirectives(directives ast.DirectiveList) {
	for _, directive := range directives {
		if directive.Name == "defer" {
			w.err = coded(fault.BadInput, "@defer is not supported")
		} else if condition := directive.Arguments.ForName("if"); condition != nil {
			// Validation lets a variable with a default be null, and gqlgen panics on it.
			value, _ := condition.Value.Value(w.variables)
			if _, ok := value.(bool); !ok {
				w.err = coded(fault.BadInput, "`if` of @%s must be true or false", directive.Name)
			}
		}
	}
}

// fieldCost is 1, unless the schema says that the field does more work than the data it returns.
func fieldCost(f *ast.Field) int {
	return argumentOf(f.Definition.Directives.ForName("cost"), "weight", 1)
}

// declaredMaxAge reads @cacheControl from the field, or else from its type.
func declaredMaxAge(f *ast.Field) int {
	declared := f.Definition.Directives.ForName("cacheControl")
	if declared == nil && f.Definition.Directives.ForName("access") == nil {
		declared = f.ObjectDefinition.Directives.ForName("cacheControl")
	}
	if declared == nil {
		return private
	}
	return argumentOf(declared, "maxAge", inherited)
}

func argumentOf(directive *ast.Directive, name string, fallback int) int {
	if directive == nil || directive.Arguments.ForName(name) == nil {
		return fallback
	}
	n, _ := strconv.Atoi(directive.Arguments.ForName(name).Value.Raw)
	return n
}
