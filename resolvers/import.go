package resolvers

import (
	"context"

	"souk/internal/fault"
	"souk/internal/ids"
	"souk/internal/importer"
)

func (r queryResolver) Imports(ctx context.Context) ([]importer.Upload, error) {
	uploads, err := r.Importer.Uploads(ctx)
	if err != nil {
		return nil, err
	}
	return values(uploads), nil
}

func (r queryResolver) Import(ctx context.Context, id string) (*importer.Upload, error) {
	return r.Importer.Upload(ctx, ids.Import.Parse(id))
}

func (r subscriptionResolver) ImportUpdated(ctx context.Context, id string) (<-chan *importer.Upload, error) {
	upload, err := r.Importer.Upload(ctx, ids.Import.Parse(id))
	if err != nil {
		return nil, err
	}
	if upload == nil {
		return nil, fault.New(fault.BadInput, "there is no such import")
	}
	return r.Importer.Watch(ctx, upload), nil
}
