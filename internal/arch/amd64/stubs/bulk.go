package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// BulkClobbers are the registers that the stubs in this file change, besides the scratch registers.
var BulkClobbers = []x86.Reg{x86.RSI, x86.RDI, x86.RDX, x86.RCX}

// EmitCopyShort emits the entry to copyStub for byte arrays. It copies each size from 4 to 16
// with the same four moves, because the lengths of strings are hard to predict.
func EmitCopyShort(m *macro.Assembler, copyStub mem.Addr) {
	a := newAssembler(m)
	a.Lea(x86.W64, x86.RCX, x86.Mem(x86.RDX, -4))
	a.Cmp(x86.W64, rcx, x86.Imm(12))
	a.JccTo(x86.Above, uintptr(copyStub))
	a.Shr(x86.W32, rdx, x86.Imm(3))
	a.Shl(x86.W32, rdx, x86.Imm(2))
	first, second := x86.X(amd64.FloatScratch), x86.X(amd64.FloatScratch2)
	a.Movd(first, x86.Mem(x86.RSI, 0))
	a.Movd(second, x86.Indexed(x86.RSI, x86.RDX, 1, 0))
	a.Mov(x86.W32, scratch, x86.Indexed(x86.RSI, x86.RCX, 1, 0))
	a.Sub(x86.W64, rsi, rdx)
	a.Mov(x86.W32, scratch2, x86.Indexed(x86.RSI, x86.RCX, 1, 0))
	a.Movd(x86.Mem(x86.RDI, 0), first)
	a.Movd(x86.Indexed(x86.RDI, x86.RDX, 1, 0), second)
	a.Mov(x86.W32, x86.Indexed(x86.RDI, x86.RCX, 1, 0), scratch)
	a.Sub(x86.W64, rdi, rdx)
	a.Mov(x86.W32, x86.Indexed(x86.RDI, x86.RCX, 1, 0), scratch2)
	a.Ret()
}

// EmitCopy emits the stub that copies rdx bytes from rsi to rdi. The ranges may overlap.
// It moves the widest pieces that fit, and covers an odd size with two that
// overlap. An element is never split, since the pieces start at multiples of its size.
func EmitCopy(m *macro.Assembler) {
	a := newAssembler(m)
	const vector, longRun = 16, 1024
	first, last := x86.X(amd64.FloatScratch), x86.X(amd64.FloatScratch2)
	from := func(index x86.Reg, disp int32) x86.Operand { return x86.Indexed(x86.RSI, index, 1, disp) }
	to := func(index x86.Reg, disp int32) x86.Operand { return x86.Indexed(x86.RDI, index, 1, disp) }
	large, backward, run := a.NewLabel(), a.NewLabel(), a.NewLabel()
	a.Cmp(x86.W64, rdx, x86.Imm(2*vector))
	a.Jcc(x86.Above, large)
	for size := int32(vector); size > 0; size /= 2 {
		smaller := a.NewLabel()
		a.Cmp(x86.W32, rdx, x86.Imm(int64(size)))
		a.JccShort(x86.Below, smaller)
		move, head, tail := func(dst, src x86.Operand) { a.Mov(x86.Width(size), dst, src) }, scratch, scratch2
		if size == vector {
			move, head, tail = func(dst, src x86.Operand) { a.SSE(x86.Movups, dst, src) }, first, last
		}
		move(head, x86.Mem(x86.RSI, 0))
		move(tail, from(x86.RDX, -size))
		move(x86.Mem(x86.RDI, 0), head)
		move(to(x86.RDX, -size), tail)
		a.Ret()
		a.Bind(smaller)
	}
	a.Ret()

	a.Bind(large)
	a.Mov(x86.W64, rcx, rdi)
	a.Sub(x86.W64, rcx, rsi)
	a.Cmp(x86.W64, rcx, rdx)
	a.Jcc(x86.Below, backward)
	a.SSE(x86.Movups, last, from(x86.RDX, -vector))
	a.Lea(x86.W64, amd64.Scratch, to(x86.RDX, -vector))
	a.Cmp(x86.W64, rdx, x86.Imm(longRun))
	a.Jcc(x86.AboveEqual, run)
	short := a.Here()
	a.Sub(x86.W64, rdx, x86.Imm(vector))
	a.Xor(x86.W32, rcx, rcx)
	up := a.Here()
	a.SSE(x86.Movups, first, from(x86.RCX, 0))
	a.SSE(x86.Movups, to(x86.RCX, 0), first)
	a.Add(x86.W64, rcx, x86.Imm(vector))
	a.Cmp(x86.W64, rcx, rdx)
	a.Jcc(x86.Below, up)
	a.SSE(x86.Movups, x86.Mem(amd64.Scratch, 0), last)
	a.Ret()

	a.Bind(run)
	a.Neg(x86.W64, rcx)
	a.Cmp(x86.W64, rcx, rdx) // the string instruction is slow on ranges that overlap
	a.Jcc(x86.Below, short)
	a.Mov(x86.W64, rcx, rdx)
	a.Shr(x86.W64, rcx, x86.Imm(3))
	a.RepMovs(x86.W64)
	a.SSE(x86.Movups, x86.Mem(amd64.Scratch, 0), last)
	a.Ret()

	a.Bind(backward)
	a.SSE(x86.Movups, first, x86.Mem(x86.RSI, 0))
	down := a.Here()
	a.SSE(x86.Movups, last, from(x86.RDX, -vector))
	a.SSE(x86.Movups, to(x86.RDX, -vector), last)
	a.Sub(x86.W64, rdx, x86.Imm(vector))
	a.Cmp(x86.W64, rdx, x86.Imm(vector))
	a.Jcc(x86.Above, down)
	a.SSE(x86.Movups, x86.Mem(x86.RDI, 0), first)
	a.Ret()
}

// EmitMarkCards emits the stub that marks the cards of rdx bytes at rdi. It changes only rcx and Scratch.
func EmitMarkCards(m *macro.Assembler, cardTable mem.Addr) {
	a := newAssembler(m)
	a.Lea(x86.W64, x86.RCX, x86.Indexed(x86.RDI, x86.RDX, 1, -1))
	a.Shr(x86.W64, rcx, x86.Imm(layout.CardShift))
	a.Mov(x86.W64, scratch, rdi)
	a.Shr(x86.W64, scratch, x86.Imm(layout.CardShift))
	next := a.Here()
	a.Mov(x86.W8, x86.Mem(amd64.Scratch, int32(cardTable)), x86.Imm(layout.CardDirty))
	a.Inc(x86.W64, scratch)
	a.Cmp(x86.W64, scratch, rcx)
	a.Jcc(x86.BelowEqual, next)
	a.Ret()
}

// EmitMismatch emits the stub that compares rdx bytes at rsi and rdi. Its result is the index
// of the first that differs, or rdx. It compares sixteen bytes at a time, then eight, then one.
func EmitMismatch(m *macro.Assembler) {
	a := newAssembler(m)
	x, y := x86.X(amd64.FloatScratch), x86.X(amd64.FloatScratch2)
	left, right := x86.Indexed(x86.RSI, amd64.Scratch, 1, 0), x86.Indexed(x86.RDI, amd64.Scratch, 1, 0)
	done, inVector, inWord := a.NewLabel(), a.NewLabel(), a.NewLabel()
	step := func(size int32, differ x86.Label, compare func()) {
		loop, next := a.Here(), a.NewLabel()
		a.Lea(x86.W64, x86.RCX, x86.Mem(amd64.Scratch, size))
		a.Cmp(x86.W64, rcx, rdx)
		a.JccShort(x86.Above, next)
		compare()
		a.Jcc(x86.NotZero, differ)
		a.Mov(x86.W64, scratch, rcx)
		a.Jmp(loop)
		a.Bind(next)
	}
	a.Xor(x86.W32, scratch, scratch)
	step(16, inVector, func() {
		a.SSE(x86.Movdqu, x, left)
		a.SSE(x86.Movdqu, y, right)
		a.SSE(x86.Pcmpeqb, x, y)
		a.SSE(x86.Pmovmskb, scratch2, x)
		a.Xor(x86.W32, scratch2, x86.Imm(0xffff))
	})
	step(8, inWord, func() {
		a.Mov(x86.W64, scratch2, left)
		a.Xor(x86.W64, scratch2, right)
	})
	step(1, done, func() {
		a.Movzx(x86.W32, amd64.Scratch2, x86.W8, left)
		a.Cmp(x86.W8, scratch2, right)
	})
	a.Bind(done)
	a.Ret()

	a.Bind(inWord)
	a.Bsf(x86.W64, amd64.Scratch2, scratch2)
	a.Shr(x86.W32, scratch2, x86.Imm(3))
	a.Add(x86.W64, scratch, scratch2)
	a.Ret()
	a.Bind(inVector)
	a.Bsf(x86.W32, amd64.Scratch2, scratch2)
	a.Add(x86.W64, scratch, scratch2)
	a.Ret()
}
