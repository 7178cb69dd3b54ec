package embed

import "context"

// DefaultModel is the model that LocalOptions names when it names none.
const DefaultModel = "Xenova/all-MiniLM-L6-v2"

// LocalOptions says where a local model and its runtime come from.
type LocalOptions struct {
	Model    string
	CacheDir string
	HubURL   string
	Runtime  func(context.Context) (path string, err error)
}

// NewLocal returns an Embedder that runs the model in this process.
func NewLocal(LocalOptions) Embedder { return pending{} }

// NewRemote returns an Embedder that calls an OpenAI-compatible endpoint.
func NewRemote(baseURL, model, apiKey string) Embedder { return pending{} }

type pending struct{}

func (pending) Name() string                                         { return DefaultModel }
func (pending) Prepare(context.Context) error                        { return ErrNotReady }
func (pending) Embed(context.Context, []string) ([][]float32, error) { return nil, ErrNotReady }
func (pending) Close() error                                         { return nil }
