package x86

import "math"

// stackWidth encodes the instructions that are 64 bits wide without REX.W.
const stackWidth = W32

// Mov copies a register, memory or an immediate to a register or memory.
func (a *Assembler) Mov(w Width, dst, src Operand) {
	switch {
	case src.IsImm():
		a.movImm(w, dst, src.value)
		a.relocate(src)
	case src.IsReg():
		a.regRM(w, opcode(0x89).sized(w), src.reg, dst)
	default:
		a.regRM(w, opcode(0x8B).sized(w), dst.Reg(), src)
	}
}

func (a *Assembler) movImm(w Width, dst Operand, v int64) {
	if dst.IsReg() && w == W64 {
		if uint64(v) <= math.MaxUint32 {
			w = W32 // which clears the upper half
		} else if !fitsInt32(v) {
			a.Movabs(dst.reg, v)
			return
		}
	}
	v, size := narrow(w, v)
	switch {
	case !dst.IsReg() || w == W64:
		a.unaryImm(w, opcode(0xC7).sized(w), 0, dst, size, v)
	case w == W8:
		a.inOpcode(w, 0xB0, dst.reg)
		a.imm(size, v)
	default:
		a.inOpcode(w, 0xB8, dst.reg)
		a.imm(size, v)
	}
}

// Movabs loads v in ten bytes, of which the last eight are v.
func (a *Assembler) Movabs(dst Reg, v int64) {
	a.inOpcode(W64, 0xB8, dst)
	a.imm(W64, v)
}

// Movzx widens src, of width from, with zeros.
func (a *Assembler) Movzx(w Width, dst Reg, from Width, src Operand) {
	if from == W32 {
		a.Mov(W32, R(dst), src)
		return
	}
	a.extend(min(w, W32), x0F|0xB7, dst, from, src)
}

// Movsx widens src, of width from, with its sign.
func (a *Assembler) Movsx(w Width, dst Reg, from Width, src Operand) {
	if from == W32 {
		a.extend(w, 0x63, dst, from, src)
		return
	}
	a.extend(w, x0F|0xBF, dst, from, src)
}

func (a *Assembler) extend(w Width, op opcode, dst Reg, from Width, src Operand) {
	require(from < w, "the source must be narrower than the destination")
	requireInteger(src)
	a.inst(w, byteAccess(from, src), op.sized(from), dst, src, 0)
}

// Lea loads the address of src.
func (a *Assembler) Lea(w Width, dst Reg, src Operand) {
	require(src.IsMem(), "expected memory")
	a.wideRegRM(w, 0x8D, dst, src)
}

// Cmov copies src if c holds. It reads src even if not.
func (a *Assembler) Cmov(c Cond, w Width, dst Reg, src Operand) {
	a.wideRegRM(w, x0F|0x40+opcode(c), dst, src)
}

// Setcc sets the byte dst to 1 if c holds, and to 0 if not.
func (a *Assembler) Setcc(c Cond, dst Operand) { a.unary(W8, x0F|0x90+opcode(c), 0, dst) }

// Push pushes 64 bits.
func (a *Assembler) Push(src Operand) {
	switch {
	case src.IsReg():
		a.inOpcode(stackWidth, 0x50, src.reg)
	case !src.IsImm():
		a.unary(stackWidth, 0xFF, 6, src)
	case fitsInt8(src.value):
		a.Bytes(0x6A, byte(src.value))
	default:
		v, size := narrow(W64, src.value)
		a.Bytes(0x68)
		a.imm(size, v)
	}
}

// Pop pops 64 bits.
func (a *Assembler) Pop(dst Operand) {
	if dst.IsReg() {
		a.inOpcode(stackWidth, 0x58, dst.reg)
		return
	}
	a.unary(stackWidth, 0x8F, 0, dst)
}

// Xchg swaps two operands. With memory it is atomic, and a full fence, without Lock.
func (a *Assembler) Xchg(w Width, x, y Operand) {
	if y.IsMem() || x == R(RAX) {
		x, y = y, x
	}
	// The short form of xchg eax,eax is nop, which would not clear the upper half.
	if w != W8 && y == R(RAX) && x.IsReg() && x != y {
		a.inOpcode(w, 0x90, x.reg)
		return
	}
	a.regRM(w, opcode(0x87).sized(w), y.Reg(), x)
}

// Lock makes the next instruction's update of memory atomic, and a full fence.
func (a *Assembler) Lock() { a.Bytes(0xF0) }

// Cmpxchg stores src in dst if dst equals rax, and sets Zero; otherwise it loads dst into rax.
func (a *Assembler) Cmpxchg(w Width, dst Operand, src Reg) {
	a.regRM(w, (x0F | 0xB1).sized(w), src, dst)
}

// Xadd adds src to dst, and leaves dst's old value in src.
func (a *Assembler) Xadd(w Width, dst Operand, src Reg) { a.regRM(w, (x0F | 0xC1).sized(w), src, dst) }

// Pause tells the processor that this is a spin loop.
func (a *Assembler) Pause() { a.Bytes(0xF3, 0x90) }

// RepMovs copies rcx elements of width w from [rsi] to [rdi], upwards.
func (a *Assembler) RepMovs(w Width) { a.emitOpcode(w, 0, (pF3 | 0xA5).sized(w)) }
