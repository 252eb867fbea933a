// Package arch describes the host's instruction set to portable code: how many registers
// it has, what they are called, and how its instructions are printed.
//
// Machine-specific code lives in one directory per architecture, such as amd64. Portable
// code reaches it only through files whose names end in that architecture, in three packages:
//
//	internal/arch  register numbers and names, and the disassembler
//	internal/compilers/masm  the macro assembler and the machine-specific stubs
//	c2             instruction selection and register constraints
//
// Registers are numbered as a Runtime frame saves them: the general ones from 0, and the
// floating-point ones from FirstFloatRegister.
package arch

import (
	"fmt"
	"math/bits"
)

// RegisterSize is the size in bytes of a register that a Runtime frame has saved.
const RegisterSize = 8

// RegisterSet has bit n set if it contains register n.
type RegisterSet uint64

const _ RegisterSet = 1 << (RegisterCount - 1) // every register has a bit

// All visits the registers of the set in ascending order.
func (s RegisterSet) All(visit func(register int) bool) {
	for s != 0 && visit(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// Disassemble returns the text and the size of the first instruction of code, which is at pc.
func Disassemble(code []byte, pc uintptr) (text string, size int) {
	text, size = decodeInstruction(code, pc)
	if size == 0 {
		return fmt.Sprintf(".byte  0x%02x", code[0]), 1
	}
	return text, size
}
