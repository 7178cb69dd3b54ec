package devstack

import (
	"context"
	"errors"
	"io"
	"path/filepath"
)

// OnnxRuntime returns the path of the ONNX Runtime library, installing it first if need be.
func OnnxRuntime(ctx context.Context, progress io.Writer) (string, error) {
	return "", errors.ErrUnsupported
}

// ModelDir returns the directory in the user's cache that holds downloaded models.
func ModelDir() (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(cache, "models"), nil
}
