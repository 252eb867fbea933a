// Package x86 assembles x86-64 machine code for the macro assembler, instruction selection and the stubs.
//
// Methods are named after instructions and take their operands in Intel's
// order, destination first. Each picks the shortest encoding of exactly the
// instruction asked for, so none changes the flags unexpectedly.
//
//	var a x86.Assembler
//	done := a.NewLabel()
//	a.Mov(x86.W32, x86.R(x86.RAX), x86.Mem(x86.RSI, 12))
//	a.Test(x86.W32, x86.R(x86.RAX), x86.R(x86.RAX))
//	a.JccShort(x86.NoSign, done)
//	a.Neg(x86.W32, x86.R(x86.RAX))
//	a.Bind(done)
//	a.Ret()
//	code := a.Finish(address)
//
// Operands that no instruction takes are a bug in the caller, and panic.
package x86

import (
	"math/bits"

	"gvm/internal/arch/asm"
)

// An Assembler collects the code of one method or stub. The zero value is
// ready to use, and one that is reused through Reset stops allocating.
type Assembler struct {
	asm.Buffer
	fixups []fixup
}

// Reset empties the assembler, keeping its buffers.
func (a *Assembler) Reset() {
	a.Buffer.Reset()
	a.fixups = a.fixups[:0]
}

// nops holds the no-operation of each length that Intel's manual recommends.
var nops = [...]string{
	1: "\x90",
	2: "\x66\x90",
	3: "\x0f\x1f\x00",
	4: "\x0f\x1f\x40\x00",
	5: "\x0f\x1f\x44\x00\x00",
	6: "\x66\x0f\x1f\x44\x00\x00",
	7: "\x0f\x1f\x80\x00\x00\x00\x00",
	8: "\x0f\x1f\x84\x00\x00\x00\x00\x00",
	9: "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// Nop emits n bytes that do nothing: one instruction, if n is at most 9.
func (a *Assembler) Nop(n int) {
	for n > 0 {
		size := min(n, len(nops)-1)
		a.Code = append(a.Code, nops[size]...)
		n -= size
	}
}

// Align pads with no-operations until Len is a multiple of n, a power of two.
func (a *Assembler) Align(n int) {
	require(bits.OnesCount(uint(n)) == 1, "an alignment must be a power of two")
	a.Nop(-a.Len() & (n - 1))
}

func require(ok bool, rule string) {
	if !ok {
		panic(asm.Misuse(rule))
	}
}
