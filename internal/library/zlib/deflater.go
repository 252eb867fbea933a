package zlib

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/klauspost/compress/flate"
)

// Strategy is a hint about the data. The values are java.util.zip.Deflater's.
type Strategy int

// The strategies. Filtered compresses as DefaultStrategy does.
const (
	DefaultStrategy Strategy = iota
	Filtered
	HuffmanOnly
)

// Flush says how much of its input a Deflater may hold back. The values are zlib's.
type Flush int

// The flush modes, from the weakest up.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // the output so far decompresses to all the input so far
	FullFlush Flush = 3 // and what follows decompresses without it
	Finish    Flush = 4 // the stream ends
)

// DefaultLevel stands for level 6. Other levels go from 0, which only stores, to 9.
const DefaultLevel = -1

// A tuning holds the parameters for one level and strategy.
type tuning struct {
	flateLevel  int
	headerLevel uint16 // as the header reports it
}

// levels maps zlib's levels to flate's. The middle ones go up to 7: it is the
// first that finds matches in very short input, and is still faster than zlib's 6.
var levels = [...]tuning{{0, 0}, {1, 0}, {3, 1}, {6, 1}, {7, 1}, {7, 1}, {7, 2}, {8, 3}, {8, 3}, {9, 3}}

// A Deflater compresses one stream at a time.
//
// Its stream is a series of segments, each ending on a byte boundary.
// A full flush, a new level or a dictionary starts one.
type Deflater struct {
	format   Format
	tuning   tuning
	checksum uint32

	started    bool  // the header is out
	flushed    Flush // the strongest flush since the last input
	dictionary window
	segment    segment
	pending    bytes.Buffer // output that has not found space yet; writing to it cannot fail
}

// maxIdlePendingSize is the largest output buffer that a finished Deflater keeps for its next stream.
const maxIdlePendingSize = 128 << 10

// NewDeflater returns a Deflater at the start of a stream.
func NewDeflater(format Format, level int, strategy Strategy) (*Deflater, error) {
	d := &Deflater{format: format}
	d.Reset()
	return d, d.SetParams(level, strategy)
}

// Reset starts a new stream with the same level and strategy.
func (d *Deflater) Reset() {
	d.checksum, d.started, d.flushed, d.dictionary = 1, false, NoFlush, nil
	d.segment.end()
	d.pending.Reset()
}

// MemorySize returns roughly how many bytes of buffers d holds.
func (d *Deflater) MemorySize() int {
	return d.segment.memorySize() + d.pending.Cap() + cap(d.dictionary)
}

// Adler returns the checksum of the input so far or, before any, of the
// dictionary. As in zlib, it stays 1 for a raw stream.
func (d *Deflater) Adler() uint32 { return d.checksum }

// SetParams changes the level and strategy for input that is not yet read.
func (d *Deflater) SetParams(level int, strategy Strategy) error {
	switch {
	case level < DefaultLevel || level >= len(levels):
		return fmt.Errorf("invalid compression level %d", level)
	case strategy < DefaultStrategy || strategy > HuffmanOnly:
		return fmt.Errorf("invalid compression strategy %d", strategy)
	case level == DefaultLevel:
		level = 6
	}
	t := levels[level]
	if strategy == HuffmanOnly && level != 0 {
		t = tuning{flateLevel: flate.HuffmanOnly}
	}
	if t != d.tuning {
		if d.segment.isOpen {
			d.flush(FullFlush)
		}
		d.tuning = t
	}
	return nil
}

// SetDictionary supplies bytes that count as having come before the input. A
// wrapped stream takes them at its start, and a raw one also after a flush.
func (d *Deflater) SetDictionary(dictionary []byte) error {
	if d.format == Wrapped && d.started || d.segment.isOpen && d.flushed == NoFlush {
		return ErrUnexpectedDictionary
	}
	d.updateChecksum(dictionary)
	d.dictionary.add(dictionary)
	d.segment.end()
	return nil
}

// Deflate compresses from in to out until either runs out. The flush is
// complete once a call with it has read all its input and left space in out.
func (d *Deflater) Deflate(out, in []byte, flush Flush) Progress {
	const step = 64 << 10 // bounds the pending output
	if !d.started {
		d.start()
	}
	var p Progress
	for d.flushed != Finish && p.Read < len(in) && d.pending.Len() <= len(out) {
		data := in[p.Read:min(len(in), p.Read+step)]
		d.openSegment().write(data)
		d.updateChecksum(data)
		p.Read, d.flushed = p.Read+len(data), NoFlush
	}
	if p.Read == len(in) {
		d.flush(flush)
	}
	p.Written = copy(out, d.pending.Next(len(out)))
	p.Finished = d.flushed == Finish && d.pending.Len() == 0
	if p.Finished && d.pending.Cap() > maxIdlePendingSize {
		d.pending = bytes.Buffer{}
	}
	return p
}

func (d *Deflater) updateChecksum(data []byte) {
	if d.format == Wrapped {
		d.checksum = Adler32(d.checksum, data)
	}
}

func (d *Deflater) start() {
	d.started = true
	if d.format == Raw {
		return
	}
	header := largestWindowLog<<12 | methodDeflate<<8 | d.tuning.headerLevel<<6
	if len(d.dictionary) > 0 {
		header |= headerDictionary
	}
	d.pending.Write(binary.BigEndian.AppendUint16(nil, header+headerDivisor-header%headerDivisor))
	if len(d.dictionary) > 0 {
		d.writeChecksum()
	}
	d.checksum = 1
}

func (d *Deflater) writeChecksum() { d.pending.Write(binary.BigEndian.AppendUint32(nil, d.checksum)) }

// openSegment returns the current segment, and starts one if there is none.
func (d *Deflater) openSegment() *segment {
	if !d.segment.isOpen {
		d.segment.open(d.tuning.flateLevel, d.dictionary.reachable(), &d.pending)
		d.dictionary = nil
	}
	return &d.segment
}

// flush does nothing if it was done already, so that a caller can repeat it until all output is taken.
func (d *Deflater) flush(mode Flush) {
	if mode <= d.flushed {
		return
	}
	if mode == Finish {
		d.openSegment().finish()
		if d.format == Wrapped {
			d.writeChecksum()
		}
	} else {
		d.openSegment().flush()
	}
	d.flushed = mode
	if mode != SyncFlush {
		d.segment.end()
	}
}
