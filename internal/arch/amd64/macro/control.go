package macro

import (
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/mem"
)

var conditions = [...]x86.Cond{
	asm.Equal: x86.Equal, asm.NotEqual: x86.NotEqual,
	asm.Less: x86.Less, asm.GreaterEqual: x86.GreaterEqual, asm.Greater: x86.Greater, asm.LessEqual: x86.LessEqual,
	asm.Below: x86.Below, asm.AboveEqual: x86.AboveEqual, asm.Above: x86.Above, asm.BelowEqual: x86.BelowEqual,
}

func (a *Assembler) Jump(target asm.Label)           { a.x.Jmp(target) }
func (a *Assembler) JumpToStub(stub mem.Addr)        { a.x.JmpTo(uintptr(stub)) }
func (a *Assembler) JumpIndirect(target x86.Operand) { a.x.JmpIndirect(target) }

func (a *Assembler) JumpThroughTable(index x86.Reg, targets []asm.Label) {
	a.x.JmpIndirect(x86.Table(a.Data(8, func() {
		for _, target := range targets {
			a.x.LabelAddress64(target)
		}
	}), index, 8))
}

func (a *Assembler) BranchIf(condition asm.Condition, w asm.Width, x, y x86.Operand, target asm.Label) {
	a.x.Cmp(w, x, y)
	a.x.Jcc(conditions[condition], target)
}

func (a *Assembler) BranchToStubIf(condition asm.Condition, w asm.Width, x, y x86.Operand, stub mem.Addr) {
	a.x.Cmp(w, x, y)
	a.x.JccTo(conditions[condition], uintptr(stub))
}

func (a *Assembler) BranchIfZero(w asm.Width, x x86.Operand, target asm.Label) {
	a.compareWithZero(w, x)
	a.x.Jcc(x86.Zero, target)
}

func (a *Assembler) BranchIfNotZero(w asm.Width, x x86.Operand, target asm.Label) {
	a.compareWithZero(w, x)
	a.x.Jcc(x86.NotZero, target)
}

func (a *Assembler) compareWithZero(w asm.Width, x x86.Operand) {
	if x.IsReg() {
		a.x.Test(w, x, x)
	} else {
		a.x.Cmp(w, x, x86.Imm(0))
	}
}

func (a *Assembler) BranchIfAllClear(w asm.Width, x x86.Operand, mask int64, target asm.Label) {
	a.x.Test(w, x, x86.Imm(mask))
	a.x.Jcc(x86.Zero, target)
}

func (a *Assembler) BranchIfAnySet(w asm.Width, x x86.Operand, mask int64, target asm.Label) {
	a.x.Test(w, x, x86.Imm(mask))
	a.x.Jcc(x86.NotZero, target)
}

func (a *Assembler) Unreachable() { a.x.Ud2() }
