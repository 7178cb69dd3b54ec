package media

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"

	"github.com/disintegration/imaging"
	"golang.org/x/sync/semaphore"
)

const (
	maxDecodes = 4

	originalQuality = 92
	resizedQuality  = 85
)

// decoder bounds memory: the images that are decoded at one time number at
// most maxDecodes, and have at most maxPixels between them.
type decoder struct {
	pixels *semaphore.Weighted
}

func newDecoder() *decoder {
	return &decoder{pixels: semaphore.NewWeighted(maxPixels)}
}

// encoded is a file that is fit to publish.
type encoded struct {
	data      []byte
	extension string
	size      image.Point
}

// narrow returns a stored file at width, or as it is if it is no wider.
func (d *decoder) narrow(ctx context.Context, stored []byte, width int) ([]byte, error) {
	_, header, err := inspect(stored)
	if err != nil || header.Width <= width {
		return stored, err
	}
	resized, err := d.convert(ctx, stored, width)
	return resized.data, err
}

// convert encodes a file afresh: upright, and scaled to width unless that is zero.
func (d *decoder) convert(ctx context.Context, data []byte, width int) (encoded, error) {
	f, header, err := inspect(data)
	if err != nil {
		return encoded{}, err
	}
	weight := int64(max(header.Width*header.Height, maxPixels/maxDecodes))
	if err := d.pixels.Acquire(ctx, weight); err != nil {
		return encoded{}, busy(err)
	}
	defer d.pixels.Release(weight)

	meta, err := f.metadata(data)
	if err != nil {
		return encoded{}, f.damaged(err)
	}
	img, err := f.decode(bytes.NewReader(data))
	if err != nil {
		return encoded{}, f.damaged(err)
	}
	// A photograph stays lossy. All else may have sharp edges or transparency.
	_, opaqueLossy := img.(*image.YCbCr)
	if _, gray := img.(*image.Gray); gray {
		meta.profile = nil // It is written with one channel, which an RGB profile does not fit.
	}
	img = upright(img, orientation(meta.exif))
	quality := originalQuality
	if width != 0 {
		img = imaging.Resize(img, width, 0, imaging.CatmullRom)
		quality = resizedQuality
	}

	var out bytes.Buffer
	if opaqueLossy || f.name == "JPEG" {
		if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: quality}); err != nil {
			return encoded{}, err
		}
		return encoded{jpegWithProfile(out.Bytes(), meta.profile), "jpg", img.Bounds().Size()}, nil
	}
	if err := png.Encode(&out, eightBit(img)); err != nil {
		return encoded{}, err
	}
	return encoded{pngWithProfile(out.Bytes(), meta.profile), "png", img.Bounds().Size()}, nil
}

// eightBit keeps the PNG encoder from writing 16 bits a channel for a model that it does not know.
func eightBit(img image.Image) image.Image {
	if _, ok := img.(*image.NYCbCrA); ok {
		return imaging.Clone(img)
	}
	return img
}

func upright(img image.Image, orientation int) image.Image {
	switch orientation {
	case 2:
		return imaging.FlipH(img)
	case 3:
		return imaging.Rotate180(img)
	case 4:
		return imaging.FlipV(img)
	case 5:
		return imaging.Transpose(img)
	case 6:
		return imaging.Rotate270(img)
	case 7:
		return imaging.Transverse(img)
	case 8:
		return imaging.Rotate90(img)
	default:
		return img
	}
}
