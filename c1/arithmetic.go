package c1

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

var binaryOps = [...]asm.BinaryOp{
	bc.Iadd: asm.Add, bc.Ladd: asm.Add, bc.Fadd: asm.Add, bc.Dadd: asm.Add,
	bc.Isub: asm.Sub, bc.Lsub: asm.Sub, bc.Fsub: asm.Sub, bc.Dsub: asm.Sub,
	bc.Imul: asm.Mul, bc.Lmul: asm.Mul, bc.Fmul: asm.Mul, bc.Dmul: asm.Mul,
	bc.Idiv: asm.Div, bc.Ldiv: asm.Div, bc.Fdiv: asm.Div, bc.Ddiv: asm.Div,
	bc.Irem: asm.Rem, bc.Lrem: asm.Rem,
	bc.Ishl: asm.ShiftLeft, bc.Lshl: asm.ShiftLeft,
	bc.Ishr: asm.ShiftRight, bc.Lshr: asm.ShiftRight,
	bc.Iushr: asm.UnsignedShiftRight, bc.Lushr: asm.UnsignedShiftRight,
	bc.Iand: asm.And, bc.Land: asm.And,
	bc.Ior: asm.Or, bc.Lor: asm.Or,
	bc.Ixor: asm.Xor, bc.Lxor: asm.Xor,
}

func (c *compiler) emitIntegerArithmetic() {
	kind, w := c.in.Kind, asm.WidthOf(c.in.Kind)
	if c.in.Op == bc.Ineg || c.in.Op == bc.Lneg {
		c.a.Negate(w, temp0, c.pop(kind))
		c.pushFrom(kind, temp0)
		return
	}
	op, right, result := binaryOps[c.in.Op], temp1, temp0
	switch op {
	case asm.Div, asm.Rem:
		c.a.Move(w, right, c.peek(kind.Slots()))
		c.trapIfZero(w, right, profile.Div0Check)
		c.drop(kind.Slots())
		if op == asm.Rem {
			result = temp2 // which the division may change anyway
		}
	case asm.ShiftLeft, asm.ShiftRight, asm.UnsignedShiftRight:
		c.popInto(classfile.Int, right)
	case asm.Mul:
		c.popInto(kind, right)
	default:
		right = c.popRightOperand(kind)
	}
	c.popInto(kind, temp0)
	c.a.Binary(op, w, result, temp0, right)
	c.pushFrom(kind, result)
}

func (c *compiler) emitFloatArithmetic() {
	op, kind := c.in.Op, c.in.Kind
	switch op {
	case bc.Fneg, bc.Dneg:
		signBit := masm.Imm(int64(8*kind.Size() - 1))
		c.popInto(kind, temp0)
		c.a.Binary(asm.FlipBit, asm.WidthOf(kind), temp0, temp0, signBit)
		c.pushFrom(kind, temp0)
	case bc.Frem, bc.Drem:
		c.popInto(kind, scratch2)
		c.popInto(kind, scratch)
		c.a.CallLeaf(layout.LeafFrem + layout.Leaf(op-bc.Frem))
		c.pushFrom(kind, scratch)
	default:
		c.popInto(kind, floatTemp1)
		c.popInto(kind, floatTemp0)
		c.a.FloatBinary(binaryOps[op], kind, floatTemp0, floatTemp0, floatTemp1)
		c.pushFrom(kind, floatTemp0)
	}
}

// getTempFor returns the first temporary in the register class of kind.
func getTempFor(kind classfile.Kind) masm.Operand {
	if asm.IsFloating(kind) {
		return floatTemp0
	}
	return temp0
}

func (c *compiler) emitConversion() {
	from, to := c.in.Op.Conversion()
	c.popInto(from, getTempFor(from))
	c.a.Convert(to, from, getTempFor(to), getTempFor(from))
	c.pushFrom(to, getTempFor(to))
}

func (c *compiler) emitComparison() {
	if kind := c.in.Kind; kind == classfile.Long {
		right := c.popRightOperand(kind)
		c.popInto(kind, temp0)
		c.a.CompareIntegers(asm.W64, masm.Temp0, temp0, right)
	} else {
		c.popInto(kind, floatTemp1)
		c.popInto(kind, floatTemp0)
		c.a.CompareFloats(kind, masm.Temp0, floatTemp0, floatTemp1, c.in.Op == bc.Fcmpg || c.in.Op == bc.Dcmpg)
	}
	c.pushFrom(classfile.Int, temp0)
}

// emitNarrowing truncates the int in r to kind, as a return or a store does.
func (c *compiler) emitNarrowing(kind classfile.Kind, r masm.Operand) {
	if kind == classfile.Boolean {
		c.a.Binary(asm.And, asm.W32, r, r, masm.Imm(1))
	} else if kind != kind.OnStack() {
		c.a.Convert(kind, classfile.Int, r, r)
	}
}
