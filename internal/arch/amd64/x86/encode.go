package x86

// An instruction is laid out as follows (Intel SDM volume 2, chapter 2):
//
//	prefixes  REX  escape  opcode  ModRM  SIB  displacement  immediate
//
// ModRM names one register ("reg"), or extends the opcode in its place, and
// one register or memory operand ("rm"). REX holds the fourth bit of each
// register number. A VEX prefix packs the first three parts into two or three
// bytes, and adds a third operand.

// An opcode is the opcode byte, combined with an escape and a mandatory prefix.
type opcode uint16

// The values are those of VEX's fields.
const (
	x0F   opcode = 1 << 8
	x0F38 opcode = 2 << 8
	x0F3A opcode = 3 << 8

	p66 opcode = 1 << 10
	pF3 opcode = 2 << 10
	pF2 opcode = 3 << 10
)

func (op opcode) escape() byte { return byte(op>>8) & 3 }
func (op opcode) prefix() byte { return byte(op>>10) & 3 }

// sized turns an opcode into its 8-bit form, which is one less, if w is W8.
func (op opcode) sized(w Width) opcode {
	if w == W8 {
		return op - 1
	}
	return op
}

const (
	operandSizePrefix = 0x66

	rex  = 0x40
	rexW = rex | 8 // 64-bit operands
	rexR = rex | 4 // extends reg
	rexX = rex | 2 // extends the index
	rexB = rex | 1 // extends rm or the base
)

// extension returns the REX bit if r needs its fourth bit.
func extension(r Reg, bit byte) byte {
	if r != NoReg && r >= R8 {
		return bit
	}
	return 0
}

func (o Operand) extensions() byte {
	if o.IsMem() {
		return extension(o.reg, rexB) | extension(o.index.reg, rexX)
	}
	return extension(o.reg, rexB)
}

// byteAccess returns an empty REX if o is used as spl, bpl, sil or dil.
// Without one, their numbers mean ah, ch, dh and bh.
func byteAccess(w Width, o Operand) byte {
	if w == W8 && o.IsReg() && o.reg >= RSP {
		return rex
	}
	return 0
}

// emitOpcode emits an instruction up to its opcode.
func (a *Assembler) emitOpcode(w Width, rexBits byte, op opcode) {
	switch w {
	case W16:
		a.Code = append(a.Code, operandSizePrefix)
	case W64:
		rexBits |= rexW
	}
	if p := op.prefix(); p != 0 {
		a.Code = append(a.Code, "\x00\x66\xf3\xf2"[p])
	}
	if rexBits != 0 {
		a.Code = append(a.Code, rexBits)
	}
	if e := op.escape(); e != 0 {
		a.Code = append(a.Code, 0x0F)
		if e > 1 {
			a.Code = append(a.Code, "\x38\x3a"[e-2])
		}
	}
	a.Code = append(a.Code, byte(op))
}

// inst emits an instruction up to its immediate, which will take immSize bytes.
func (a *Assembler) inst(w Width, rexBits byte, op opcode, reg Reg, rm Operand, immSize Width) {
	a.emitOpcode(w, rexBits|extension(reg, rexR)|rm.extensions(), op)
	a.modRM(reg, rm, immSize)
}

// regRM emits an integer instruction on a register and rm, which have the same width.
func (a *Assembler) regRM(w Width, op opcode, reg Reg, rm Operand) {
	requireInteger(rm)
	a.inst(w, byteAccess(w, R(reg))|byteAccess(w, rm), op, reg, rm, 0)
}

// wideRegRM is regRM for an instruction that has no 8-bit form.
func (a *Assembler) wideRegRM(w Width, op opcode, reg Reg, rm Operand) {
	require(w != W8, "the instruction has no 8-bit form")
	a.regRM(w, op, reg, rm)
}

// unary emits an integer instruction whose opcode is extended by the reg field.
func (a *Assembler) unary(w Width, op opcode, digit uint8, rm Operand) {
	a.unaryImm(w, op, digit, rm, 0, 0)
}

func (a *Assembler) unaryImm(w Width, op opcode, digit uint8, rm Operand, immSize Width, v int64) {
	requireInteger(rm)
	a.inst(w, byteAccess(w, rm), op, Reg(digit), rm, immSize)
	a.imm(immSize, v)
}

// inOpcode emits an instruction that has its register in the opcode's low bits.
func (a *Assembler) inOpcode(w Width, op opcode, r Reg) {
	a.emitOpcode(w, byteAccess(w, R(r))|extension(r, rexB), op+opcode(r&7))
}

func requireInteger(o Operand) {
	require(o.IsReg() || o.IsMem(), "expected a general-purpose register or memory")
}

// vex emits a VEX instruction up to its immediate. A missing third operand is register 0.
func (a *Assembler) vex(w Width, length Length, op opcode, reg, third Reg, rm Operand, immSize Width) {
	invertedRXB := ^(extension(reg, rexR) | rm.extensions()) << 5
	tail := byte(^third&15)<<3 | op.prefix()
	if length == L256 {
		tail |= 4
	}
	if w == W64 {
		tail |= 0x80
	}
	if w != W64 && rm.extensions() == 0 && op.escape() == x0F.escape() {
		a.Bytes(0xC5, invertedRXB&0x80|tail, byte(op))
	} else {
		a.Bytes(0xC4, invertedRXB|op.escape(), tail, byte(op))
	}
	a.modRM(reg, rm, immSize)
}

// The mod field of ModRM.
const (
	modNoDisp = iota
	modDisp8
	modDisp32
	modRegister
)

// The numbers of rsp and rbp double as escapes, in r12 and r13 too.
const (
	sibFollows = RSP // in rm
	noIndex    = RSP // in SIB's index
	noBase     = RBP // with modNoDisp: in SIB's base, an absolute address; in rm, a relative one
)

// fields packs a ModRM or SIB byte.
func fields(top uint8, middle, bottom Reg) byte { return top<<6 | byte(middle&7)<<3 | byte(bottom&7) }

func (a *Assembler) modRM(reg Reg, rm Operand, immSize Width) {
	base, index := rm.reg, rm.index.reg
	if index == NoReg {
		index = noIndex
	}
	switch {
	case !rm.IsMem():
		a.Code = append(a.Code, fields(modRegister, reg, rm.reg))
	case rm.kind == ripRelative:
		a.Code = append(a.Code, fields(modNoDisp, reg, noBase))
		a.emitFixup(fixup{kind: relative32, label: Label(rm.value), trailing: immSize})
	case base == NoReg:
		a.Code = append(a.Code, fields(modNoDisp, reg, sibFollows), fields(rm.index.shift, index, noBase))
		if rm.kind == labelTable {
			a.LabelAddress32(Label(rm.value))
		} else {
			a.Data32(uint32(rm.value))
		}
	default:
		mod, dispSize := uint8(modDisp32), W32
		if rm.value == 0 && base&7 != noBase {
			mod, dispSize = modNoDisp, 0
		} else if fitsInt8(rm.value) {
			mod, dispSize = modDisp8, W8
		}
		if index == noIndex && base&7 != sibFollows {
			a.Code = append(a.Code, fields(mod, reg, base))
		} else {
			a.Code = append(a.Code, fields(mod, reg, sibFollows), fields(rm.index.shift, index, base))
		}
		a.imm(dispSize, rm.value)
	}
}

// imm emits the low bytes of v; none if size is 0.
func (a *Assembler) imm(size Width, v int64) {
	switch size {
	case W8:
		a.Code = append(a.Code, byte(v))
	case W16:
		a.Code = append(a.Code, byte(v), byte(v>>8))
	case W32:
		a.Data32(uint32(v))
	case W64:
		a.Data64(uint64(v))
	}
}

// narrow checks that v suits an instruction of width w. It returns the signed
// value of those bits, and the size of the instruction's full immediate.
func narrow(w Width, v int64) (int64, Width) {
	size := min(w, W32)
	unused := 64 - 8*size
	signed := v << unused >> unused
	require(v == signed || w != W64 && v>>(8*size) == 0, "the immediate does not fit the instruction")
	return signed, size
}
