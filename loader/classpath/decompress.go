package classpath

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
)

// A resource that jlink compressed starts with a header: the magic, two 64-bit
// sizes (stored and expanded), the decompressor's name and two unused fields.
// What it expands to may be compressed again.
const (
	compressedMagic      = 0xcafefafa
	compressedHeaderSize = 29
	maxCompressionLayers = 4
)

func (img *Image) decompress(data []byte) ([]byte, error) {
	for range maxCompressionLayers {
		if len(data) < compressedHeaderSize || readWord(data, 0) != compressedMagic {
			return data, nil
		}
		if name := img.stringAt(uint64(readWord(data, 5))); name != "zip" {
			return nil, fmt.Errorf("jlink's %q compression is not supported; link the image with zip compression or none", name)
		}
		r, err := zlib.NewReader(bytes.NewReader(data[compressedHeaderSize:]))
		if err != nil {
			return nil, err
		}
		data, err = readSized(r, binary.NativeEndian.Uint64(data[12:]))
		if err != nil {
			return nil, err
		}
	}
	return nil, errCorrupt
}

// maxResourceSize bounds what a compressed resource may expand to.
const maxResourceSize = 1 << 30

// readSized reads a stream that claims to have size bytes. Memory follows what
// the stream delivers, not what it claims.
func readSized(r io.Reader, size uint64) ([]byte, error) {
	if size > maxResourceSize {
		return nil, errCorrupt
	}
	buf := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, int64(size)+1)); err != nil {
		return nil, err
	}
	if uint64(buf.Len()) != size {
		return nil, errCorrupt
	}
	return buf.Bytes(), nil
}
