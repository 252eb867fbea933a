package classfile

import "encoding/binary"

// A reader consumes big-endian values, and fails when they run out.
type reader struct {
	data []byte
	pos  int
}

func failTruncated() { fail("Truncated class file") }

func (r *reader) bytes(n int) []byte {
	if n > r.remaining() {
		failTruncated()
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

func (r *reader) remaining() int { return len(r.data) - r.pos }
func (r *reader) u1() int        { return int(r.bytes(1)[0]) }
func (r *reader) u2() int        { return u2(r.bytes(2)) }
func (r *reader) u4() int        { return u4(r.bytes(4)) }
func (r *reader) index() Index   { return Index(r.u2()) }

func u2(b []byte) int { return int(binary.BigEndian.Uint16(b)) }
func u4(b []byte) int { return int(binary.BigEndian.Uint32(b)) }

// list reads a 16-bit count and that many items.
func list[T any](r *reader, item func(*reader) T) []T {
	n := r.u2()
	if n > r.remaining() {
		failTruncated()
	}
	items := make([]T, n)
	for i := range items {
		items[i] = item(r)
	}
	return items
}
