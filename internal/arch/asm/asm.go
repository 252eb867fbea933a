// Package asm has what the assemblers of all architectures share: the code buffer with
// its labels, and the enumerations that the macro assembler's operations take.
package asm

import "gvm/classfile"

// Width is the size in bytes of an integer operation.
type Width uint8

// The widths. Writing 32 bits of a register clears its upper 32.
const (
	W8  Width = 1
	W16 Width = 2
	W32 Width = 4
	W64 Width = 8
)

// WidthOf returns the width of a value of this kind in a register.
func WidthOf(kind classfile.Kind) Width {
	if kind == classfile.Long || kind == classfile.Double {
		return W64
	}
	return W32
}

// IsFloating reports whether kind is Float or Double.
func IsFloating(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

// Condition is a relation between two integers.
type Condition uint8

// Less and Greater compare signed integers, Below and Above unsigned ones.
const (
	Equal Condition = iota
	NotEqual
	Less
	GreaterEqual
	Greater
	LessEqual
	Below
	AboveEqual
	Above
	BelowEqual
)

// Negate returns the condition that holds exactly when c does not.
func (c Condition) Negate() Condition { return c ^ 1 }

// BinaryOp is an operation on two numbers, with Java's semantics.
type BinaryOp uint8

// Only the first four apply to floats and doubles.
const (
	Add BinaryOp = iota
	Sub
	Mul
	Div // an integer divisor must not be zero
	Rem
	And
	Or
	Xor
	ShiftLeft
	ShiftRight
	UnsignedShiftRight
	SetBit  // x | 1<<y, for a constant y
	FlipBit // x ^ 1<<y, for a constant y
)

// Features are the properties of a processor that c2's portable passes ask for.
type Features struct {
	Vectors          bool // it can run an ir.VectorLoop
	BitCounts        bool // it counts set bits, leading zeros and trailing zeros
	FusedMultiplyAdd bool
	Rounding         bool // it has rint, floor and ceil
	MemoryOperands   bool // one instruction can compare or update a value in memory
	DisplacedIndexes bool // an address can have both a scaled index and a displacement
}
