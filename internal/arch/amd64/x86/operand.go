package x86

import (
	"fmt"
	"math"
	"math/bits"

	"gvm/internal/arch/asm"
)

// Reg is a general-purpose register, numbered as instructions encode it.
type Reg uint8

// The general-purpose registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15

	// NoReg stands for the missing base or index of an address.
	NoReg Reg = 0xFF
)

func (r Reg) String() string {
	if r < R8 {
		return [...]string{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"}[r]
	}
	return fmt.Sprint("r", uint8(r))
}

// XMM is a vector register. A 256-bit instruction uses the ymm register that contains it.
type XMM uint8

// The vector registers.
const (
	XMM0 XMM = iota
	XMM1
	XMM2
	XMM3
	XMM4
	XMM5
	XMM6
	XMM7
	XMM8
	XMM9
	XMM10
	XMM11
	XMM12
	XMM13
	XMM14
	XMM15
)

func (x XMM) String() string { return fmt.Sprint("xmm", uint8(x)) }

// Width is the size in bytes of an integer operation.
type Width = asm.Width

// The widths. Writing 32 bits of a register clears the upper 32; writing 8 or 16 keeps the rest.
const (
	W8  = asm.W8
	W16 = asm.W16
	W32 = asm.W32
	W64 = asm.W64
)

// Cond is a condition on the flags, numbered as instructions encode it.
type Cond uint8

// The conditions. Below and Above compare unsigned, Less and Greater signed.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity // after a floating-point compare: unordered
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater

	Zero    = Equal
	NotZero = NotEqual
	Carry   = Below
	NoCarry = AboveEqual
)

// Negate returns the condition that holds exactly when c does not.
func (c Cond) Negate() Cond { return c ^ 1 }

// Swap returns the condition that says the same once a compare's operands are exchanged.
func (c Cond) Swap() Cond {
	switch c {
	case Below, AboveEqual, BelowEqual, Above:
		return Below + Above - c
	case Less, GreaterEqual, LessEqual, Greater:
		return Less + Greater - c
	}
	return c
}

type operandKind uint8

const (
	noOperand operandKind = iota
	register
	vector
	immediate
	memory      // base + index*scale + value
	ripRelative // at the label in value
	labelTable  // the address of the label in value + index*scale
)

// An Operand is a register, an immediate or a memory address. Operands can be
// compared with ==. The zero Operand is none of these.
type Operand struct {
	// Go keeps a struct in registers only up to four fields.
	kind  operandKind
	reg   Reg // or the XMM, or the base, or the asm.RelocationKind of an immediate
	index scaledIndex
	value int64
}

type scaledIndex struct {
	reg   Reg
	shift uint8
}

// R returns the operand for a general-purpose register.
func R(r Reg) Operand { return Operand{kind: register, reg: r} }

// X returns the operand for a vector register.
func X(x XMM) Operand { return Operand{kind: vector, reg: Reg(x)} }

// Imm returns an immediate. Up to 32 bits, an instruction takes both the
// signed and the unsigned values of its width. At 64 bits, only Mov to a
// register takes values that are not int32s.
func Imm(v int64) Operand { return Operand{kind: immediate, value: v} }

// Symbol returns an address as an immediate. An instruction that holds it records a relocation.
func Symbol(kind asm.RelocationKind, address uintptr) Operand {
	return Operand{kind: immediate, reg: Reg(kind), value: int64(address)}
}

// relocate records the relocation, if any, of the immediate of the last instruction.
func (a *Assembler) relocate(imm Operand) {
	a.Relocate(asm.RelocationKind(imm.reg), uintptr(imm.value))
}

// Mem returns the memory at base + disp.
func Mem(base Reg, disp int32) Operand {
	return Operand{memory, base, scaledIndex{reg: NoReg}, int64(disp)}
}

// Indexed returns the memory at base + index*scale + disp. The scale is 1, 2, 4 or 8.
func Indexed(base, index Reg, scale int, disp int32) Operand {
	return Operand{memory, base, scaleIndex(index, scale), int64(disp)}
}

// Scaled returns the memory at index*scale + disp.
func Scaled(index Reg, scale int, disp int32) Operand { return Indexed(NoReg, index, scale, disp) }

// Abs returns the memory at an address below 2 GB.
func Abs(address uintptr) Operand { return Mem(NoReg, low32(address)) }

// AtLabel returns the memory at l, addressed relative to the instruction.
func AtLabel(l Label) Operand { return Operand{ripRelative, NoReg, scaledIndex{reg: NoReg}, int64(l)} }

// Table returns the memory at l + index*scale, for code that lies below 2 GB.
func Table(l Label, index Reg, scale int) Operand {
	return Operand{labelTable, NoReg, scaleIndex(index, scale), int64(l)}
}

func scaleIndex(index Reg, scale int) scaledIndex {
	require(index != RSP, "rsp cannot be an index")
	require(scale == 1 || scale == 2 || scale == 4 || scale == 8, "a scale must be 1, 2, 4 or 8")
	return scaledIndex{index, uint8(bits.TrailingZeros(uint(scale)))}
}

func low32(address uintptr) int32 {
	require(address <= math.MaxInt32, "an absolute address must lie below 2 GB")
	return int32(address)
}

// IsReg reports whether o is a general-purpose register.
func (o Operand) IsReg() bool { return o.kind == register }

// IsXMM reports whether o is a vector register.
func (o Operand) IsXMM() bool { return o.kind == vector }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o.kind == immediate }

// IsImm32 reports whether o is an immediate that any 64-bit instruction can take.
func (o Operand) IsImm32() bool { return o.IsImm() && fitsInt32(o.value) }

// IsMem reports whether o is in memory.
func (o Operand) IsMem() bool { return o.kind >= memory }

// Uses reports whether o is r, or has r in its address.
func (o Operand) Uses(r Reg) bool {
	return o.IsReg() && o.reg == r || o.IsMem() && (o.reg == r || o.index.reg == r)
}

// Reg returns the register that R was given.
func (o Operand) Reg() Reg {
	require(o.IsReg(), "expected a general-purpose register")
	return o.reg
}

// XMM returns the register that X was given.
func (o Operand) XMM() XMM {
	require(o.IsXMM(), "expected a vector register")
	return XMM(o.reg)
}

// Imm returns the value that Imm was given.
func (o Operand) Imm() int64 {
	require(o.IsImm(), "expected an immediate")
	return o.value
}

// Plus returns the memory that lies delta bytes after o, which names no label.
func (o Operand) Plus(delta int32) Operand {
	o.value += int64(delta)
	require(o.kind == memory && fitsInt32(o.value), "expected memory with a 32-bit displacement")
	return o
}

func fitsInt8(v int64) bool  { return v == int64(int8(v)) }
func fitsInt32(v int64) bool { return v == int64(int32(v)) }
