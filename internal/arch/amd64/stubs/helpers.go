package stubs

import (
	"slices"

	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
)

// loadDataAddresses turns references to arrays into the addresses of their first elements.
func (a *assembler) loadDataAddresses(arrays ...x86.Reg) {
	for _, array := range arrays {
		a.Lea(x86.W64, array, a.macros.Field(array, layout.ArrayData))
	}
}

// loadElementAddress turns a reference to an array into the address of one of its elements.
func (a *assembler) loadElementAddress(array, index x86.Reg, size int) {
	a.Lea(x86.W64, array, a.macros.Element(array, index, size, layout.ArrayData))
}

// compareRemaining sets the flags, and returns the condition "fewer than n elements remain from rdx to rcx".
func (a *assembler) compareRemaining(n int32) x86.Cond {
	a.Lea(x86.W64, amd64.Scratch2, x86.Mem(x86.RDX, n))
	a.Cmp(x86.W64, scratch2, rcx)
	return x86.Greater
}

// emitLoop emits body in a loop that advances rdx by step while at least step elements remain below rcx.
func (a *assembler) emitLoop(step int32, body func()) {
	test := a.NewLabel()
	a.Jmp(test)
	loop := a.Here()
	body()
	a.Add(x86.W32, rdx, x86.Imm(int64(step)))
	a.Bind(test)
	a.Jcc(a.compareRemaining(step).Negate(), loop)
}

// getInput returns the memory at rsi + rdx + offset, where rdx is the index of emitLoop.
func getInput(offset int) x86.Operand { return x86.Indexed(x86.RSI, x86.RDX, 1, int32(offset)) }

// The rest is shorthand for 128-bit vectors, in the encoding that lets memory be unaligned.

func (a *assembler) emitVectorOp(op x86.VectorOp, dst, x x86.XMM, y x86.Operand) {
	a.VEX(op, x86.L128, dst, x, y)
}

func (a *assembler) xorVector(dst x86.XMM, src x86.Operand) { a.emitVectorOp(x86.Pxor, dst, dst, src) }

func (a *assembler) copyVector(dst x86.XMM, src x86.Operand) {
	a.VEXUnary(x86.Movdqu, x86.L128, x86.X(dst), src)
}

func (a *assembler) storeVector(dst x86.Operand, src x86.XMM) {
	a.VEXUnary(x86.Movdqu, x86.L128, dst, x86.X(src))
}

// Orders of four ints, for shuffle.
const (
	swapPairs   = 0b10_11_00_01
	swapHalves  = 0b01_00_11_10
	reverseInts = 0b00_01_10_11
)

func (a *assembler) shuffle(dst x86.XMM, src x86.Operand, order uint8) {
	a.VEXUnaryImm(x86.Pshufd, x86.L128, x86.X(dst), src, order)
}

// newRepeatedConstant returns a constant vector that repeats some bytes.
func (a *assembler) newRepeatedConstant(bytes ...byte) x86.Operand {
	return x86.AtLabel(a.Data(16, func() { a.Bytes(slices.Repeat(bytes, 16/len(bytes))...) }))
}

// newLongPairConstant returns a constant vector of two longs.
func (a *assembler) newLongPairConstant(low, high uint64) x86.Operand {
	return x86.AtLabel(a.Data(16, func() {
		a.Data64(low)
		a.Data64(high)
	}))
}

// newByteSwapConstant returns the constant with which Pshufb reverses the bytes of each word of a size.
func (a *assembler) newByteSwapConstant(size byte) x86.Operand {
	order := make([]byte, 16)
	for i := range order {
		order[i] = byte(i) ^ (size - 1)
	}
	return a.newRepeatedConstant(order...)
}

// loadSwapped loads a vector and rearranges its bytes.
func (a *assembler) loadSwapped(dst x86.XMM, src, order x86.Operand) {
	a.copyVector(dst, src)
	a.emitVectorOp(x86.Pshufb, dst, dst, order)
}
