package isel

import (
	"gvm/c2/ir"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

var (
	signedConds   = [...]x86.Cond{ir.Lt: x86.Less, ir.Eq: x86.Equal, ir.Le: x86.LessEqual, ir.Gt: x86.Greater, ir.Ne: x86.NotEqual, ir.Ge: x86.GreaterEqual}
	unsignedConds = [...]x86.Cond{ir.Lt: x86.Below, ir.Eq: x86.Equal, ir.Le: x86.BelowEqual, ir.Gt: x86.Above, ir.Ne: x86.NotEqual, ir.Ge: x86.AboveEqual}
)

// emitCompare compares the first two arguments, which are not floating, and returns the
// condition code that corresponds to cond.
func (e *selector) emitCompare(cond ir.Cond) x86.Cond {
	w, x, y := asm.WidthOf(e.Args[0].Kind), e.getSource(0), e.getSource(1)
	switch {
	case e.Has(ir.ComparesClass):
		e.RecordFault(e.a.Len())
		e.a.Cmp(x86.W32, e.Asm.Field(x.Reg(), layout.ObjectClass), y)
	case x.IsReg() && y == x86.Imm(0):
		e.a.Test(w, x, x)
	default:
		e.a.Cmp(w, x, y)
	}
	if cond&ir.Unsigned != 0 {
		return unsignedConds[cond&^ir.Unsigned]
	}
	return signedConds[cond]
}

// emitBranch jumps if cond holds of the first two arguments.
func (e *selector) emitBranch(cond ir.Cond, to x86.Label) {
	a, kind := e.a, e.Args[0].Kind
	if !ir.IsFloating(kind) {
		a.Jcc(e.emitCompare(cond), to)
		return
	}
	// A NaN sets the flags of Below and Equal, and also Parity. So order the operands such
	// that cond holds for a NaN exactly if it holds for Below.
	x, y := e.getSource(0), e.getSource(1)
	if nan, below := cond&ir.Unordered != 0, cond&ir.Lt != 0; nan != below && !cond.IsEquality() {
		if !y.IsXMM() {
			e.Asm.MoveValue(kind, floatScratch, y)
			y = floatScratch
		}
		x, y, cond = y, x, cond.Swap()
	}
	a.SSE(macro.ChooseScalar(kind, x86.Ucomiss, x86.Ucomisd), x, y)
	switch cond {
	case ir.Eq:
		unordered := a.NewLabel()
		a.JccShort(x86.Parity, unordered)
		a.Jcc(x86.Equal, to)
		a.Bind(unordered)
	case ir.Ne | ir.Unordered:
		a.Jcc(x86.Parity, to)
		a.Jcc(x86.NotEqual, to)
	default:
		a.Jcc(unsignedConds[cond&^ir.Unordered], to)
	}
}
