package zlib

import "encoding/binary"

// A compressed block is a run of tokens: literal bytes, and matches that repeat
// earlier output. The steps in this file decode one with every check, and can
// stop anywhere. Most tokens go through decodeFast instead.

func (f *Inflater) decodeToken() bool {
	if f.count < 8 && f.decodeFast() {
		return f.advanceTo((*Inflater).matchDistance)
	}
	e, extra, ok := f.decodeSymbol(&f.codes.literals)
	f.length = e.value() + extra
	switch {
	case !ok:
		return false
	case e&literal != 0:
		return f.advanceTo((*Inflater).writeLiteral)
	case e&endOfBlock != 0:
		return f.endBlock()
	case e&invalid != 0:
		return f.fail("invalid literal/length code")
	}
	return f.advanceTo((*Inflater).matchDistance)
}

func (f *Inflater) writeLiteral() bool {
	if f.written == len(f.out) {
		return false
	}
	f.out[f.written] = byte(f.length)
	f.written++
	return f.advanceTo((*Inflater).decodeToken)
}

func (f *Inflater) matchDistance() bool {
	e, extra, ok := f.decodeSymbol(&f.codes.distances)
	if !ok {
		return false
	}
	if e&invalid != 0 {
		return f.fail("invalid distance code")
	}
	f.distance = e.value() + extra
	return f.advanceTo((*Inflater).matchBytes)
}

func (f *Inflater) matchBytes() bool {
	n := min(f.length, len(f.out)-f.written)
	if n == 0 {
		return false
	}
	if f.distance > f.written+len(f.history) {
		return f.fail("invalid distance too far back")
	}
	f.copyMatch(f.written, f.written+n, f.distance)
	f.written, f.length = f.written+n, f.length-n
	return f.length == 0 && f.advanceTo((*Inflater).decodeToken)
}

// copyMatch fills out[at:end] from distance bytes back, which may be in the history.
func (f *Inflater) copyMatch(at, end, distance int) {
	if at < distance {
		at += copy(f.out[at:end], f.history[len(f.history)+at-distance:])
	}
	// A match may overlap itself; then each pass copies twice as much.
	for from := at - distance; at < end; {
		at += copy(f.out[at:end], f.out[from:at])
	}
}

// decodeFast decodes tokens with its state in registers, while enough input and output space remain
// and no special token occurs. It reads eight bytes at a time, and unreads those that it has not used.
// It returns true if it stopped between the length and the distance of a match.
func (f *Inflater) decodeFast() (inMatch bool) {
	in, out, codes := f.in, f.out, f.codes
	bits, count, read, at := f.bits, f.count, 0, f.written
	for read+8 <= len(in) && at+2 <= len(out) {
		// This leaves at least 56 bits, and the longest token has 48. The bits
		// above count are the right ones too, so the next refill can overlay them.
		bits |= binary.LittleEndian.Uint64(in[read:]) << (count & 63)
		read += int(63-count) >> 3
		count |= 56

		e := codes.literals.lookup(bits)
		if e&literal != 0 {
			bits, count = bits>>e.codeBits(), count-e.codeBits()
			out[at] = byte(e.value())
			at++
			e = codes.literals.lookup(bits)
			if e&literal != 0 {
				bits, count = bits>>e.codeBits(), count-e.codeBits()
				out[at] = byte(e.value())
				at++
			}
			continue
		}
		if e&(endOfBlock|invalid) != 0 {
			break
		}
		length, used := e.plusExtra(bits>>e.codeBits()), e.codeBits()+e.extraBits()
		bits, count = bits>>used, count-used

		e = codes.distances.lookup(bits)
		distance, end := e.plusExtra(bits>>e.codeBits()), at+length
		if e&invalid != 0 || end > len(out) || distance > at+len(f.history) {
			f.length, inMatch = length, true
			break
		}
		used = e.codeBits() + e.extraBits()
		bits, count = bits>>used, count-used
		f.copyMatch(at, end, distance)
		at = end
	}
	f.in, f.count, f.written = in[read-int(count/8):], count%8, at
	f.bits = bits & (1<<f.count - 1)
	return inMatch
}
