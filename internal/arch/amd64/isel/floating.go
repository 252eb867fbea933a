package isel

import (
	"gvm/c2/ir"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

var floatOps = [...]asm.BinaryOp{ir.Add: asm.Add, ir.Sub: asm.Sub, ir.Mul: asm.Mul, ir.Div: asm.Div}

func (e *selector) emitFloating() {
	a, dst, kind, from := e.a, e.GetResult(), e.Value.Kind, e.Args[0].Kind
	switch e.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		e.emitFloatBinary(macro.GetFloatOp(floatOps[e.Op], kind), e.getSource(0), e.getSource(1))
	case ir.Rem:
		e.MoveArg(scratch, 0)
		e.MoveArg(scratch2, 1)
		if kind == ir.Float {
			e.Asm.CallLeaf(layout.LeafFrem)
		} else {
			e.Asm.CallLeaf(layout.LeafDrem)
		}
		e.Asm.MoveValue(kind, dst, scratch)
	case ir.Neg, ir.Abs:
		sign, op := int64(1)<<(ir.BitWidth(kind)-1), x86.Xorps
		if e.Op == ir.Abs {
			sign, op = ^sign, x86.Andps
		}
		e.Asm.MoveValue(kind, x86.X(amd64.FloatScratch2), x86.Imm(sign))
		e.emitFloatBinary(op, e.getSource(0), x86.X(amd64.FloatScratch2))
	case ir.Sqrt:
		e.MoveArg(dst, 0)
		a.SSE(macro.ChooseScalar(kind, x86.Sqrtss, x86.Sqrtsd), dst, dst)
	case ir.Round:
		e.MoveArg(dst, 0)
		a.SSEImm(x86.Roundsd, dst, dst, x86.RoundToEven+uint8(e.Aux))
	case ir.Min, ir.Max:
		e.emitMinMax()
	case ir.Fma:
		e.MoveArg(dst, 2)
		a.VEX(macro.ChooseScalar(kind, x86.Vfmadd231ss, x86.Vfmadd231sd), x86.L128, dst.XMM(), e.getSource(0).XMM(), e.getSource(1))
	case ir.Compare:
		e.Asm.CompareFloats(from, dst.Reg(), e.GetArg(0), e.GetArg(1), e.Aux > 0)
	case ir.Bitcast:
		e.Asm.MoveValue(kind, dst, e.getSource(0))
	case ir.Convert:
		e.Asm.Convert(kind, from, dst, e.GetArg(0))
	}
}

func (e *selector) emitFloatBinary(op x86.VectorOp, x, y x86.Operand) {
	dst, kind := e.GetResult(), e.Value.Kind
	if e.Asm.CPU.AVX2 && x.IsXMM() {
		e.a.VEX(op, x86.L128, dst.XMM(), x.XMM(), y)
		return
	}
	if dst == y && x != y {
		e.Asm.MoveValue(kind, floatScratch, y)
		y = floatScratch
	}
	e.Asm.MoveValue(kind, dst, x)
	e.a.SSE(op, dst, y)
}

// emitMinMax computes the result with both operand orders, and combines the two. The instructions
// treat -0 and 0 as equal and then return their second operand, so the results differ at most in that sign.
func (e *selector) emitMinMax() {
	kind, x, y, other := e.Value.Kind, e.getSource(0), e.getSource(1), x86.X(amd64.FloatScratch2)
	op, combine := macro.ChooseScalar(kind, x86.Minss, x86.Minsd), x86.Orps
	if e.Op == ir.Max {
		op, combine = macro.ChooseScalar(kind, x86.Maxss, x86.Maxsd), x86.Andps
	}
	e.Asm.MoveValue(kind, other, y)
	e.a.SSE(op, other, x)
	e.emitFloatBinary(op, x, y)
	e.a.SSE(combine, e.GetResult(), other)
}
