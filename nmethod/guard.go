package nmethod

import (
	"sync/atomic"

	"gvm/dependencies"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/mem"
)

// Guard describes the branch that leads to a trap, and what that branch compares. Every
// guard has its own runtime call, which saves all registers. So the return address identifies
// the guard, its operands can still be read, and the code is the same with and without tracing.
type Guard struct {
	CompileID   dependencies.Dependent
	Index       int    // from 1
	Branch      uint32 // offset of the jump, or of the instruction that faults
	SafepointPC uint32 // the PC of its Safepoint
	Cause
	Profile  profile.Types // for a class guard, the profile from which it was compiled
	Failures atomic.Int32
}

// Cause is the condition of a guard, for the deopt log: either two operands, which are
// defined on every path to the trap, or a fixed text.
type Cause struct {
	Text       string
	Operands   [2]Location
	Expected   Relation // holds if the guard passes
	Comparison Comparison
}

// Comparison is the meaning of a guard's operands.
type Comparison uint8

const (
	Values        Comparison = iota
	Tables                   // two class tables
	ClassOfObject            // an object, whose class is compared; and a class
	SubtypeAnswer            // the result of a subtype test
)

// Relation is a comparison operator, as the set of orderings for which it is true.
type Relation struct{ Less, Equal, Greater, Unordered, Unsigned bool }

// GuardAt returns the guard whose trap returns to pc, or nil if n has no Guards.
func (n *Nmethod) GuardAt(pc mem.Addr) *Guard {
	if g := findByPC(n.Guards, uint32(pc-n.Code.Start), func(g **Guard) uint32 { return (*g).SafepointPC }); g != nil {
		return *g
	}
	return nil
}
