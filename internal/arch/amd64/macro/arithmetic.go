package macro

import (
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
)

var (
	aluOps   = [...]x86.ALUOp{asm.Add: x86.Add, asm.Sub: x86.Sub, asm.And: x86.And, asm.Or: x86.Or, asm.Xor: x86.Xor}
	shiftOps = [...]x86.ShiftOp{asm.ShiftLeft: x86.Shl, asm.ShiftRight: x86.Sar, asm.UnsignedShiftRight: x86.Shr}
)

// Binary copies x to dst first, because most instructions overwrite their first operand.
func (a *Assembler) Binary(op asm.BinaryOp, w asm.Width, dst, x, y x86.Operand) {
	switch op {
	case asm.Div:
		a.divide(w, x, y)
		a.Move(w, dst, rax)
	case asm.Rem:
		a.divide(w, x, y)
		a.Move(w, dst, rdx)
	case asm.Mul:
		if y.IsImm() {
			a.x.ImulImm(w, dst.Reg(), x, y.Imm())
			return
		}
		a.Move(w, dst, x)
		a.x.Imul(w, dst.Reg(), y)
	case asm.ShiftLeft, asm.ShiftRight, asm.UnsignedShiftRight:
		if !y.IsImm() {
			a.Move(asm.W32, rcx, y)
			y = rcx
		}
		a.Move(w, dst, x)
		a.x.Shift(shiftOps[op], w, dst, y)
	case asm.SetBit:
		a.Move(w, dst, x)
		a.x.Bts(w, dst, y)
	case asm.FlipBit:
		a.Move(w, dst, x)
		a.x.Btc(w, dst, y)
	default:
		a.Move(w, dst, x)
		a.x.ALU(aluOps[op], w, dst, y)
	}
}

// divide leaves the quotient in rax and the remainder in rdx. idiv faults on the one
// quotient that overflows, so a divisor of -1 takes a separate path.
func (a *Assembler) divide(w asm.Width, dividend, divisor x86.Operand) {
	done := a.NewLabel()
	a.Move(w, rax, dividend)
	a.x.Cmp(w, divisor, x86.Imm(-1))
	a.x.Jcc(x86.Equal, a.Cold(func() {
		a.x.Neg(w, rax)
		a.x.Xor(asm.W32, rdx, rdx)
		a.x.Jmp(done)
	}))
	if w == asm.W64 {
		a.x.Cqo()
	} else {
		a.x.Cdq()
	}
	a.x.Idiv(w, divisor)
	a.Bind(done)
}

func (a *Assembler) Negate(w asm.Width, dst, x x86.Operand) {
	a.Move(w, dst, x)
	a.x.Neg(w, dst)
}

func (a *Assembler) Increment(counter x86.Operand) { a.x.Inc(asm.W32, counter) }

func (a *Assembler) SetIf(condition asm.Condition, w asm.Width, dst x86.Reg, x, y x86.Operand) {
	a.x.Cmp(w, x, y)
	a.selectConstant(conditions[condition], dst, 1, 0)
}

// selectConstant sets dst to ifTrue if the flags satisfy condition, and to ifFalse otherwise.
func (a *Assembler) selectConstant(condition x86.Cond, dst x86.Reg, ifTrue, ifFalse int32) {
	a.x.Mov(asm.W32, x86.R(dst), x86.Imm(int64(ifFalse)))
	if ifTrue == 1 && ifFalse == 0 {
		a.x.Setcc(condition, x86.R(dst))
		return
	}
	a.x.Mov(asm.W32, scratch, x86.Imm(int64(ifTrue)))
	a.x.Cmov(condition, asm.W32, dst, scratch)
}

func (a *Assembler) CompareIntegers(w asm.Width, dst x86.Reg, x, y x86.Operand) {
	a.x.Cmp(w, x, y)
	a.setSign(dst, x86.Greater, x86.Less)
}

// setSign sets dst to 1 if the flags satisfy positive, to -1 if they satisfy negative, and otherwise to 0.
func (a *Assembler) setSign(dst x86.Reg, positive, negative x86.Cond) {
	a.x.Setcc(positive, x86.R(dst))
	a.x.Setcc(negative, scratch)
	a.x.Sub(asm.W8, x86.R(dst), scratch)
	a.x.Movsx(asm.W32, dst, asm.W8, x86.R(dst))
}
