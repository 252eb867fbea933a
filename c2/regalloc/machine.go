package regalloc

import (
	"math/bits"

	"gvm/c2/ir"
	"gvm/internal/arch"
)

// Reg is a register, numbered as package arch does.
type Reg int8

// NoReg is the absence of a register.
const NoReg Reg = -1

// RegisterSet is a set of registers.
type RegisterSet arch.RegisterSet

// SetOf returns the set that contains only r.
func SetOf(r Reg) RegisterSet { return 1 << r }

func (s RegisterSet) has(r Reg) bool { return r != NoReg && s&SetOf(r) != 0 }
func (s RegisterSet) first() Reg     { return Reg(bits.TrailingZeros64(uint64(s))) }
func (s RegisterSet) count() int     { return bits.OnesCount64(uint64(s)) }

func (s RegisterSet) all(visit func(Reg) bool) {
	for s != 0 && visit(s.first()) {
		s &= s - 1
	}
}

// Constraints are the requirements of one instruction on its registers.
type Constraints struct {
	InRegister uint8       // bit n is set if argument n must be in a register
	Clobbers   RegisterSet // written before the arguments have been read, so no argument may be in one
	Destroys   RegisterSet // written after the arguments have been read
	Result     Reg         // the register of the result, or NoReg for any
	// EarlyResult says that the result is written while the arguments and the frame
	// state are still needed, so it cannot share a register with them.
	EarlyResult bool
}

// Machine describes the target.
type Machine struct {
	General, Floating RegisterSet // the allocatable registers of each class
	Constraints       func(*ir.Value) Constraints
	// ArgRegister returns the register in which a Call passes argument n, or a Return its result, or NoReg.
	ArgRegister func(v *ir.Value, n int) Reg
	// ParamRegister returns the register in which a Param arrives, or NoReg.
	ParamRegister func(*ir.Value) Reg
}
