// Package mem maps memory outside the Go heap and is the only way to touch it.
//
// Nothing mapped here holds a Go pointer, and Go's collector never moves or
// frees it, which is why an address may be kept as a plain number.
package mem

import (
	"sync/atomic"
	"unsafe"
)

// Addr is an address outside the Go heap.
type Addr uintptr

// Word is what plain loads and stores move.
type Word interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64 | ~uintptr
}

// Pointer is sound because a never points into memory that Go manages.
func (a Addr) Pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }

// Plus returns the address offset bytes from a.
func (a Addr) Plus(offset int) Addr { return a + Addr(offset) }

// At views the memory at a as one T.
func (a Addr) At[T Word]() *T { return (*T)(a.Pointer()) }

// Slice views the memory at a as n values of T.
func (a Addr) Slice[T Word](n int) []T { return unsafe.Slice((*T)(a.Pointer()), n) }

// Of returns the address of mapped memory that is held as a slice.
func Of(mapped []byte) Addr { return Addr(unsafe.Pointer(unsafe.SliceData(mapped))) }

func (a Addr) U8() uint8       { return *(*uint8)(a.Pointer()) }
func (a Addr) U16() uint16     { return *(*uint16)(a.Pointer()) }
func (a Addr) U32() uint32     { return *(*uint32)(a.Pointer()) }
func (a Addr) U64() uint64     { return *(*uint64)(a.Pointer()) }
func (a Addr) SetU8(v uint8)   { *(*uint8)(a.Pointer()) = v }
func (a Addr) SetU16(v uint16) { *(*uint16)(a.Pointer()) = v }
func (a Addr) SetU32(v uint32) { *(*uint32)(a.Pointer()) = v }
func (a Addr) SetU64(v uint64) { *(*uint64)(a.Pointer()) = v }

// Low reads an address stored in 32 bits, as those of code and metadata are.
func (a Addr) Low() Addr { return Addr(a.U32()) }

// SetLow stores an address in 32 bits.
func (a Addr) SetLow(v Addr) { a.SetU32(uint32(v)) }

// Atomic32 gives sequentially consistent access to the word at a.
func (a Addr) Atomic32() *atomic.Uint32 { return (*atomic.Uint32)(a.Pointer()) }

// Atomic64 gives sequentially consistent access to the word at a.
func (a Addr) Atomic64() *atomic.Uint64 { return (*atomic.Uint64)(a.Pointer()) }

// Clear zeroes n bytes.
func Clear(a Addr, n int) { clear(a.Slice[byte](n)) }

// Copy moves n bytes, which may overlap. Another thread may see a torn value.
func Copy(dst, src Addr, n int) { copy(dst.Slice[byte](n), src.Slice[byte](n)) }

// CopyElements moves n elements of 1<<log2Size bytes, which may overlap, and
// never tears one. Go's copy makes no such promise.
func CopyElements(dst, src Addr, n int, log2Size uint8) {
	switch log2Size {
	case 0:
		Copy(dst, src, n)
	case 1:
		copyEach(dst.Slice[uint16](n), src.Slice[uint16](n), dst <= src)
	case 2:
		copyEach(dst.Slice[uint32](n), src.Slice[uint32](n), dst <= src)
	default:
		copyEach(dst.Slice[uint64](n), src.Slice[uint64](n), dst <= src)
	}
}

func copyEach[T Word](dst, src []T, isAscending bool) {
	dst = dst[:len(src)]
	if isAscending {
		//lint:ignore S1001 copy may tear an element that another thread reads
		for i := range src {
			dst[i] = src[i]
		}
		return
	}
	for i := len(src) - 1; i >= 0; i-- {
		dst[i] = src[i]
	}
}

// AlignUp rounds n up to a multiple of to, a power of two.
func AlignUp[T ~int | ~uintptr](n, to T) T { return (n + to - 1) &^ (to - 1) }

// Atomics views a region as words with sequentially consistent access.
func Atomics(r Region) []atomic.Uint32 { return unsafe.Slice(r.Start.Atomic32(), r.Size()/4) }
