package shopfile

import (
	"context"
	"errors"
	"io"

	"souk/internal/money"
)

// Read finds the file's format from its content and hands what it holds to h.
func Read(ctx context.Context, r io.Reader, o Options, h Handler) (Format, error) {
	return "", errors.ErrUnsupported
}

// NewCSVWriter writes Shopify's columns and Souk's own.
func NewCSVWriter(w io.Writer, currencies money.Currencies) Writer { return nil }

// NewJSONWriter writes one product a line.
func NewJSONWriter(w io.Writer) Writer { return nil }
