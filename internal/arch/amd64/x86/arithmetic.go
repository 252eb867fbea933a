package x86

// ALUOp is one of the eight operations that share their encodings.
type ALUOp uint8

// The operations of [Assembler.ALU].
const (
	Add ALUOp = iota
	Or
	Adc
	Sbb
	And
	Sub
	Xor
	Cmp
)

// ALU computes dst = dst op src. At most one operand may be in memory.
func (a *Assembler) ALU(op ALUOp, w Width, dst, src Operand) {
	row := opcode(op) << 3
	switch {
	case src.IsReg():
		a.regRM(w, (row + 1).sized(w), src.reg, dst)
	case !src.IsImm():
		a.regRM(w, (row + 3).sized(w), dst.Reg(), src)
	default:
		if v, _ := narrow(w, src.value); w != W8 && fitsInt8(v) {
			a.unaryImm(w, 0x83, uint8(op), dst, W8, v)
		} else {
			a.fullImm(w, row+5, 0x81, uint8(op), dst, v)
		}
		a.relocate(src)
	}
}

// fullImm emits an instruction with a full-size immediate, which has a shorter opcode for rax.
func (a *Assembler) fullImm(w Width, onRAX, op opcode, digit uint8, dst Operand, v int64) {
	v, size := narrow(w, v)
	if dst != R(RAX) {
		a.unaryImm(w, op.sized(w), digit, dst, size, v)
		return
	}
	a.emitOpcode(w, 0, onRAX.sized(w))
	a.imm(size, v)
}

// Add computes dst += src.
func (a *Assembler) Add(w Width, dst, src Operand) { a.ALU(Add, w, dst, src) }

// Adc computes dst += src + carry.
func (a *Assembler) Adc(w Width, dst, src Operand) { a.ALU(Adc, w, dst, src) }

// Sub computes dst -= src.
func (a *Assembler) Sub(w Width, dst, src Operand) { a.ALU(Sub, w, dst, src) }

// Sbb computes dst -= src + carry.
func (a *Assembler) Sbb(w Width, dst, src Operand) { a.ALU(Sbb, w, dst, src) }

// And computes dst &= src.
func (a *Assembler) And(w Width, dst, src Operand) { a.ALU(And, w, dst, src) }

// Or computes dst |= src.
func (a *Assembler) Or(w Width, dst, src Operand) { a.ALU(Or, w, dst, src) }

// Xor computes dst ^= src.
func (a *Assembler) Xor(w Width, dst, src Operand) { a.ALU(Xor, w, dst, src) }

// Cmp sets the flags from x - y, so that Less means x < y.
func (a *Assembler) Cmp(w Width, x, y Operand) { a.ALU(Cmp, w, x, y) }

// Test sets the flags from x & y.
func (a *Assembler) Test(w Width, x, y Operand) {
	switch {
	case y.IsImm():
		a.fullImm(w, 0xA9, 0xF7, 0, x, y.value)
	case y.IsReg():
		a.regRM(w, opcode(0x85).sized(w), y.reg, x)
	default:
		a.regRM(w, opcode(0x85).sized(w), x.Reg(), y)
	}
}

// Inc adds one, and preserves the carry flag.
func (a *Assembler) Inc(w Width, dst Operand) { a.unary(w, opcode(0xFF).sized(w), 0, dst) }

// Dec subtracts one, and preserves the carry flag.
func (a *Assembler) Dec(w Width, dst Operand) { a.unary(w, opcode(0xFF).sized(w), 1, dst) }

// Not computes dst = ^dst.
func (a *Assembler) Not(w Width, dst Operand) { a.unary(w, opcode(0xF7).sized(w), 2, dst) }

// Neg computes dst = -dst.
func (a *Assembler) Neg(w Width, dst Operand) { a.unary(w, opcode(0xF7).sized(w), 3, dst) }

// Mul computes rdx:rax = rax * src, unsigned.
func (a *Assembler) Mul(w Width, src Operand) { a.unary(w, opcode(0xF7).sized(w), 4, src) }

// ImulWide computes rdx:rax = rax * src, signed.
func (a *Assembler) ImulWide(w Width, src Operand) { a.unary(w, opcode(0xF7).sized(w), 5, src) }

// Idiv divides rdx:rax by src, signed, into the quotient rax and the remainder rdx.
// It faults on zero, and on the most negative number over -1.
func (a *Assembler) Idiv(w Width, src Operand) { a.unary(w, opcode(0xF7).sized(w), 7, src) }

// Cdq fills edx with the sign of eax.
func (a *Assembler) Cdq() { a.emitOpcode(W32, 0, 0x99) }

// Cqo fills rdx with the sign of rax.
func (a *Assembler) Cqo() { a.emitOpcode(W64, 0, 0x99) }

// Imul computes dst *= src.
func (a *Assembler) Imul(w Width, dst Reg, src Operand) {
	if src.IsImm() {
		a.ImulImm(w, dst, R(dst), src.value)
		return
	}
	a.wideRegRM(w, x0F|0xAF, dst, src)
}

// ImulImm computes dst = src * factor.
func (a *Assembler) ImulImm(w Width, dst Reg, src Operand, factor int64) {
	require(w != W8, "the instruction has no 8-bit form")
	requireInteger(src)
	op := opcode(0x69)
	factor, size := narrow(w, factor)
	if fitsInt8(factor) {
		op, size = 0x6B, W8
	}
	a.inst(w, 0, op, dst, src, size)
	a.imm(size, factor)
}

// Rorx rotates src right into dst, and preserves the flags. It needs BMI2.
func (a *Assembler) Rorx(w Width, dst Reg, src Operand, count uint8) {
	require(w >= W32, "expected 32 or 64 bits")
	a.vex(w, L128, pF2|x0F3A|0xF0, dst, 0, src, W8)
	a.Bytes(count)
}
