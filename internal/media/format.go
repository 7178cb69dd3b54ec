package media

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"

	"golang.org/x/image/webp"

	"souk/internal/fault"
)

const (
	maxPixels = 50_000_000
	// maxSide is WebP's own limit. Resizing needs memory in proportion to a side.
	maxSide = 16383
)

// format is a kind of file that is accepted. The registry of package image is
// not used, because any imported package may add to it.
type format struct {
	name     string
	header   func(io.Reader) (image.Config, error)
	decode   func(io.Reader) (image.Image, error)
	metadata func([]byte) (metadata, error)
}

var formats = map[string]format{
	"image/jpeg": {"JPEG", jpeg.DecodeConfig, jpeg.Decode, jpegMetadata},
	"image/png":  {"PNG", png.DecodeConfig, png.Decode, pngMetadata},
	"image/webp": {"WebP", webp.DecodeConfig, decodeWebP, webpMetadata},
	"image/gif":  {"GIF", gif.DecodeConfig, decodeGIF, gifMetadata},
}

// inspect reads no more than a file's header.
func inspect(data []byte) (format, image.Config, error) {
	if len(data) == 0 {
		return format{}, image.Config{}, fault.New(fault.Invalid, "the file is empty")
	}
	f, ok := formats[http.DetectContentType(data)]
	if !ok {
		return f, image.Config{}, fault.New(fault.Invalid, "the file is not a JPEG, PNG, WebP or GIF image")
	}
	header, err := f.header(bytes.NewReader(data))
	switch {
	case err != nil || header.Width < 1 || header.Height < 1:
		return f, header, f.damaged(err)
	case header.Width > maxSide || header.Height > maxSide || header.Width*header.Height > maxPixels:
		return f, header, fault.New(fault.Invalid,
			"the image is %d by %d pixels; the limits are %d megapixels and %d pixels a side",
			header.Width, header.Height, maxPixels/1_000_000, maxSide)
	}
	return f, header, nil
}

func (f format) damaged(cause error) error {
	if refusal, ok := fault.Refusal(cause); ok {
		return refusal
	}
	refusal := fault.New(fault.Invalid, "the %s file is truncated or damaged", f.name)
	refusal.Cause = cause
	return refusal
}

// decodeGIF returns the first frame in its place on the canvas, which may be larger.
func decodeGIF(r io.Reader) (image.Image, error) {
	var start bytes.Buffer
	header, err := gif.DecodeConfig(io.TeeReader(r, &start))
	if err != nil {
		return nil, err
	}
	frame, err := gif.Decode(io.MultiReader(&start, r))
	if err != nil {
		return nil, err
	}
	bounds := image.Rect(0, 0, header.Width, header.Height)
	if frame.Bounds() == bounds {
		return frame, nil
	}
	canvas := image.NewNRGBA(bounds)
	draw.Draw(canvas, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return canvas, nil
}

// decodeWebP corrects the levels of a lossy file, which span video's range
// where package image expects JPEG's. Left alone, white would come out gray.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch img := img.(type) {
	case *image.YCbCr:
		widenLevels(img)
	case *image.NYCbCrA:
		widenLevels(&img.YCbCr)
	}
	return img, err
}

func widenLevels(img *image.YCbCr) {
	for i, y := range img.Y {
		img.Y[i] = uint8(min(max((int(y)-16)*255/219, 0), 255))
	}
	for _, plane := range [][]byte{img.Cb, img.Cr} {
		for i, c := range plane {
			plane[i] = uint8(min(max((int(c)-128)*255/224+128, 0), 255))
		}
	}
}
