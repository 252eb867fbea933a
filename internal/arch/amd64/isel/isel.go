// Package isel is c2's instruction selection for x86-64, with the register constraints of
// the instructions that it selects. It implements codegen.Machine.
package isel

import (
	"gvm/c2/codegen"
	"gvm/c2/ir"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
)

type selector struct {
	*codegen.Emitter
	a      *x86.Assembler
	macros *macro.Assembler
}

var (
	scratch, scratch2 = x86.R(amd64.Scratch), x86.R(amd64.Scratch2)
	floatScratch      = x86.X(amd64.FloatScratch)
)

// NewMachine returns the instruction selector for e.
func NewMachine(e *codegen.Emitter) codegen.Machine {
	macros := masm.GetMachineAssembler(e.Asm)
	return &selector{Emitter: e, a: macro.GetEncoder(macros), macros: macros}
}

func (e *selector) EmitInstruction() {
	switch e.Op {
	case ir.Load:
		e.emitLoad()
	case ir.Store, ir.CompareAndSwap, ir.Swap, ir.FetchAndAdd:
		e.emitWrite()
	case ir.Copy, ir.Mismatch:
		e.emitBulk()
	case ir.VectorLoop:
		e.emitVectorLoop()
	default:
		if ir.IsFloating(e.Value.Kind) || ir.IsFloating(e.Args[0].Kind) {
			e.emitFloating()
		} else {
			e.emitInteger()
		}
	}
}

func (e *selector) EmitBranch(condition ir.Cond, target asm.Label) (offset int) {
	const forwardBranchSize = 6
	e.emitBranch(condition, target)
	return e.a.Len() - forwardBranchSize
}

// getSource returns argument n in a form that instructions of its kind accept as a source: a
// floating-point constant is in memory, and an integer constant beyond 32 bits is loaded into Scratch2.
func (e *selector) getSource(n int) x86.Operand {
	o := e.GetArg(n)
	switch {
	case o.IsImm() && ir.IsFloating(e.Args[n].Kind):
		return macro.GetFloatConstant(e.macros, o.Imm())
	case o.IsImm() && !o.IsImm32():
		e.a.Mov(x86.W64, scratch2, o)
		return scratch2
	}
	return o
}
