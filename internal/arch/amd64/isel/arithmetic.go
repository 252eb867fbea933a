package isel

import (
	"math"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
)

var aluOps = [...]x86.ALUOp{ir.Add: x86.Add, ir.Sub: x86.Sub, ir.And: x86.And, ir.Or: x86.Or, ir.Xor: x86.Xor}

func (e *selector) emitInteger() {
	a, dst, kind := e.a, e.GetResult(), e.Args[0].Kind
	w, r := asm.WidthOf(kind), dst.Reg()
	switch e.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Mul:
		e.emitBinary(e.Op, dst)
	case ir.Overflows:
		e.emitBinary(ir.Op(e.Aux), scratch)
		e.setIf(x86.Overflow)
	case ir.Div:
		e.Asm.Binary(asm.Div, w, dst, e.GetArg(0), e.GetArg(1))
	case ir.Rem:
		e.Asm.Binary(asm.Rem, w, dst, e.GetArg(0), e.GetArg(1))
	case ir.MulHigh:
		e.MoveArg(x86.R(x86.RAX), 1)
		a.ImulWide(w, e.getSource(0))
	case ir.Shl, ir.Shr, ir.Ushr, ir.Rotl:
		e.emitShift(w, dst)
	case ir.Neg:
		e.Asm.Negate(w, dst, e.GetArg(0))
	case ir.Abs:
		e.MoveArg(scratch, 0)
		e.MoveArg(dst, 0)
		a.Neg(w, dst)
		a.Cmov(x86.Sign, w, r, scratch)
	case ir.ByteSwap:
		e.MoveArg(dst, 0)
		a.Bswap(w, r)
	case ir.BitCount:
		a.Popcnt(w, r, e.getSource(0))
	case ir.LeadingZeros:
		a.Lzcnt(w, r, e.getSource(0))
	case ir.TrailingZeros:
		a.Tzcnt(w, r, e.getSource(0))
	case ir.Convert:
		if bounds := ir.BoundsOf(e.Args[0]); kind == ir.Int && bounds.Min < 0 && e.Aux != ir.ZeroExtend {
			a.Movsx(x86.W64, r, x86.W32, e.getSource(0))
		} else if dst != e.getSource(0) || kind == ir.Long && (bounds.Min < 0 || bounds.Max > math.MaxUint32) {
			a.Mov(x86.W32, dst, e.getSource(0))
		}
	case ir.Narrow:
		e.Asm.Convert(e.Mem, kind, dst, e.getSource(0))
		if e.Mem == classfile.Boolean {
			a.And(x86.W32, dst, x86.Imm(1))
		}
	case ir.Compare:
		e.Asm.CompareIntegers(w, r, e.GetArg(0), e.getSource(1))
	case ir.Test:
		e.setIf(e.emitCompare(e.Cond))
	case ir.Select:
		e.emitSelect(dst)
	default:
		panic("isel: no instruction for " + e.Op.String())
	}
}

func (e *selector) setIf(cond x86.Cond) {
	e.a.Setcc(cond, e.GetResult())
	e.a.Movzx(x86.W32, e.GetResult().Reg(), x86.W8, e.GetResult())
}

// emitBinary computes x op y in dst, which may be the register of x or of y.
func (e *selector) emitBinary(op ir.Op, dst x86.Operand) {
	a, w := e.a, asm.WidthOf(e.Args[0].Kind)
	if op == ir.And && w == x86.W64 && e.Args[1].Is(math.MaxUint32) && !e.Args[0].IsConst() {
		a.Mov(x86.W32, dst, e.GetArg(0))
		return
	}
	x, y := e.GetArg(0), e.getSource(1)
	if dst == y && op != ir.Sub {
		x, y = y, x
	}
	keepFlags := e.Op == ir.Overflows
	switch {
	case op == ir.Mul && x.IsReg() && (y == x86.Imm(3) || y == x86.Imm(5) || y == x86.Imm(9)) && !keepFlags:
		a.Lea(w, dst.Reg(), x86.Indexed(x.Reg(), x.Reg(), int(y.Imm()-1), 0))
	case op == ir.Mul && x.IsReg() && y == x86.Imm(31) && !keepFlags: // common in hash functions, where the latency of imul matters
		a.Mov(w, scratch2, x)
		e.Asm.Move(w, dst, x)
		a.Shl(w, dst, x86.Imm(5))
		a.Sub(w, dst, scratch2)
	case op == ir.Mul && y.IsImm32() && !x.IsImm():
		a.ImulImm(w, dst.Reg(), x, y.Imm())
	case op == ir.Add && dst != x && x.IsReg() && y.IsReg() && !keepFlags:
		a.Lea(w, dst.Reg(), x86.Indexed(x.Reg(), y.Reg(), 1, 0))
	case op == ir.Add && dst != x && x.IsReg() && y.IsImm32() && !keepFlags:
		a.Lea(w, dst.Reg(), x86.Mem(x.Reg(), int32(y.Imm())))
	case op == ir.Add && y == x86.Imm(1):
		e.Asm.Move(w, dst, x)
		a.Inc(w, dst)
	case op == ir.And && (y == x86.Imm(0xff) || y == x86.Imm(0xffff)) && x.IsReg():
		a.Movzx(x86.W32, dst.Reg(), x86.Width(1+y.Imm()>>15), x)
	default:
		if dst == y && x != y || y.IsImm() && (op == ir.Mul || !y.IsImm32()) {
			a.Mov(w, scratch2, y)
			y = scratch2
		}
		e.Asm.Move(w, dst, x)
		if op == ir.Mul {
			a.Imul(w, dst.Reg(), y)
		} else {
			a.ALU(aluOps[op], w, dst, y)
		}
	}
}

func (e *selector) emitShift(w x86.Width, dst x86.Operand) {
	a, op := e.a, [...]x86.ShiftOp{x86.Shl, x86.Sar, x86.Shr, x86.Rol}[e.Op-ir.Shl]
	count := e.GetArg(1)
	switch {
	case count.IsImm():
		count = x86.Imm(count.Imm() & int64(8*w-1))
	case e.Asm.CPU.AVX2 && e.Op != ir.Rotl:
		[...]func(x86.Width, x86.Reg, x86.Operand, x86.Reg){a.Shlx, a.Sarx, a.Shrx}[e.Op-ir.Shl](w, dst.Reg(), e.getSource(0), count.Reg())
		return
	default:
		a.Mov(x86.W32, x86.R(x86.RCX), count)
		count = x86.R(x86.RCX)
	}
	e.MoveArg(dst, 0)
	a.Shift(op, w, dst, count)
}

func (e *selector) emitSelect(dst x86.Operand) {
	cond, w := e.emitCompare(e.Cond), asm.WidthOf(e.Value.Kind)
	then, otherwise := e.GetArg(2), e.GetArg(3)
	if one, zero := x86.Imm(1), x86.Imm(0); then == one && otherwise == zero || then == zero && otherwise == one {
		if then == zero {
			cond = cond.Negate()
		}
		e.setIf(cond)
		return
	}
	if dst == then {
		cond, then, otherwise = cond.Negate(), otherwise, then
	}
	if then.IsImm() {
		e.a.Mov(w, scratch, then)
		then = scratch
	}
	e.Asm.Move(w, dst, otherwise)
	e.a.Cmov(cond, w, dst.Reg(), then)
}
