package masm

import (
	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

// Each class has a lookup cache: a hash table from a selector to a method record, and from a
// class table to the result of a subtype test. Package layout describes it. Its mask is read
// before its address, so an index is in bounds even if Go installs a larger cache in between.

// LoadFromLookupCache probes only the first entry for a constant key in the lookup cache of
// table, which nearly always suffices. It loads the value into dst, or branches to miss.
func (a *Assembler) LoadFromLookupCache(dst, table Reg, key Operand, miss asm.Label) {
	a.Load(classfile.Int, asm.Acquire, scratch2, Mem(table, layout.ClassLookupCacheMask))
	a.Move(asm.W32, scratch, Mem(table, layout.ClassLookupCache))
	a.Binary(asm.And, asm.W32, scratch2, scratch2, Imm(int64(uint32(key.Imm())*layout.LookupHashMultiplier>>layout.LookupHashShift)))
	entry := Indexed(Scratch, Scratch2, 1, 0)
	a.BranchIf(asm.NotEqual, asm.W32, entry, key, miss)
	a.Barrier(asm.AcquireFence) // the key and the value are read separately
	a.Move(asm.W32, R(dst), entry.Plus(layout.LookupEntrySize/2))
}

// searchLookupCache probes the lookup cache of table for key until it finds an empty entry.
// It loads the value into dst, or branches to miss. It changes dst and offset either way.
func (a *Assembler) searchLookupCache(dst, table, key, offset Reg, miss asm.Label) {
	found := a.NewNearLabel()
	a.Binary(asm.Mul, asm.W32, R(offset), R(key), Imm(layout.LookupHashMultiplier))
	a.Binary(asm.UnsignedShiftRight, asm.W32, R(offset), R(offset), Imm(layout.LookupHashShift))
	probe := a.Here()
	a.Binary(asm.And, asm.W32, R(offset), R(offset), Mem(table, layout.ClassLookupCacheMask))
	a.Barrier(asm.AcquireFence)
	a.Move(asm.W32, R(dst), Mem(table, layout.ClassLookupCache))
	a.Move(asm.W64, R(dst), Indexed(dst, offset, 1, 0))
	a.BranchIf(asm.Equal, asm.W32, R(dst), R(key), found)
	a.Binary(asm.Add, asm.W32, R(offset), R(offset), Imm(layout.LookupEntrySize))
	a.BranchIfNotZero(asm.W32, R(dst), probe)
	a.Jump(miss)
	a.Bind(found)
	a.Binary(asm.UnsignedShiftRight, asm.W64, R(dst), R(dst), Imm(32))
}
