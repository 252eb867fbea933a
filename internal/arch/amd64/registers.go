// Package amd64 is the root of the x86-64 back end: the roles and names of the
// registers, the processor's features, and the disassembler. Its subpackages are:
//
//	x86    the instruction encoder
//	macro  the primitives of the macro assembler
//	stubs  the bulk stubs and the intrinsic stubs
//	isel   instruction selection and register constraints for c2
package amd64

import "gvm/internal/arch/amd64/x86"

// The size of the register file, and of a frame's pc. See package arch.
const (
	RegisterCount      = 32
	FirstFloatRegister = 16
	ReturnAddressSize  = 8
)

// The registers that have a role. Package masm documents each role.
const (
	StackPointer = x86.RSP
	Thread       = x86.R15
	Method       = x86.RBX
	Result       = x86.RAX
	Scratch      = x86.R10
	Scratch2     = x86.R11
	Temp0        = x86.RAX // idiv and cmpxchg use it
	Temp1        = x86.RCX // shifts take their count in it
	Temp2        = x86.RDX // idiv uses it
	Temp3        = x86.RSI
	CallTemp     = x86.R12

	OperandStackRegisters = 1<<x86.RBX | 1<<x86.RBP | 1<<x86.R12 | 1<<x86.R13 | 1<<x86.R14
)

// The vector registers that the allocator leaves to macros, stubs and instruction selection.
const (
	FloatScratch  = x86.XMM15
	FloatScratch2 = x86.XMM14
)

// Args are the registers of the first arguments of a call.
var Args = [...]x86.Reg{x86.RSI, x86.RDX, x86.RCX, x86.R8, x86.R9, x86.RDI}

// GetRegister returns the operand for the register with that number.
func GetRegister(number int) x86.Operand {
	if number >= FirstFloatRegister {
		return x86.X(x86.XMM(number - FirstFloatRegister))
	}
	return x86.R(x86.Reg(number))
}

// RegisterName returns the name of the low size bytes of a register. size is 4 or 8.
func RegisterName(register, size int) string {
	r := x86.Reg(register)
	switch {
	case register >= FirstFloatRegister:
		return x86.XMM(register - FirstFloatRegister).String()
	case size == 8:
		return r.String()
	case r >= x86.R8:
		return r.String() + "d"
	}
	return "e" + r.String()[1:]
}
