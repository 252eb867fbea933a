package masm

import (
	"slices"

	"gvm/internal/arch/asm"
)

// SwitchCase is a key of a switch, with its target.
type SwitchCase struct {
	Key    int32
	Target asm.Label
}

// Switch jumps to the case for the int in key, or to defaultTarget. cases is in ascending
// order. Dense cases use a jump table, and sparse ones a binary search.
func (a *Assembler) Switch(key Reg, cases []SwitchCase, defaultTarget asm.Label) {
	const maxLinearCases, maxEntriesPerCase = 3, 4
	if len(cases) <= maxLinearCases {
		for _, c := range cases {
			a.BranchIf(asm.Equal, asm.W32, R(key), Imm(int64(c.Key)), c.Target)
		}
		a.Jump(defaultTarget)
		return
	}
	low := int64(cases[0].Key)
	if tableSize := int64(cases[len(cases)-1].Key) - low + 1; tableSize <= maxEntriesPerCase*int64(len(cases)) {
		if low != 0 {
			a.LoadAddress(asm.W32, Scratch, Mem(key, int32(-low)))
			key = Scratch
		}
		targets := slices.Repeat([]asm.Label{defaultTarget}, int(tableSize))
		for _, c := range cases {
			targets[int64(c.Key)-low] = c.Target
		}
		a.BranchIf(asm.AboveEqual, asm.W32, R(key), Imm(tableSize), defaultTarget)
		a.JumpThroughTable(key, targets)
		return
	}
	upperHalf, middle := a.NewLabel(), len(cases)/2
	a.BranchIf(asm.GreaterEqual, asm.W32, R(key), Imm(int64(cases[middle].Key)), upperHalf)
	a.Switch(key, cases[:middle], defaultTarget)
	a.Bind(upperHalf)
	a.Switch(key, cases[middle:], defaultTarget)
}
