package isel

import (
	"gvm/c2/codegen"
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/mem"
)

// getAddress returns the memory that the first two arguments address. It may change Scratch.
func (e *selector) getAddress() x86.Operand {
	base, index, offset, scale := e.GetArg(0), e.GetArg(1), int(e.Aux), int(e.Scale)
	if index.IsImm() {
		offset += int(index.Imm()) * scale
	}
	switch isObject := e.Args[0].Kind == ir.Reference; {
	case base.IsImm() && index.IsImm():
		return masm.At(mem.Addr(base.Imm()).Plus(offset))
	case base.IsImm():
		return x86.Scaled(index.Reg(), scale, int32(int(base.Imm())+offset))
	case isObject && index.IsImm():
		return e.Asm.Field(base.Reg(), offset)
	case isObject:
		return e.Asm.Element(base.Reg(), index.Reg(), scale, offset)
	}
	return x86.Mem(base.Reg(), int32(offset))
}

func (e *selector) emitLoad() {
	address := e.getAddress()
	e.RecordFault(e.a.Len())
	e.Asm.Load(e.Mem, e.Order(), e.GetResult(), address)
}

func (e *selector) emitWrite() {
	a, w := e.a, asm.WidthOf(e.Mem)
	if e.Op != ir.Store {
		e.MoveArg(e.GetResult(), 2)
	}
	address := e.getAddress()
	e.RecordFault(e.a.Len())
	switch e.Op {
	case ir.CompareAndSwap:
		value := e.GetArg(3).Reg()
		e.emitAtomically(func() { a.Cmpxchg(w, address, value) })
	case ir.Swap:
		a.Xchg(w, address, e.GetResult())
	case ir.FetchAndAdd:
		sum := e.GetResult().Reg()
		e.emitAtomically(func() { a.Xadd(w, address, sum) })
	default:
		if e.Fused != ir.Const {
			a.ALU(aluOps[e.Fused], w, address, e.GetArg(2))
		} else {
			e.Asm.Store(e.Mem, e.Order(), address, e.GetArg(2))
		}
	}
	e.EmitCardMark(address)
}

// emitAtomically makes the instruction that update emits atomic. An unsafe access always has the
// lock prefix, because another process may share its memory.
func (e *selector) emitAtomically(update func()) {
	if e.Has(ir.Unsafe) {
		e.a.Lock()
		update()
	} else {
		macro.EmitAtomically(e.macros, update)
	}
}

// emitBulk converts two objects with offsets to addresses, and passes them with a size to a bulk stub.
func (e *selector) emitBulk() {
	a, addresses := e.a, &e.Asm.Stubs
	e.EmitParallelMove([]codegen.Move{
		{To: x86.R(x86.RCX), From: e.Locations[0]},
		{To: x86.R(x86.RSI), From: e.Locations[1]},
		{To: x86.R(x86.RDI), From: e.Locations[3]},
		{To: x86.R(x86.RDX), From: e.Locations[4]},
		{To: floatScratch, From: e.Locations[2]}, // no general register is free
	})
	a.Lea(x86.W64, x86.RSI, e.Asm.Element(x86.RCX, x86.RSI, 1, 0))
	a.Movd(x86.R(x86.RCX), floatScratch)
	a.Lea(x86.W64, x86.RDI, e.Asm.Element(x86.RCX, x86.RDI, 1, 0))
	switch {
	case e.Op == ir.Mismatch:
		e.Asm.CallStub(addresses.Mismatch, "mismatch")
		e.Asm.Move(x86.W64, e.GetResult(), scratch)
	case e.Mem == classfile.Byte:
		e.Asm.CallStub(addresses.CopyShort, "arraycopy")
	case e.Mem == ir.Reference:
		e.Asm.CallStub(addresses.MarkCards, "dirty_cards") // may precede the copy: there is no safepoint in between
		fallthrough
	default:
		e.Asm.CallStub(addresses.Copy, "arraycopy")
		e.RecordFault(a.Len() - 1)
	}
}
