package zlib

import (
	"math/bits"
	"slices"
	"sync"
)

// An entry is the decoded form of one Huffman code: a value, a kind, how many extra
// bits follow and add to the value, and the length of the code itself.
type entry uint32

// The kinds of entry. One without any is a length or a distance.
const (
	literal entry = 1 << (12 + iota)
	endOfBlock
	link // the code is longer; the value and the extra bits index the overflow table
	invalid
)

func newEntry(kind entry, value, extraBits int) entry {
	return entry(value)<<16 | kind | entry(extraBits)<<8
}

func (e entry) codeBits() uint  { return uint(e & 15) }
func (e entry) extraBits() uint { return uint(e >> 8 & 15) }
func (e entry) value() int      { return int(e >> 16) }

// plusExtra returns the value together with the extra bits, which start the given bits.
func (e entry) plusExtra(bits uint64) int { return e.value() + int(bits&(1<<e.extraBits()-1)) }

const (
	maxCodeBits = 15
	primaryBits = 10

	endOfBlockSymbol = 256
	maxLiteralCodes  = 286
	maxDistanceCodes = 30
)

// newLiteralEntry is the alphabet of literals and match lengths (RFC 1951, 3.2.5).
func newLiteralEntry(symbol int) entry {
	switch n := symbol - (endOfBlockSymbol + 1); {
	case symbol < endOfBlockSymbol:
		return newEntry(literal, symbol, 0)
	case symbol == endOfBlockSymbol:
		return endOfBlock
	case symbol >= maxLiteralCodes:
		return invalid
	case symbol == maxLiteralCodes-1:
		return newEntry(0, 258, 0)
	case n < 4:
		return newEntry(0, 3+n, 0)
	default:
		return newEntry(0, 3+(4+n%4)<<(n/4-1), n/4-1)
	}
}

func newDistanceEntry(symbol int) entry {
	switch {
	case symbol >= maxDistanceCodes:
		return invalid
	case symbol < 2:
		return newEntry(0, 1+symbol, 0)
	}
	return newEntry(0, 1+(2+symbol%2)<<(symbol/2-1), symbol/2-1)
}

// The symbols that repeat a code length, in the alphabet of code lengths (RFC 1951, 3.2.7).
const (
	repeatPrevious = 16 + iota
	repeatZero
	repeatZeroLong
)

func newLengthEntry(symbol int) entry {
	if symbol < repeatPrevious {
		return newEntry(literal, symbol, 0)
	}
	return newEntry(0, symbol, [...]int{2, 3, 7}[symbol-repeatPrevious])
}

// A table decodes a Huffman code. It is indexed by the next bits of input, so
// a short code has an entry for every way they can go on.
type table struct {
	primary  [1 << primaryBits]entry
	overflow []entry
}

func (t *table) lookup(bits uint64) entry {
	e := t.primary[bits%(1<<primaryBits)]
	if e&link != 0 {
		e = t.overflow[e.plusExtra(bits>>primaryBits)]
	}
	return e
}

// build makes the canonical code with the given lengths (RFC 1951, 3.2.2). It
// reports false unless every bit string starts with exactly one code. Like
// zlib it lets an empty code pass, and if sparse is set a single code of one bit.
func (t *table) build(lengths []uint8, newSymbolEntry func(symbol int) entry, sparse bool) bool {
	var count [maxCodeBits + 1]int
	for _, n := range lengths {
		count[n]++
	}
	var next [maxCodeBits + 2]int // where the symbols of each length go in sorted
	unused, longest := 1<<maxCodeBits, 0
	for n := 1; n <= maxCodeBits; n++ {
		next[n+1] = next[n] + count[n]
		unused -= count[n] << (maxCodeBits - n)
		if count[n] > 0 {
			longest = n
		}
	}
	if tolerated := longest == 0 || sparse && longest == 1; unused < 0 || unused > 0 && !tolerated {
		return false
	}
	var sorted [maxLiteralCodes + 2]uint16
	for symbol, n := range lengths {
		if n > 0 {
			sorted[next[n]] = uint16(symbol)
			next[n]++
		}
	}

	// The table starts with two entries, and doubles with each further bit.
	t.primary[0], t.primary[1], t.overflow = invalid|1, invalid|1, t.overflow[:0]
	code, symbols := uint16(0), sorted[:]
	for n := 1; n <= max(longest, primaryBits); n++ {
		for _, symbol := range symbols[:count[n]] {
			// Codes are sent from their top bit, and the stream is read from the bottom.
			t.insert(int(bits.Reverse16(code)), newSymbolEntry(int(symbol))|entry(n), longest)
			code += 1 << (16 - n)
		}
		symbols = symbols[count[n]:]
		if n < primaryBits {
			copy(t.primary[1<<n:], t.primary[:1<<n])
		}
	}
	return true
}

func (t *table) insert(code int, e entry, longest int) {
	slot := &t.primary[code%(1<<primaryBits)]
	if e.codeBits() <= primaryBits {
		*slot = e
		return
	}
	size := 1 << (longest - primaryBits)
	if *slot&link == 0 {
		*slot = newEntry(link, len(t.overflow), longest-primaryBits)
		t.overflow = append(t.overflow, make([]entry, size)...)
	}
	for i := code >> primaryBits; i < size; i += 1 << (e.codeBits() - primaryBits) {
		t.overflow[slot.value()+i] = e
	}
}

// codes are the two Huffman codes of a block.
type codes struct{ literals, distances table }

// fixedCodes returns the codes of blocks without a dynamic header (RFC 1951, 3.2.6).
var fixedCodes = sync.OnceValue(func() *codes {
	run := func(length uint8, count int) []uint8 { return slices.Repeat([]uint8{length}, count) }
	c := new(codes)
	c.literals.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), newLiteralEntry, false)
	c.distances.build(run(5, 32), newDistanceEntry, false)
	return c
})
