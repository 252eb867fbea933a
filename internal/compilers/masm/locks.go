package masm

import (
	"math/bits"

	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

var (
	lockStackTop = ThreadWord(layout.ThreadLockTop)
	lockedBit    = bits.TrailingZeros(layout.MarkLocked)
)

// Lock locks object. If the thread must wait, it branches to slow with object in Scratch.
func (a *Assembler) Lock(object Operand, slow asm.Label) {
	done := a.NewLabel()
	a.Move(asm.W32, scratch, object)
	a.tryLock(a.Cold(func() {
		a.CallAndBranchUnless(a.Stubs.lock, "lock", slow)
		a.Jump(done)
	}))
	a.Bind(done)
}

// tryLock locks the object in Scratch. It branches to failed if that is already locked, or the lock stack is full.
func (a *Assembler) tryLock(failed asm.Label) {
	a.loadLockStackTop(failed)
	a.AcquireBit(a.Field(Scratch, layout.ObjectMark), lockedBit, failed)
	a.pushLockEntry()
}

// loadLockStackTop sets Scratch2 to the newest entry, and branches to full if it is the last.
func (a *Assembler) loadLockStackTop(full asm.Label) {
	a.Move(asm.W64, scratch2, lockStackTop)
	a.BranchIf(asm.AboveEqual, asm.W64, scratch2, ThreadWord(layout.ThreadLockEnd), full)
}

// pushLockEntry stores Scratch as the entry after the one in Scratch2.
func (a *Assembler) pushLockEntry() {
	a.Binary(asm.Add, asm.W64, scratch2, scratch2, Imm(layout.LockSize))
	a.Move(asm.W64, Mem(Scratch2, 0), scratch)
	a.Move(asm.W64, lockStackTop, scratch2)
}

// emitLockStub emits the predicate that locks the object in Scratch when tryLock has failed.
// If the thread owns the lock, it pushes a recursive entry. Otherwise it spins, because most
// critical sections are shorter than a transition to Go. It backs off exponentially, because
// each read of the mark word takes the cache line from the owner.
func (a *Assembler) emitLockStub() {
	const minSpins, maxSpins, log2Backoff = 32, 512, 2
	failed, contended, locked := a.NewLabel(), a.NewNearLabel(), a.NewLabel()
	a.loadLockStackTop(failed)
	search := a.Here()
	a.BranchIfZero(asm.W32, Mem(Scratch2, layout.LockObject), contended) // the sentinel
	a.Binary(asm.Sub, asm.W64, scratch2, scratch2, Imm(layout.LockSize))
	a.BranchIf(asm.NotEqual, asm.W32, scratch, Mem(Scratch2, layout.LockSize+layout.LockObject), search)
	a.Move(asm.W64, scratch2, lockStackTop)
	a.Binary(asm.SetBit, asm.W64, scratch, scratch, Imm(8*layout.LockRecursive))
	a.pushLockEntry()
	a.Bind(locked)
	a.ReturnBoolean(true)

	a.Bind(contended)
	spinCount := Mem(StackPointer, -layout.SlotSize) // no register is free, and signals use another stack
	a.Move(asm.W32, spinCount, Imm(minSpins))
	retry := a.Here()
	a.Move(asm.W32, scratch2, spinCount)
	a.BranchIf(asm.Above, asm.W32, scratch2, Imm(maxSpins), failed)
	a.Binary(asm.ShiftLeft, asm.W32, spinCount, spinCount, Imm(log2Backoff))
	spin := a.Here()
	a.SpinWait()
	a.Binary(asm.Sub, asm.W32, scratch2, scratch2, Imm(1))
	a.BranchIfNotZero(asm.W32, scratch2, spin)
	a.BranchIfAnySet(asm.W8, a.Field(Scratch, layout.ObjectMark), layout.MarkLocked, retry)
	a.tryLock(retry)
	a.Jump(locked)

	a.Bind(failed)
	a.ReturnBoolean(false)
}

// Unlock unlocks object. If the thread does not own it, nothing changes, and the code
// branches to notOwner, unless that is 0.
func (a *Assembler) Unlock(object Operand, notOwner asm.Label) {
	done := a.NewLabel()
	a.Move(asm.W32, scratch, object)
	a.Move(asm.W64, scratch2, lockStackTop)
	// All 64 bits are equal only if the newest entry is this object's, and is not recursive.
	a.BranchIf(asm.NotEqual, asm.W64, scratch, Mem(Scratch2, 0), a.Cold(func() {
		if notOwner != 0 {
			a.CallAndBranchUnless(a.Stubs.unlock, "unlock", notOwner)
		} else {
			a.CallStub(a.Stubs.unlock, "unlock")
		}
		a.Jump(done)
	}))
	a.Binary(asm.Sub, asm.W64, scratch2, scratch2, Imm(layout.LockSize))
	a.Move(asm.W64, lockStackTop, scratch2)
	a.ReleaseBit(a.Field(Scratch, layout.ObjectMark), lockedBit, a.fencedUnlock)
	a.Load(classfile.Char, asm.Plain, scratch2, a.Field(Scratch, layout.ContentionIndex))
	a.BranchIfNotZero(asm.W8, Mem(Scratch2, int32(a.Space.Contended.Start)), a.Cold(func() {
		a.CallLeaf(layout.LeafWake)
		a.Jump(done)
	}))
	a.Bind(done)
}

// emitUnlockStub emits the predicate that unlocks the object in Scratch, given the newest entry in
// Scratch2. It pops a recursive entry, and calls Go if the newest entry is another object's.
func (a *Assembler) emitUnlockStub() {
	outOfOrder := a.NewNearLabel()
	a.BranchIf(asm.NotEqual, asm.W32, scratch, Mem(Scratch2, layout.LockObject), outOfOrder)
	a.Binary(asm.Sub, asm.W64, lockStackTop, lockStackTop, Imm(layout.LockSize))
	a.ReturnBoolean(true)
	a.Bind(outOfOrder)
	a.callLeafFromStub(layout.LeafUnlock)
	a.ReturnIsEqual(asm.W32, scratch, Imm(0))
}
