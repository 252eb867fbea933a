package masm

import (
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// searchRows searches the rows from first up to end of the profile site in Scratch for the
// class in table. On a hit it increments the row's count and runs the code of emitHit, which must
// not fall through. At an empty row it branches to empty, with Scratch pointing to that row.
// If all the rows hold other classes, it falls through.
func (a *Assembler) searchRows(first, end int, table Reg, emitHit func(rowOffset int32), empty asm.Label) {
	for n := first; n < end; n++ {
		classOffset, countOffset := profile.RowAt(n)
		class, mismatch, occupied := Mem(Scratch, int32(classOffset)), a.NewNearLabel(), a.NewNearLabel()
		a.BranchIf(asm.NotEqual, asm.W32, R(table), class, mismatch)
		a.Increment(Mem(Scratch, int32(countOffset)))
		emitHit(int32(classOffset))
		a.Bind(mismatch)
		a.BranchIfNotZero(asm.W32, class, occupied)
		a.Binary(asm.Add, asm.W32, scratch, scratch, Imm(int64(classOffset)))
		a.Jump(empty)
		a.Bind(occupied)
	}
}

// emitInlineCacheStub emits the stub that takes a call site from monomorphic through polymorphic
// to megamorphic. One compare-and-swap fills the class and the target of a row, which never
// change again, so racing threads cannot pair a class with the method of another.
func (a *Assembler) emitInlineCacheStub() {
	a.traceOverflow()
	emptyRow, emptyTailRow := a.NewLabel(), a.NewLabel()
	a.loadReceiverClass()
	a.searchRows(0, profile.Rows, receiverClass, func(rowOffset int32) {
		a.Barrier(asm.AcquireFence) // the class is read before the target
		a.Move(asm.W32, method, Mem(Scratch, rowOffset+profile.RowTarget))
		a.jumpToRecord()
	}, emptyRow)

	// The tail rows only count classes.
	a.searchRows(profile.Rows, profile.Rows+profile.TailRows, receiverClass, func(int32) { a.JumpToStub(a.Stubs.Dispatch) }, emptyTailRow)
	a.Increment(Mem(Scratch, profile.Others))
	a.JumpToStub(a.Stubs.Dispatch)
	a.Bind(emptyTailRow)
	a.Move(asm.W32, Mem(Scratch, profile.RowClass), R(receiverClass))
	a.JumpToStub(a.Stubs.Dispatch)

	a.Bind(emptyRow)
	a.selectMethod()
	a.Binary(asm.ShiftLeft, asm.W64, scratch2, method, Imm(8*profile.RowTarget))
	a.Binary(asm.Or, asm.W64, scratch2, scratch2, R(receiverClass))
	a.StoreIfZero(asm.W64, Mem(Scratch, profile.RowClass), Scratch2)
	a.traceReceiver()
	a.jumpToRecord()
}

func (a *Assembler) emitCountClassStub() {
	emptyRow := a.NewLabel()
	a.searchRows(0, profile.Rows, Scratch2, func(int32) { a.Return() }, emptyRow)
	a.Increment(Mem(Scratch, profile.Others))
	a.Return()
	a.Bind(emptyRow)
	a.Move(asm.W32, Mem(Scratch, profile.RowClass), scratch2)
	a.Return()
}

// With -XX:+TraceInlineCaches, the stub reports each state change of a site to Go.
// The code of methods is the same with and without that flag.

// traceReceiver reports the receiver's class. It changes only Scratch2.
func (a *Assembler) traceReceiver() {
	if a.traceInlineCaches {
		a.Move(asm.W32, scratch2, a.Field(Args[0], layout.ObjectClass))
		a.callLeafFromStub(layout.LeafInlineCache)
	}
}

// traceOverflow reports the first class that finds all rows of the site in Scratch occupied.
func (a *Assembler) traceOverflow() {
	if !a.traceInlineCaches {
		return
	}
	getRowClass := func(n int) Operand {
		offset, _ := profile.RowAt(n)
		return Mem(Scratch, int32(offset))
	}
	done := a.NewLabel()
	a.BranchIfNotZero(asm.W32, getRowClass(profile.Rows), done)
	a.BranchIfZero(asm.W32, getRowClass(profile.Rows-1), done)
	a.loadReceiverClass()
	for n := range profile.Rows {
		a.BranchIf(asm.Equal, asm.W32, R(receiverClass), getRowClass(n), done)
	}
	a.traceReceiver()
	a.Bind(done)
}
