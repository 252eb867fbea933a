//go:build !amd64

package arch

import "fmt"

// An architecture without a back end only interprets. Its frames have a pc, but no
// Runtime frame is ever pushed, so the register numbers are nominal.
const (
	RegisterCount      = 2
	FirstFloatRegister = 2
	StackPointer       = 0
	ThreadRegister     = 1
	ReturnAddressSize  = 8
)

// RegisterName returns a generic name for a register.
func RegisterName(register, _ int) string { return fmt.Sprint("r", register) }

func decodeInstruction([]byte, uintptr) (string, int) { return "", 0 }
