package x86

// Length is the size of a VEX instruction's vectors. Its value is the size in bytes.
type Length uint8

// The vector lengths. Scalar instructions take L128.
const (
	L128 Length = 16
	L256 Length = 32
)

// SSE emits op in its two-operand encoding: dst = dst op src, or dst = op src.
// A move may store to memory, and a mask goes to a general-purpose register.
func (a *Assembler) SSE(op VectorOp, dst, src Operand) { a.sse(op, dst, src, 0) }

// SSEImm is SSE for the operations that take an immediate.
func (a *Assembler) SSEImm(op VectorOp, dst, src Operand, imm uint8) {
	a.sse(op, dst, src, W8)
	a.Bytes(imm)
}

func (a *Assembler) sse(op VectorOp, dst, src Operand, immSize Width) {
	v := &vectorOps[op]
	require(v.traits&vexOnly == 0, "the instruction has only a VEX encoding")
	code, reg, rm := v.assignFields(dst, src, immSize)
	a.inst(W32, 0, code, reg, rm, immSize)
}

// VEX emits op in its three-operand encoding: dst = x op y. It needs AVX, or
// AVX2 for integers at L256. A fused multiply-add reads dst as well.
func (a *Assembler) VEX(op VectorOp, n Length, dst, x XMM, y Operand) {
	a.vexBinary(op, n, dst, x, y, 0)
}

// VEXImm is VEX for the operations that take an immediate.
func (a *Assembler) VEXImm(op VectorOp, n Length, dst, x XMM, y Operand, imm uint8) {
	a.vexBinary(op, n, dst, x, y, W8)
	a.Bytes(imm)
}

func (a *Assembler) vexBinary(op VectorOp, n Length, dst, x XMM, y Operand, immSize Width) {
	v := &vectorOps[op]
	require(v.traits&oneSource == 0, "the instruction has one source")
	require(v.traits&sseOnly == 0, "the instruction has no VEX encoding")
	code, reg, rm := v.assignFields(X(dst), y, immSize)
	a.vex(v.vexWidth(), n, code, reg, Reg(x), rm, immSize)
}

// VEXUnary is VEX for the operations that have one source, such as moves and
// compares. A scalar square root, rounding or conversion has two: its upper
// lanes come from x.
func (a *Assembler) VEXUnary(op VectorOp, n Length, dst, src Operand) { a.vexUnary(op, n, dst, src, 0) }

// VEXUnaryImm is VEXUnary for the operations that take an immediate.
func (a *Assembler) VEXUnaryImm(op VectorOp, n Length, dst, src Operand, imm uint8) {
	a.vexUnary(op, n, dst, src, W8)
	a.Bytes(imm)
}

func (a *Assembler) vexUnary(op VectorOp, n Length, dst, src Operand, immSize Width) {
	v := &vectorOps[op]
	require(v.traits&oneSource != 0, "the instruction has two sources")
	code, reg, rm := v.assignFields(dst, src, immSize)
	var upperLanes Reg
	if (op == Movss || op == Movsd) && rm.IsXMM() {
		upperLanes = reg // as in the SSE form
	}
	a.vex(v.vexWidth(), n, code, reg, upperLanes, rm, immSize)
}

// assignFields checks the operands, and chooses the opcode and the field of each.
func (v *vectorEncoding) assignFields(dst, src Operand, immSize Width) (code opcode, reg Reg, rm Operand) {
	require((v.traits&hasImm != 0) == (immSize != 0), "the immediate is missing or superfluous")
	switch {
	case v.traits&toMask != 0:
		return v.load, dst.Reg(), X(src.XMM())
	case v.load == 0 || v.store != 0 && dst.IsMem():
		requireVector(dst)
		return v.store, Reg(src.XMM()), dst
	}
	requireVector(src)
	return v.load, Reg(dst.XMM()), src
}

func (v *vectorEncoding) vexWidth() Width {
	if v.traits&vexW != 0 {
		return W64
	}
	return W32
}

func requireVector(o Operand) {
	require(o.IsXMM() || o.IsMem(), "expected a vector register or memory")
}

// Vzeroupper clears the upper halves of all ymm registers. SSE code that
// follows 256-bit code is slow without it.
func (a *Assembler) Vzeroupper() { a.Bytes(0xC5, 0xF8, 0x77) }

// LaneShift is a shift of each lane by an immediate. Its value is the opcode
// byte, then the opcode extension in the reg field.
type LaneShift uint16

// The lane shifts. Pslldq and Psrldq shift 128 bits, by whole bytes.
const (
	Psrlw  LaneShift = 0x71_2
	Psraw  LaneShift = 0x71_4
	Psllw  LaneShift = 0x71_6
	Psrld  LaneShift = 0x72_2
	Psrad  LaneShift = 0x72_4
	Pslld  LaneShift = 0x72_6
	Psrlq  LaneShift = 0x73_2
	Psrldq LaneShift = 0x73_3
	Psllq  LaneShift = 0x73_6
	Pslldq LaneShift = 0x73_7
)

func (op LaneShift) opcode() opcode { return p66 | x0F | opcode(op>>4) }
func (op LaneShift) digit() Reg     { return Reg(op & 7) }

// VEXShift shifts the lanes of src into dst.
func (a *Assembler) VEXShift(op LaneShift, n Length, dst, src XMM, count uint8) {
	a.vex(W32, n, op.opcode(), op.digit(), Reg(dst), X(src), W8)
	a.Bytes(count)
}

// Movd copies 32 bits between a vector register and a general-purpose register or memory.
func (a *Assembler) Movd(dst, src Operand) { a.transfer(W32, dst, src) }

// Movq is Movd for 64 bits.
func (a *Assembler) Movq(dst, src Operand) { a.transfer(W64, dst, src) }

func (a *Assembler) transfer(w Width, dst, src Operand) {
	if dst.IsXMM() {
		a.fromInteger(w, p66|x0F|0x6E, dst.XMM(), src)
	} else {
		a.fromInteger(w, p66|x0F|0x7E, src.XMM(), dst)
	}
}

// Cvtsi2ss converts an integer of width w to a float. It keeps dst's upper
// lanes, and so waits for dst's last writer unless dst was just cleared.
func (a *Assembler) Cvtsi2ss(w Width, dst XMM, src Operand) { a.fromInteger(w, pF3|x0F|0x2A, dst, src) }

// Cvtsi2sd is Cvtsi2ss for a double.
func (a *Assembler) Cvtsi2sd(w Width, dst XMM, src Operand) { a.fromInteger(w, pF2|x0F|0x2A, dst, src) }

// Cvttss2si truncates a float to an integer of width w. NaN and values out of
// range give the most negative integer.
func (a *Assembler) Cvttss2si(w Width, dst Reg, src Operand) { a.toInteger(w, pF3|x0F|0x2C, dst, src) }

// Cvttsd2si is Cvttss2si for a double.
func (a *Assembler) Cvttsd2si(w Width, dst Reg, src Operand) { a.toInteger(w, pF2|x0F|0x2C, dst, src) }

func (a *Assembler) fromInteger(w Width, op opcode, x XMM, rm Operand) {
	require(w >= W32, "expected 32 or 64 bits")
	a.regRM(w, op, Reg(x), rm)
}

func (a *Assembler) toInteger(w Width, op opcode, dst Reg, src Operand) {
	require(w >= W32, "expected 32 or 64 bits")
	requireVector(src)
	a.inst(w, 0, op, dst, src, 0)
}
