package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
)

// BigInteger keeps a number as ints, most significant first. The stubs copy their
// operands to the stack as 64-bit limbs, least significant first, and work on those.

// The offsets of the limb arrays, below the stack pointer, in the margin below every stack limit.
const (
	limbBytes  = 4*layout.MaxBignumInts + 64
	limbsX     = -2 * limbBytes
	limbsY     = -3 * limbBytes
	limbsN     = -4 * limbBytes
	limbsTotal = -6 * limbBytes
)

func getLimb(area int32, index x86.Reg) x86.Operand { return x86.Indexed(x86.RSP, index, 8, area) }

// emitLimbLoop pairs the limbs from rax on with the ints of an array, from its end. Scratch
// is the address of the more significant int of a pair, for pair, or of the unpaired one, for odd.
func (a *assembler) emitLimbLoop(array, length x86.Reg, pair, odd func()) {
	test, done := a.NewLabel(), a.NewLabel()
	a.Lea(x86.W64, amd64.Scratch, a.macros.Element(array, length, 4, layout.ArrayData))
	a.Mov(x86.W32, scratch2, x86.R(length))
	a.JmpShort(test)
	loop := a.Here()
	a.Sub(x86.W64, scratch, x86.Imm(8))
	pair()
	a.Inc(x86.W32, rax)
	a.Bind(test)
	a.Sub(x86.W32, scratch2, x86.Imm(2))
	a.Jcc(x86.GreaterEqual, loop)
	a.Test(x86.W32, scratch2, x86.Imm(1))
	a.JccShort(x86.Zero, done)
	a.Sub(x86.W64, scratch, x86.Imm(4))
	odd()
	a.Inc(x86.W32, rax)
	a.Bind(done)
}

// unpack copies an array to limbs, and leaves their number in rax.
func (a *assembler) unpack(area int32, array, length x86.Reg) {
	a.Xor(x86.W32, rax, rax)
	a.emitLimbLoop(array, length, func() {
		a.Mov(x86.W64, rbx, x86.Mem(amd64.Scratch, 0))
		a.Rol(x86.W64, rbx, x86.Imm(32))
		a.Mov(x86.W64, getLimb(area, x86.RAX), rbx)
	}, func() {
		a.Mov(x86.W32, rbx, x86.Mem(amd64.Scratch, 0))
		a.Mov(x86.W64, getLimb(area, x86.RAX), rbx)
	})
}

// pack copies the total's limbs from rax on to an array.
func (a *assembler) pack(array, length x86.Reg) {
	a.emitLimbLoop(array, length, func() {
		a.Mov(x86.W64, rbx, getLimb(limbsTotal, x86.RAX))
		a.Rol(x86.W64, rbx, x86.Imm(32))
		a.Mov(x86.W64, x86.Mem(amd64.Scratch, 0), rbx)
	}, func() {
		a.Mov(x86.W32, rbx, getLimb(limbsTotal, x86.RAX))
		a.Mov(x86.W32, x86.Mem(amd64.Scratch, 0), rbx)
	})
}

// emitCountedLoop runs body with i from 0 to n-1, where n is at least 1.
func (a *assembler) emitCountedLoop(i, n x86.Reg, body func()) {
	a.Xor(x86.W32, x86.R(i), x86.R(i))
	loop := a.Here()
	body()
	a.Inc(x86.W32, x86.R(i))
	a.Cmp(x86.W32, x86.R(i), x86.R(n))
	a.Jcc(x86.Below, loop)
}

// The registers of the multiplications.
const (
	rowLimbs, rows, row = x86.R12, x86.R13, x86.R14
	factor, carry       = x86.RBP, x86.RBX
)

// addRow adds factor times the limbs of an area to the total, from its limb row on.
// It leaves the carry out, and in Scratch the address of the limb that it belongs to.
func (a *assembler) addRow(area int32) {
	a.Lea(x86.W64, amd64.Scratch, getLimb(limbsTotal, row))
	a.Xor(x86.W32, x86.R(carry), x86.R(carry))
	a.emitCountedLoop(amd64.Scratch2, rowLimbs, func() {
		sum := x86.Indexed(amd64.Scratch, amd64.Scratch2, 8, 0)
		a.Mov(x86.W64, rax, getLimb(area, amd64.Scratch2))
		a.Mul(x86.W64, x86.R(factor))
		a.Add(x86.W64, rax, sum)
		a.Adc(x86.W64, rdx, x86.Imm(0))
		a.Add(x86.W64, rax, x86.R(carry))
		a.Adc(x86.W64, rdx, x86.Imm(0))
		a.Mov(x86.W64, sum, rax)
		a.Mov(x86.W64, x86.R(carry), rdx)
	})
	a.Lea(x86.W64, amd64.Scratch, x86.Indexed(amd64.Scratch, rowLimbs, 8, 0))
}

// multiplyLimbs is long multiplication of X, which has rowLimbs, by Y, which has rows.
func (a *assembler) multiplyLimbs() {
	a.emitCountedLoop(row, rowLimbs, func() { a.Mov(x86.W64, getLimb(limbsTotal, row), x86.Imm(0)) })
	a.emitCountedLoop(row, rows, func() {
		a.Mov(x86.W64, x86.R(factor), getLimb(limbsY, row))
		a.addRow(limbsX)
		a.Mov(x86.W64, x86.Mem(amd64.Scratch, 0), x86.R(carry))
	})
}

func (a *assembler) multiplyInts() {
	x, xLength, y, yLength, product := amd64.Args[0], amd64.Args[1], amd64.Args[2], amd64.Args[3], amd64.Args[4]
	a.unpack(limbsX, x, xLength)
	a.Mov(x86.W32, x86.R(rowLimbs), rax)
	a.unpack(limbsY, y, yLength)
	a.Mov(x86.W32, x86.R(rows), rax)
	a.Add(x86.W32, x86.R(yLength), x86.R(xLength))
	a.multiplyLimbs()
	a.Xor(x86.W32, rax, rax)
	a.pack(product, yLength)
	a.Ret()
}

// montgomery computes a*b/R mod n, where R is 2 to the width of n (Montgomery, 1985).
// Each row adds the multiple of n that clears one more low limb of the product.
func (a *assembler) montgomery() {
	length, inverse, product, overflow := amd64.Args[3], amd64.Args[4], amd64.Args[5], x86.R(x86.RCX)
	for n, area := range []int32{limbsX, limbsY, limbsN} {
		a.unpack(area, amd64.Args[n], length)
	}
	a.Mov(x86.W32, x86.R(rowLimbs), rax)
	a.Mov(x86.W32, x86.R(rows), rax)
	a.multiplyLimbs()
	a.Xor(x86.W32, overflow, overflow)
	a.emitCountedLoop(row, rows, func() {
		a.Mov(x86.W64, x86.R(factor), getLimb(limbsTotal, row))
		a.Imul(x86.W64, factor, x86.R(inverse))
		a.addRow(limbsN)
		a.Neg(x86.W32, overflow) // into the carry flag
		a.Adc(x86.W64, x86.Mem(amd64.Scratch, 0), x86.R(carry))
		a.Setcc(x86.Carry, overflow)
		a.Movzx(x86.W32, x86.RCX, x86.W8, overflow)
	})

	// Subtract n into the cleared low half. That is the result, unless it is negative.
	a.Lea(x86.W64, amd64.Scratch, getLimb(limbsTotal, rows))
	a.Xor(x86.W32, rdx, rdx)
	a.emitCountedLoop(row, rows, func() {
		a.Mov(x86.W64, rax, x86.Indexed(amd64.Scratch, row, 8, 0))
		a.Neg(x86.W32, rdx)
		a.Sbb(x86.W64, rax, getLimb(limbsN, row))
		a.Sbb(x86.W32, rdx, rdx)
		a.Mov(x86.W64, getLimb(limbsTotal, row), rax)
	})
	a.Xor(x86.W32, rax, rax)
	a.Add(x86.W32, overflow, rdx)
	a.Cmov(x86.Sign, x86.W32, x86.RAX, x86.R(rows))
	a.pack(product, length)
	a.Ret()
}
