package zlib

// The types of block (RFC 1951, 3.2.3).
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

func (f *Inflater) blockHeader() bool {
	if !f.ensureBits(3) {
		return false
	}
	f.lastBlock = f.take(1) == 1
	switch f.take(2) {
	case storedBlock:
		f.alignToByte()
		return f.advanceTo((*Inflater).readStoredLength)
	case fixedBlock:
		f.codes = fixedCodes()
		return f.advanceTo((*Inflater).decodeToken)
	case dynamicBlock:
		if f.dynamic == nil {
			f.dynamic = dynamicHeaders.Get().(*dynamicHeader)
		}
		return f.advanceTo((*Inflater).readCodeCounts)
	}
	return f.fail("invalid block type")
}

func (f *Inflater) endBlock() bool {
	switch {
	case !f.lastBlock:
		return f.advanceTo((*Inflater).blockHeader)
	case f.format == Wrapped:
		return f.advanceTo((*Inflater).readTrailer)
	}
	return f.advanceTo(nil)
}

func (f *Inflater) readStoredLength() bool {
	if !f.ensureBits(32) {
		return false
	}
	f.length = f.take(16)
	if f.length != f.take(16)^0xffff {
		return f.fail("invalid stored block lengths")
	}
	return f.advanceTo((*Inflater).copyStoredBytes)
}

func (f *Inflater) copyStoredBytes() bool {
	n := copy(f.out[f.written:], f.in[:min(f.length, len(f.in))])
	f.in, f.written, f.length = f.in[n:], f.written+n, f.length-n
	return f.length == 0 && f.endBlock()
}

// dynamicHeader is the state of reading a block's own codes (RFC 1951, 3.2.7).
// They come as a list of code lengths, itself compressed with a third code.
type dynamicHeader struct {
	literalCount, distanceCount, lengthCount int

	lengths    [maxLiteralCodes + maxDistanceCodes]uint8
	filled     int
	lengthCode table
	codes      codes
}

var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func (f *Inflater) readCodeCounts() bool {
	if !f.ensureBits(14) {
		return false
	}
	h := f.dynamic
	h.literalCount, h.distanceCount, h.lengthCount = f.take(5)+257, f.take(5)+1, f.take(4)+4
	if h.literalCount > maxLiteralCodes || h.distanceCount > maxDistanceCodes {
		return f.fail("too many length or distance symbols")
	}
	h.filled = 0
	clear(h.lengths[:len(lengthOrder)])
	return f.advanceTo((*Inflater).readLengthCode)
}

func (f *Inflater) readLengthCode() bool {
	h := f.dynamic
	for ; h.filled < h.lengthCount; h.filled++ {
		if !f.ensureBits(3) {
			return false
		}
		h.lengths[lengthOrder[h.filled]] = uint8(f.take(3))
	}
	if !h.lengthCode.build(h.lengths[:len(lengthOrder)], newLengthEntry, false) {
		return f.fail("invalid code lengths set")
	}
	h.filled = 0
	return f.advanceTo((*Inflater).readCodeLengths)
}

func (f *Inflater) readCodeLengths() bool {
	h := f.dynamic
	lengths := h.lengths[:h.literalCount+h.distanceCount]
	for h.filled < len(lengths) {
		e, extra, ok := f.decodeSymbol(&h.lengthCode)
		if !ok {
			return false
		}
		length, repeat := uint8(e.value()), 1
		switch length {
		case repeatPrevious:
			if h.filled == 0 {
				return f.fail("invalid bit length repeat")
			}
			length, repeat = lengths[h.filled-1], 3+extra
		case repeatZero:
			length, repeat = 0, 3+extra
		case repeatZeroLong:
			length, repeat = 0, 11+extra
		}
		if h.filled+repeat > len(lengths) {
			return f.fail("invalid bit length repeat")
		}
		for range repeat {
			lengths[h.filled] = length
			h.filled++
		}
	}
	switch {
	case lengths[endOfBlockSymbol] == 0:
		return f.fail("invalid code -- missing end-of-block")
	case !h.codes.literals.build(lengths[:h.literalCount], newLiteralEntry, true):
		return f.fail("invalid literal/lengths set")
	case !h.codes.distances.build(lengths[h.literalCount:], newDistanceEntry, true):
		return f.fail("invalid distances set")
	}
	f.codes = &h.codes
	return f.advanceTo((*Inflater).decodeToken)
}
