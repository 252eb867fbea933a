package amd64

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble returns the first instruction of code in AT&T syntax, and its size.
// The size is 0 if code does not start with a valid instruction.
func Disassemble(code []byte, pc uintptr) (string, int) {
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 {
		return "", 0
	}
	next := pc + uintptr(inst.Len)
	mnemonic, operands, _ := strings.Cut(x86asm.GNUSyntax(inst, uint64(pc), nil), " ")
	switch inst.Op {
	case x86asm.CALL, x86asm.JMP, x86asm.RET:
		mnemonic = strings.TrimSuffix(mnemonic, "q")
	}
	// Addresses are written in full, so that a search for one finds its line.
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			operands = formatAddress(next + uintptr(arg))
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				operands += "  # " + formatAddress(next+uintptr(int32(arg.Disp)))
			}
		}
	}
	return strings.TrimSpace(fmt.Sprintf("%-6s %s", mnemonic, operands)), inst.Len
}

func formatAddress(address uintptr) string { return fmt.Sprintf("0x%016x", address) }
