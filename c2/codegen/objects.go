package codegen

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

// emitSubtypeTest emits one of three fast paths, and a call of the subtype stub for when it fails.
// For a constant supertype without a display slot, such as an interface, it reads the
// subtype's flag byte or lookup cache. For any other it tests whether the classes are equal.
func (e *Emitter) emitSubtypeTest() {
	a, result, sub, super := e.Asm, e.GetResult(), e.GetArg(0), e.GetArg(1)
	isSecondary, flagOffset := e.Args[1].IsTable() && e.Args[1].Class.DisplaySlot() == 0, int32(0)
	if isSecondary && !e.Args[1].Class.IsUnloadable() {
		flagOffset = a.ReserveInterfaceFlag(e.Args[1].Class.Table)
	}
	done, flag := a.NewLabel(), masm.Mem(sub.Reg(), flagOffset)
	slow := a.Cold(func() {
		a.SelectIfSubtype(result.Reg(), sub, super, layout.SubtypeYes, layout.SubtypeNo)
		if flagOffset != 0 {
			a.Store(classfile.Boolean, asm.Plain, flag, result)
		}
		a.Jump(done)
	})
	switch {
	case flagOffset != 0:
		a.Load(classfile.Boolean, asm.Plain, result, flag)
		a.BranchIfZero(asm.W32, result, slow)
	case isSecondary:
		a.LoadFromLookupCache(result.Reg(), sub.Reg(), super, slow)
	default:
		a.Move(asm.W32, result, masm.Imm(layout.SubtypeYes))
		a.BranchIf(asm.NotEqual, asm.W32, sub, super, slow)
	}
	a.Bind(done)
}

func (e *Emitter) emitAllocation() {
	a, result, table := e.Asm, e.GetResult().Reg(), e.GetArg(0)
	service, length := nmethod.NewInstance, masm.Imm(0)
	switch e.Op {
	case ir.NewArray:
		service, length = nmethod.NewArray, e.GetArg(1)
	case ir.NewMultiArray:
		service, length = nmethod.NewMultiArray, masm.Imm(int64(len(e.Args)-1))
	}
	slow, resume := e.addSlowPath(service, func() {
		a.Move(asm.W32, scratch, table)
		a.Move(asm.W32, scratch2, length)
	})
	switch e.Op {
	case ir.New, ir.Box:
		size := 0
		if table.IsImm() {
			size = int(mem.Addr(table.Imm() + layout.ClassSize).U32())
		}
		a.Allocate(result, table, size, slow)
	case ir.NewArray:
		a.AllocateArray(result, table, length, e.Mem.Log2Size(), slow)
	default:
		for n := range len(e.Args) - 1 {
			e.MoveArg(masm.BufferedArg(n), n+1)
		}
		a.Jump(slow)
	}
	a.Bind(resume)
}

// emitBox loads the box of a small value from the cache, as valueOf does, and allocates any other.
func (e *Emitter) emitBox() {
	a, result, value, kind := e.Asm, e.GetResult(), e.GetArg(1), e.Args[1].Kind
	notCached, done := a.NewNearLabel(), a.NewLabel()
	a.LoadAddress(asm.WidthOf(kind), masm.Scratch2, masm.Mem(value.Reg(), -nmethod.FirstCachedBox))
	a.BranchIf(asm.AboveEqual, asm.WidthOf(kind), scratch2, masm.Imm(int64(e.Args[2].Length)), notCached)
	e.MoveArg(result, 2)
	a.Load(ir.Reference, asm.Plain, result, a.Element(result.Reg(), masm.Scratch2, layout.RefSize, layout.ArrayData))
	a.Jump(done)
	a.Bind(notCached)
	e.emitAllocation()
	a.Store(kind, asm.Plain, a.Field(result.Reg(), int(e.Aux)), value)
	a.Barrier(asm.StoreStore) // for the header, and for the value, which is final
	a.Bind(done)
}

// EmitCardMark emits the card mark, if any, of the current step, which has written to address.
func (e *Emitter) EmitCardMark(address masm.Operand) {
	if e.Mem == ir.Reference && !e.Has(ir.NoBarrier) {
		e.Asm.MarkCard(address)
	}
}
