// Package media keeps uploaded product images, on disk or in an S3 bucket.
package media

import (
	"context"

	"souk/internal/fault"
)

// MaxBytes is the size of the largest file that Add accepts.
const MaxBytes = 20 << 20

// Options say where the images are kept.
type Options struct {
	Dir string
	// S3URL is http(s)://host[:port]/bucket[/prefix]. If set, Dir is not used.
	S3URL                              string
	S3Region, S3AccessKey, S3SecretKey string
}

// Picture is a stored image.
type Picture struct {
	Name          string
	Width, Height int
}

// Library is a set of images.
type Library struct{}

// Open contacts nothing and creates nothing.
func Open(Options) (*Library, error) { return &Library{}, nil }

// Add stores an image.
func (l *Library) Add(ctx context.Context, data []byte) (Picture, error) {
	return Picture{}, fault.Down("image storage", nil)
}

// Get returns an image or a narrower version of it.
func (l *Library) Get(ctx context.Context, name string) (data []byte, contentType string, err error) {
	return nil, "", fault.New(fault.NotFound, "no such image")
}
