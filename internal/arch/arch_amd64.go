package arch

import "gvm/internal/arch/amd64"

const (
	// RegisterCount is the number of registers, general and floating-point.
	RegisterCount = amd64.RegisterCount
	// FirstFloatRegister is also the number of general registers.
	FirstFloatRegister = amd64.FirstFloatRegister
	// StackPointer is the number of the stack pointer, which a Runtime frame does not save.
	StackPointer = int(amd64.StackPointer)
	// ThreadRegister holds the address of the thread block. A Runtime frame does not save it either.
	ThreadRegister = int(amd64.Thread)
	// ReturnAddressSize is the size in bytes of the stack slot that holds a frame's pc.
	ReturnAddressSize = amd64.ReturnAddressSize
)

// RegisterName returns the name of the low size bytes of a register. size is 4 or 8.
func RegisterName(register, size int) string { return amd64.RegisterName(register, size) }

func decodeInstruction(code []byte, pc uintptr) (string, int) { return amd64.Disassemble(code, pc) }
