package zlib

// A bitReader takes a byte from the input only when a bit of it is needed,
// which is what makes the count of bytes read exact. Bits that were taken but
// not yet dropped wait in it for the next call.
type bitReader struct {
	in    []byte // the rest of this call's input
	bits  uint64 // zero above count
	count uint
}

// ensureBits reports whether n bits are there, or could be taken.
func (r *bitReader) ensureBits(n uint) bool {
	for ; r.count < n; r.count += 8 {
		if len(r.in) == 0 {
			return false
		}
		r.bits |= uint64(r.in[0]) << r.count
		r.in = r.in[1:]
	}
	return true
}

// take drops and returns n bits, which are there.
func (r *bitReader) take(n uint) int {
	v := r.bits & (1<<n - 1)
	r.bits >>= n
	r.count -= n
	return int(v)
}

func (r *bitReader) alignToByte() { r.take(r.count % 8) }

// decodeSymbol decodes one code, and returns its entry and the value of its extra
// bits. If the input ends before the last of these, it drops nothing.
func (r *bitReader) decodeSymbol(t *table) (e entry, extra int, ok bool) {
	for e = t.lookup(r.bits); e.codeBits() > r.count; e = t.lookup(r.bits) {
		if !r.ensureBits(r.count + 1) {
			return 0, 0, false
		}
	}
	if !r.ensureBits(e.codeBits() + e.extraBits()) {
		return 0, 0, false
	}
	r.take(e.codeBits())
	return e, r.take(e.extraBits()), true
}
