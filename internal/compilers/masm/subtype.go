package masm

import (
	"slices"
	"sync"

	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// BranchIfNotSubtype branches to target unless the class table sub is a subtype of super.
func (a *Assembler) BranchIfNotSubtype(sub, super Operand, target asm.Label) {
	a.Move(asm.W32, scratch, sub)
	a.Move(asm.W32, scratch2, super)
	a.CallAndBranchUnless(a.Stubs.subtype, "is_subtype", target)
}

// SelectIfSubtype sets dst to ifTrue if the class table sub is a subtype of super, and otherwise to ifFalse.
func (a *Assembler) SelectIfSubtype(dst Reg, sub, super Operand, ifTrue, ifFalse int32) {
	a.Move(asm.W32, scratch, sub)
	a.Move(asm.W32, scratch2, super)
	a.CallAndSelect(a.Stubs.subtype, "is_subtype", dst, ifTrue, ifFalse)
}

// emitSubtypeStub emits the predicate "the class table in Scratch is a subtype of that in Scratch2".
// A supertype that has a display slot takes one comparison. Any other is in the lookup cache.
func (a *Assembler) emitSubtypeStub() {
	secondary, miss := a.NewNearLabel(), a.NewLabel()
	a.PushPair(Temp0, Temp1)
	a.Move(asm.W32, R(Temp0), Mem(Scratch2, layout.ClassDisplaySlot))
	a.BranchIfZero(asm.W32, R(Temp0), secondary)
	a.Move(asm.W32, scratch, Indexed(Scratch, Temp0, 1, 0))
	a.PopPair(Temp0, Temp1)
	a.ReturnIsEqual(asm.W32, scratch, scratch2)

	a.Bind(secondary)
	a.searchLookupCache(Temp0, Scratch, Scratch2, Temp1, miss)
	a.Move(asm.W32, scratch, R(Temp0))
	a.PopPair(Temp0, Temp1)
	a.ReturnIsEqual(asm.W32, scratch, Imm(layout.SubtypeYes))

	a.Bind(miss)
	a.PopPair(Temp0, Temp1)
	a.callLeafFromStub(layout.LeafSubtype)
	a.ReturnIsEqual(asm.W32, scratch, Imm(layout.SubtypeYes))
}

// interfaceFlagTable lists the supertypes for which every class table has a byte that
// caches the subtype test. They must never be unloaded.
type interfaceFlagTable struct {
	mu         sync.Mutex
	supertypes []mem.Addr
}

// ReserveInterfaceFlag returns the offset in a class table of the byte that says whether the
// class is a subtype of super, or 0 if all the bytes are reserved for other supertypes.
func (t *Target) ReserveInterfaceFlag(super mem.Addr) int32 {
	flags := t.interfaceFlags
	flags.mu.Lock()
	defer flags.mu.Unlock()
	if !slices.Contains(flags.supertypes, super) {
		if len(flags.supertypes) == layout.InterfaceFlagCount {
			return 0
		}
		flags.supertypes = append(flags.supertypes, super)
	}
	return layout.ClassInterfaceFlags + int32(slices.Index(flags.supertypes, super))
}
