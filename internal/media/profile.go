package media

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// A color profile is carried over because phones shoot in a wider gamut than
// sRGB, and a product would look duller without it.
const (
	profilePrefix = "ICC_PROFILE\x00"
	// maxProfileBytes fits one JPEG segment, and keeps thumbnails small.
	maxProfileBytes = 65000
)

// usable reports whether profile is whole and describes RGB.
func usable(profile []byte) bool {
	const headerSize = 128
	return len(profile) >= headerSize && len(profile) <= maxProfileBytes &&
		int(binary.BigEndian.Uint32(profile)) == len(profile) &&
		string(profile[16:20]) == "RGB " && string(profile[36:40]) == "acsp"
}

func jpegWithProfile(file, profile []byte) []byte {
	if !usable(profile) {
		return file
	}
	const afterStart = 2
	body := slices.Concat([]byte(profilePrefix), []byte{1, 1}, profile) // part 1 of 1
	header := binary.BigEndian.AppendUint16([]byte{0xff, 0xe2}, uint16(2+len(body)))
	return slices.Concat(file[:afterStart], header, body, file[afterStart:])
}

func pngWithProfile(file, profile []byte) []byte {
	if !usable(profile) {
		return file
	}
	body := bytes.NewBufferString("ICC\x00\x00")
	packer := zlib.NewWriter(body)
	_, _ = packer.Write(profile) // Writing to memory cannot fail.
	_ = packer.Close()
	return pngWithChunk(file, "iCCP", body.Bytes())
}

func pngWithChunk(file []byte, kind string, body []byte) []byte {
	const afterHeader = 33
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(body)))
	chunk = append(append(chunk, kind...), body...)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	return slices.Concat(file[:afterHeader], chunk, file[afterHeader:])
}
