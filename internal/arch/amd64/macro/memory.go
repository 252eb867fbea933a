package macro

import (
	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
)

// Move preserves the flags, which instruction selection relies on.
func (a *Assembler) Move(w asm.Width, dst, src x86.Operand) {
	if dst == src {
		return
	}
	if dst.IsMem() && (src.IsMem() || w == asm.W64 && src.IsImm() && !src.IsImm32()) {
		a.x.Mov(w, scratch2, src)
		src = scratch2
	}
	a.x.Mov(w, dst, src)
}

// MoveValue preserves the flags too.
func (a *Assembler) MoveValue(kind classfile.Kind, dst, src x86.Operand) {
	switch {
	case !dst.IsXMM() && !src.IsXMM():
		a.Move(asm.WidthOf(kind), dst, src)
	case dst == src:
	case dst.IsXMM() && src.IsXMM():
		a.x.SSE(x86.Movaps, dst, src)
	case src == x86.Imm(0):
		a.x.SSE(x86.Xorps, dst, dst)
	case src.IsImm():
		a.moveBits(kind, dst, GetFloatConstant(a, src.Imm()))
	default:
		a.moveBits(kind, dst, src)
	}
}

// moveBits copies between a vector register and a general register or memory.
func (a *Assembler) moveBits(kind classfile.Kind, dst, src x86.Operand) {
	if asm.WidthOf(kind) == asm.W32 {
		a.x.Movd(dst, src)
	} else {
		a.x.Movq(dst, src)
	}
}

func (a *Assembler) LoadAddress(w asm.Width, dst x86.Reg, address x86.Operand) {
	a.x.Lea(w, dst, address)
}

// Field emits no instruction: a shifted reference is a scaled index.
func (a *Assembler) Field(object x86.Reg, offset int) x86.Operand {
	if a.referenceShift == 0 {
		return x86.Mem(object, int32(offset))
	}
	return x86.Scaled(object, 1<<a.referenceShift, int32(offset))
}

func (a *Assembler) Element(object, index x86.Reg, scale, offset int) x86.Operand {
	switch {
	case a.referenceShift == 0:
	case scale == 1:
		return x86.Indexed(index, object, 1<<a.referenceShift, int32(offset))
	default:
		a.x.Lea(asm.W64, amd64.Scratch, a.Field(object, 0))
		object = amd64.Scratch
	}
	return x86.Indexed(object, index, scale, int32(offset))
}

// Load is the same instruction for every order: each load acquires.
func (a *Assembler) Load(kind classfile.Kind, order asm.Order, dst, src x86.Operand) {
	a.reportOrder(order)
	if dst.IsXMM() {
		a.moveBits(kind, dst, src)
	} else {
		a.extend(kind, dst.Reg(), src)
	}
}

// extend widens the low bytes of src as the operand stack holds a value of that kind.
func (a *Assembler) extend(kind classfile.Kind, dst x86.Reg, src x86.Operand) {
	switch kind {
	case classfile.Boolean, classfile.Char:
		a.x.Movzx(asm.W32, dst, asm.Width(kind.Size()), src)
	case classfile.Byte, classfile.Short:
		a.x.Movsx(asm.W32, dst, asm.Width(kind.Size()), src)
	default:
		a.x.Mov(asm.WidthOf(kind), x86.R(dst), src)
	}
}

// Store is the same instruction for every order: each store releases.
func (a *Assembler) Store(kind classfile.Kind, order asm.Order, dst, src x86.Operand) {
	a.reportOrder(order)
	switch {
	case src.IsXMM():
		a.moveBits(kind, dst, src)
	case src.IsImm():
		unusedBits := 64 - 8*kind.Size()
		a.x.Mov(asm.Width(kind.Size()), dst, x86.Imm(src.Imm()<<unusedBits>>unusedBits))
	default:
		a.x.Mov(asm.Width(kind.Size()), dst, src)
	}
}

func (a *Assembler) Push(src x86.Operand) { a.x.Push(src) }

func (a *Assembler) PushPair(first, second x86.Reg) {
	a.x.Push(x86.R(first))
	a.x.Push(x86.R(second))
}

func (a *Assembler) PopPair(first, second x86.Reg) {
	a.x.Pop(x86.R(second))
	a.x.Pop(x86.R(first))
}
