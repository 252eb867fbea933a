// Package zlib compresses and decompresses the way java.util.zip's natives
// must: in zlib's push style, where each call brings some input and some space
// for output, and may stop anywhere in the stream.
//
// Go's own decompressors pull from a reader and hold output back, so
// [Inflater] is written here, from RFC 1950 and 1951. [Deflater] adapts
// klauspost/compress; its output is valid, but not zlib's byte for byte.
//
// Invariant: no slice is kept beyond the call that brought it, because Java
// arrays move.
package zlib

import "errors"

// Format says what surrounds the compressed blocks.
type Format uint8

// The formats. Raw is what Java calls nowrap.
const (
	Wrapped Format = iota // a header before, and a checksum after
	Raw
)

// Progress is the outcome of one call.
type Progress struct {
	Read, Written   int
	Finished        bool // the stream has ended, and all its output is written
	NeedsDictionary bool // inflating cannot go on without SetDictionary
}

// A DataError says, in zlib's words, why input is not a compressed stream.
type DataError string

func (e DataError) Error() string { return string(e) }

// The errors of SetDictionary.
var (
	ErrWrongDictionary      = errors.New("the stream needs another dictionary")
	ErrUnexpectedDictionary = errors.New("the stream takes no dictionary at this point")
)

const (
	windowSize = 32 << 10

	// The header of a wrapped stream, as a big-endian number (RFC 1950, 2.2).
	methodDeflate    = 8
	largestWindowLog = 7 // less 8
	headerDictionary = 1 << 5
	headerDivisor    = 31
)

// A window holds at least the last windowSize bytes of a stream.
type window []byte

// add slides the window only once it has doubled, so each byte moves at most once.
func (w *window) add(data []byte) {
	data = window(data).reachable()
	if len(*w)+len(data) > 2*windowSize {
		*w = append((*w)[:0], w.reachable()...)
	}
	*w = append(*w, data...)
}

func (w window) reachable() []byte { return w[max(0, len(w)-windowSize):] }
