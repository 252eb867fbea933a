package macro

import (
	"math"

	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
)

// ChooseScalar returns single if kind is Float, and otherwise double.
func ChooseScalar(kind classfile.Kind, single, double x86.VectorOp) x86.VectorOp {
	if kind == classfile.Float {
		return single
	}
	return double
}

var floatOps = [...][2]x86.VectorOp{
	asm.Add: {x86.Addss, x86.Addsd}, asm.Sub: {x86.Subss, x86.Subsd}, asm.Mul: {x86.Mulss, x86.Mulsd}, asm.Div: {x86.Divss, x86.Divsd},
}

// GetFloatOp returns the instruction for op on floats or doubles.
func GetFloatOp(op asm.BinaryOp, kind classfile.Kind) x86.VectorOp {
	return ChooseScalar(kind, floatOps[op][0], floatOps[op][1])
}

func (a *Assembler) FloatBinary(op asm.BinaryOp, kind classfile.Kind, dst, x, y x86.Operand) {
	a.MoveValue(kind, dst, x)
	a.x.SSE(GetFloatOp(op, kind), dst, y)
}

// CompareFloats orders its operands so that a NaN, which sets the flags of Below, gives the right sign.
func (a *Assembler) CompareFloats(kind classfile.Kind, dst x86.Reg, x, y x86.Operand, nanIsGreater bool) {
	compare := ChooseScalar(kind, x86.Ucomiss, x86.Ucomisd)
	if nanIsGreater {
		a.x.SSE(compare, y, x)
		a.setSign(dst, x86.Below, x86.Above)
	} else {
		a.x.SSE(compare, x, y)
		a.setSign(dst, x86.Above, x86.Below)
	}
}

func (a *Assembler) Convert(to, from classfile.Kind, dst, src x86.Operand) {
	switch {
	case asm.IsFloating(from) && asm.IsFloating(to):
		a.MoveValue(from, dst, src)
		a.x.SSE(ChooseScalar(from, x86.Cvtss2sd, x86.Cvtsd2ss), dst, dst)
	case asm.IsFloating(from):
		a.convertToInteger(to, from, dst.Reg(), src)
	case asm.IsFloating(to):
		a.convertToFloat(to, from, dst, src)
	case to == classfile.Long:
		a.x.Movsx(asm.W64, dst.Reg(), asm.W32, src)
	default:
		a.extend(to, dst.Reg(), src)
	}
}

func (a *Assembler) convertToFloat(to, from classfile.Kind, dst, src x86.Operand) {
	a.x.SSE(x86.Xorps, dst, dst) // breaks the false dependency on the old value of dst
	if to == classfile.Float {
		a.x.Cvtsi2ss(asm.WidthOf(from), dst.XMM(), src)
	} else {
		a.x.Cvtsi2sd(asm.WidthOf(from), dst.XMM(), src)
	}
}

// convertToInteger corrects the instruction's result, which is the most negative integer for
// every value out of range. Java saturates instead, and converts NaN to 0.
func (a *Assembler) convertToInteger(to, from classfile.Kind, dst x86.Reg, src x86.Operand) {
	w, done := asm.WidthOf(to), a.NewLabel()
	if from == classfile.Float {
		a.x.Cvttss2si(w, dst, src)
	} else {
		a.x.Cvttsd2si(w, dst, src)
	}
	a.x.Cmp(w, x86.R(dst), x86.Imm(1)) // overflows only for the most negative integer
	a.x.Jcc(x86.Overflow, a.Cold(func() {
		zero := x86.X(amd64.FloatScratch)
		a.x.SSE(x86.Xorps, zero, zero)
		a.x.SSE(ChooseScalar(from, x86.Ucomiss, x86.Ucomisd), src, zero)
		a.x.Mov(w, scratch, x86.Imm(math.MaxInt64>>(64-8*w)))
		a.x.Cmov(x86.Above, w, dst, scratch)
		a.x.Mov(asm.W32, scratch, x86.Imm(0))
		a.x.Cmov(x86.Parity, w, dst, scratch)
		a.x.Jmp(done)
	}))
	a.Bind(done)
}
