package x86

// ShiftOp is a shift or a rotation.
type ShiftOp uint8

// The operations of [Assembler.Shift].
const (
	Rol ShiftOp = 0
	Ror ShiftOp = 1
	Shl ShiftOp = 4
	Shr ShiftOp = 5 // fills with zeros
	Sar ShiftOp = 7 // fills with the sign
)

// Shift shifts dst by an immediate or by R(RCX). As in Java, only the count's
// low five bits matter, or six at W64.
func (a *Assembler) Shift(op ShiftOp, w Width, dst, count Operand) {
	if count == R(RCX) {
		a.unary(w, opcode(0xD3).sized(w), uint8(op), dst)
	} else if n := bitIndex(max(w, W32), count); n == 1 {
		a.unary(w, opcode(0xD1).sized(w), uint8(op), dst)
	} else {
		a.unaryImm(w, opcode(0xC1).sized(w), uint8(op), dst, W8, n)
	}
}

func bitIndex(w Width, imm Operand) int64 { return imm.Imm() & (8*int64(w) - 1) }

// Shl computes dst <<= count.
func (a *Assembler) Shl(w Width, dst, count Operand) { a.Shift(Shl, w, dst, count) }

// Shr computes dst >>>= count.
func (a *Assembler) Shr(w Width, dst, count Operand) { a.Shift(Shr, w, dst, count) }

// Rol rotates dst left.
func (a *Assembler) Rol(w Width, dst, count Operand) { a.Shift(Rol, w, dst, count) }

// Shlx computes dst = src << count, and preserves the flags. It needs BMI2.
func (a *Assembler) Shlx(w Width, dst Reg, src Operand, count Reg) {
	a.bmi(w, p66|x0F38|0xF7, dst, count, src)
}

// Shrx is Shlx for src >>> count.
func (a *Assembler) Shrx(w Width, dst Reg, src Operand, count Reg) {
	a.bmi(w, pF2|x0F38|0xF7, dst, count, src)
}

// Sarx is Shlx for src >> count.
func (a *Assembler) Sarx(w Width, dst Reg, src Operand, count Reg) {
	a.bmi(w, pF3|x0F38|0xF7, dst, count, src)
}

func (a *Assembler) bmi(w Width, op opcode, dst, third Reg, src Operand) {
	require(w >= W32, "expected 32 or 64 bits")
	requireInteger(src)
	a.vex(w, L128, op, dst, third, src, 0)
}

// Bts copies one bit of dst, chosen by a register or an immediate, to the carry flag, and sets it.
func (a *Assembler) Bts(w Width, dst, bit Operand) { a.bitTest(5, w, dst, bit) }

// Btc is Bts, but flips the bit.
func (a *Assembler) Btc(w Width, dst, bit Operand) { a.bitTest(7, w, dst, bit) }

func (a *Assembler) bitTest(digit uint8, w Width, dst, bit Operand) {
	require(w != W8, "the instruction has no 8-bit form")
	if bit.IsReg() {
		a.regRM(w, x0F|0x83|opcode(digit)<<3, bit.reg, dst)
		return
	}
	a.unaryImm(w, x0F|0xBA, digit, dst, W8, bitIndex(w, bit))
}

// Bswap reverses the bytes of r.
func (a *Assembler) Bswap(w Width, r Reg) {
	require(w >= W32, "expected 32 or 64 bits")
	a.inOpcode(w, x0F|0xC8, r)
}

// Popcnt counts the ones in src.
func (a *Assembler) Popcnt(w Width, dst Reg, src Operand) { a.wideRegRM(w, pF3|x0F|0xB8, dst, src) }

// Lzcnt counts leading zeros. A processor without LZCNT runs it as bsr.
func (a *Assembler) Lzcnt(w Width, dst Reg, src Operand) { a.wideRegRM(w, pF3|x0F|0xBD, dst, src) }

// Tzcnt counts trailing zeros. A processor without BMI1 runs it as Bsf.
func (a *Assembler) Tzcnt(w Width, dst Reg, src Operand) { a.wideRegRM(w, pF3|x0F|0xBC, dst, src) }

// Bsf finds the index of the lowest one in src, or sets Zero.
func (a *Assembler) Bsf(w Width, dst Reg, src Operand) { a.wideRegRM(w, x0F|0xBC, dst, src) }
