package masm

import (
	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

// Allocate allocates an instance in dst from the thread's buffer, which is already zeroed, or
// branches to slow. table is the class table: an immediate, in which case size is that of an
// instance, or a register other than dst.
//
// The caller emits a StoreStore barrier where the two paths join, before it publishes the object.
func (a *Assembler) Allocate(dst Reg, table Operand, size int, slow asm.Label) {
	a.Move(asm.W64, R(dst), ThreadWord(layout.ThreadTop))
	if table.IsImm() {
		a.LoadAddress(asm.W64, Scratch, Mem(dst, int32(size)))
	} else {
		a.Move(asm.W32, scratch, Mem(table.Reg(), layout.ClassSize))
		a.Binary(asm.Add, asm.W64, scratch, scratch, R(dst))
	}
	a.bumpTop(dst, table, slow)
	a.encodeReference(dst)
}

// AllocateArray is Allocate for an array. A negative length is read as unsigned, so it
// exceeds every buffer and branches to slow too.
func (a *Assembler) AllocateArray(dst Reg, table, length Operand, log2ElementSize uint8, slow asm.Label) {
	a.Move(asm.W64, R(dst), ThreadWord(layout.ThreadTop))
	a.Move(asm.W32, scratch, length)
	a.LoadAddress(asm.W64, Scratch, Indexed(dst, Scratch, 1<<log2ElementSize, layout.ArrayData+layout.ObjectAlign-1))
	a.Binary(asm.And, asm.W64, scratch, scratch, Imm(-layout.ObjectAlign))
	a.bumpTop(dst, table, slow)
	a.Move(asm.W32, Mem(dst, layout.ArrayLength), length)
	a.encodeReference(dst)
}

// bumpTop allocates the memory from start up to Scratch, and stores the class table in its header.
func (a *Assembler) bumpTop(start Reg, table Operand, slow asm.Label) {
	a.BranchIf(asm.Above, asm.W64, scratch, ThreadWord(layout.ThreadEnd), slow)
	a.Move(asm.W64, ThreadWord(layout.ThreadTop), scratch)
	a.Move(asm.W32, Mem(start, layout.ObjectClass), table)
}

func (a *Assembler) encodeReference(address Reg) {
	if a.Space.Shift != 0 {
		a.Binary(asm.UnsignedShiftRight, asm.W64, R(address), R(address), Imm(int64(a.Space.Shift)))
	}
}

// MarkCard is the write barrier for a reference that has been stored at address. The mark
// needs no ordering: the collector reads cards only while all threads are at a safepoint.
func (a *Assembler) MarkCard(address Operand) {
	a.LoadAddress(asm.W64, Scratch, address)
	a.Binary(asm.UnsignedShiftRight, asm.W64, scratch, scratch, Imm(layout.CardShift))
	a.Store(classfile.Byte, asm.Plain, Mem(Scratch, int32(a.Space.Cards.Start)), Imm(layout.CardDirty))
}
