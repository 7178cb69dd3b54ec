package catalog

import (
	"cmp"
	"context"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/outbox"
	"souk/store"
)

const (
	maxCategories    = 20_000
	maxCategoryDepth = 10
)

// Category is a node of the tree.
type Category struct {
	ID       int64
	Slug     string
	Name     string
	Parent   *Category
	Children []*Category
}

// GlobalID is the category's id in the API.
func (c *Category) GlobalID() string { return ids.Category.Format(c.ID) }

// Subtree returns the keys of the category and its descendants.
func (c *Category) Subtree() []int64 {
	keys := []int64{c.ID}
	for _, child := range c.Children {
		keys = append(keys, child.Subtree()...)
	}
	return keys
}

// Lineage returns the category and its ancestors, nearest first. It is empty for nil.
func (c *Category) Lineage() []*Category {
	var lineage []*Category
	for ; c != nil; c = c.Parent {
		lineage = append(lineage, c)
	}
	return lineage
}

// Tree is every category. It is small, so it is read and cached whole.
type Tree struct {
	Roots  []*Category
	ByID   map[int64]*Category
	BySlug map[string]*Category
}

// Of returns the product's category, or nil.
func (t *Tree) Of(p *Product) *Category {
	if p.CategoryID == nil {
		return nil
	}
	return t.ByID[*p.CategoryID]
}

// Tree reads through the in-process cache.
func (c *Catalog) Tree(ctx context.Context) (*Tree, error) {
	if tree, ok := c.tree.GetIfPresent(struct{}{}); ok {
		return tree, nil
	}
	defer c.dropAfterGap(c.gaps.Load())
	return shared(ctx, c.tree, struct{}{}, func(ctx context.Context) (*Tree, error) {
		return LoadTree(ctx, c.db.Queries)
	})
}

// LoadTree reads the tree from Postgres.
func LoadTree(ctx context.Context, q *store.Queries) (*Tree, error) {
	rows, err := q.AllCategories(ctx)
	if err != nil {
		return nil, err
	}
	tree := &Tree{ByID: map[int64]*Category{}, BySlug: map[string]*Category{}}
	for _, row := range rows {
		category := &Category{ID: row.ID, Slug: row.Slug, Name: row.Name}
		tree.ByID[row.ID], tree.BySlug[row.Slug] = category, category
	}
	for _, row := range rows {
		category := tree.ByID[row.ID]
		if row.ParentID == nil {
			tree.Roots = append(tree.Roots, category)
			continue
		}
		category.Parent = tree.ByID[*row.ParentID]
		category.Parent.Children = append(category.Parent.Children, category)
	}
	return tree, nil
}

// NewCategory describes a category to create. An empty slug is made from the name.
type NewCategory struct {
	Name     string
	Slug     string
	ParentID *int64
}

// CreateCategory adds a category to the tree.
func (c *Catalog) CreateCategory(ctx context.Context, tx *store.Tx, n NewCategory) (*Category, error) {
	n.Slug = cmp.Or(n.Slug, slugOf(n.Name))
	if err := cmp.Or(fault.Required("name", &n.Name, maxName), checkSlug(n.Slug)); err != nil {
		return nil, err
	}
	tree, err := LoadTree(ctx, tx.Queries)
	if err != nil {
		return nil, err
	}
	if len(tree.ByID) >= maxCategories {
		return nil, fault.New(fault.Invalid, "a shop may have at most %d categories", maxCategories)
	}
	category := &Category{Slug: n.Slug, Name: n.Name}
	if n.ParentID != nil {
		if category.Parent = tree.ByID[*n.ParentID]; category.Parent == nil {
			return nil, errNoCategory.At("parentId")
		}
	}
	if len(category.Lineage()) > maxCategoryDepth {
		return nil, fault.New(fault.Invalid, "categories nest at most %d deep", maxCategoryDepth).At("parentId")
	}

	category.ID, err = tx.InsertCategory(ctx, n.ParentID, n.Slug, n.Name)
	if store.Violates(err, "categories_slug_key") {
		return nil, errSlugTaken(n.Slug)
	}
	if err != nil {
		return nil, err
	}
	return category, c.changed(ctx, tx, outbox.Event{Topic: outbox.CategoryChanged, Subject: category.GlobalID()})
}
