package zlib

import (
	"math/bits"
	"sync"
	"unsafe"
)

// An Inflater decompresses one stream at a time. It writes all the output
// that its input determines, and reads nothing beyond the end of the stream.
type Inflater struct {
	format Format
	next   step // nil once the stream has ended
	err    error
	bitReader

	out     []byte // this call's output, of which written bytes are done
	written int
	summed  int    // how many of those the checksum covers
	history window // the output of earlier calls

	checksum        uint32
	needsDictionary bool

	lastBlock bool
	codes     *codes
	length    int // what is left of a stored block or a match; or a literal
	distance  int
	dynamic   *dynamicHeader // nil until a block brings its own codes
}

// dynamicHeaders holds the code tables of streams that have ended.
var dynamicHeaders = sync.Pool{New: func() any { return new(dynamicHeader) }}

// A step decodes one small piece of the stream and chooses the next step. If
// input or space runs out it returns false, and is run again by the next call.
type step func(*Inflater) bool

// NewInflater returns an Inflater at the start of a stream.
func NewInflater(format Format) *Inflater {
	f := &Inflater{format: format}
	f.Reset()
	return f
}

// MemorySize returns roughly how many bytes of buffers f holds.
func (f *Inflater) MemorySize() int {
	size := cap(f.history)
	if f.dynamic != nil {
		size += int(unsafe.Sizeof(*f.dynamic))
	}
	return size
}

func (f *Inflater) releaseCodes() {
	if f.dynamic != nil {
		dynamicHeaders.Put(f.dynamic)
		f.dynamic, f.codes = nil, nil
	}
}

// Reset starts a new stream.
func (f *Inflater) Reset() {
	f.releaseCodes()
	f.next, f.checksum = (*Inflater).readHeader, 1
	if f.format == Raw {
		f.next, f.checksum = (*Inflater).blockHeader, 0
	}
	f.err, f.bitReader, f.history, f.needsDictionary = nil, bitReader{}, f.history[:0], false
}

// Inflate decompresses from in to out until either runs out. An error is a
// [DataError]; it comes with the progress made before it, and lasts until Reset.
func (f *Inflater) Inflate(out, in []byte) (Progress, error) {
	f.in, f.out, f.written, f.summed = in, out, 0, 0
	for f.err == nil && f.next != nil && f.next(f) {
	}
	f.updateChecksum()
	if f.next != nil {
		f.history.add(out[:f.written])
	} else {
		f.releaseCodes()
	}
	read := len(in) - len(f.in)
	f.in, f.out = nil, nil
	return Progress{read, f.written, f.next == nil, f.needsDictionary}, f.err
}

// Adler returns the checksum of the output so far, or of the dictionary that
// is needed. As in zlib, it stays 0 for a raw stream.
func (f *Inflater) Adler() uint32 { return f.checksum }

// SetDictionary supplies bytes that count as having come before the output. A
// wrapped stream takes them when it asks, and a raw one at any time.
func (f *Inflater) SetDictionary(dictionary []byte) error {
	if f.format == Wrapped {
		if !f.needsDictionary {
			return ErrUnexpectedDictionary
		}
		if Adler32(1, dictionary) != f.checksum {
			return ErrWrongDictionary
		}
	}
	f.needsDictionary = false
	f.history.add(dictionary)
	return nil
}

func (f *Inflater) updateChecksum() {
	if f.format == Wrapped {
		f.checksum, f.summed = Adler32(f.checksum, f.out[f.summed:f.written]), f.written
	}
}

func (f *Inflater) advanceTo(next step) bool {
	f.next = next
	return true
}

func (f *Inflater) fail(message DataError) bool {
	f.err = message
	return false
}

func (f *Inflater) readHeader() bool {
	if !f.ensureBits(16) {
		return false
	}
	switch header := bits.ReverseBytes16(uint16(f.take(16))); {
	case header%headerDivisor != 0:
		return f.fail("incorrect header check")
	case header>>8&15 != methodDeflate:
		return f.fail("unknown compression method")
	case header>>12 > largestWindowLog:
		return f.fail("invalid window size")
	case header&headerDictionary != 0:
		return f.advanceTo((*Inflater).readDictionaryID)
	}
	return f.advanceTo((*Inflater).blockHeader)
}

func (f *Inflater) takeChecksum() uint32 { return bits.ReverseBytes32(uint32(f.take(32))) }

func (f *Inflater) readDictionaryID() bool {
	if !f.ensureBits(32) {
		return false
	}
	f.checksum, f.needsDictionary = f.takeChecksum(), true
	return f.advanceTo((*Inflater).awaitDictionary)
}

func (f *Inflater) awaitDictionary() bool {
	if f.needsDictionary {
		return false
	}
	f.checksum = 1
	return f.advanceTo((*Inflater).blockHeader)
}

func (f *Inflater) readTrailer() bool {
	f.alignToByte()
	if !f.ensureBits(32) {
		return false
	}
	f.updateChecksum()
	if f.takeChecksum() != f.checksum {
		return f.fail("incorrect data check")
	}
	return f.advanceTo(nil)
}
