// Package macro implements the primitives of the macro assembler for x86-64.
//
// The interface machine in package masm specifies each method of Assembler, so the comments
// here say only what is particular to this machine. Code that is specific to x86-64
// reaches the instructions themselves through GetEncoder.
package macro

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
)

// Assembler is the machine-specific half of masm.Assembler. It must be Reset before its
// first use, and must not be copied afterwards.
type Assembler struct {
	*asm.Buffer // that of x

	x              x86.Assembler // not embedded, so that portable code cannot name an instruction
	referenceShift uint8
	floatConstants map[int64]asm.Label // by their bits
}

var (
	rax, rcx, rdx, rsp = x86.R(x86.RAX), x86.R(x86.RCX), x86.R(x86.RDX), x86.R(x86.RSP)
	scratch, scratch2  = x86.R(amd64.Scratch), x86.R(amd64.Scratch2)
)

// GetEncoder returns the instruction encoder that a writes through.
func GetEncoder(a *Assembler) *x86.Assembler { return &a.x }

func (a *Assembler) Reset(referenceShift uint8) {
	a.x.Reset()
	a.Buffer, a.referenceShift, a.floatConstants = &a.x.Buffer, referenceShift, nil
}

func (a *Assembler) Align(alignment int)        { a.x.Align(alignment) }
func (a *Assembler) EmitData() int              { return a.Buffer.EmitData(a.x.Align) }
func (a *Assembler) Finish(base uintptr) []byte { return a.x.Finish(base) }

// GetFloatConstant returns a memory operand that holds bits. Equal constants of one method share it.
func GetFloatConstant(a *Assembler, bits int64) x86.Operand {
	if a.floatConstants == nil {
		a.floatConstants = map[int64]asm.Label{}
	}
	if a.floatConstants[bits] == 0 {
		a.floatConstants[bits] = a.Data(8, func() { a.Data64(uint64(bits)) })
	}
	return x86.AtLabel(a.floatConstants[bits])
}
