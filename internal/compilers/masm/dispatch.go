package masm

import (
	"gvm/internal/arch/asm"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// receiverClass holds the class table of the receiver in the stubs that select a method.
const receiverClass = Temp0

func (a *Assembler) loadReceiverClass() {
	a.Move(asm.W32, R(receiverClass), a.Field(Args[0], layout.ObjectClass))
}

func (a *Assembler) emitDispatchStub() {
	a.loadReceiverClass()
	a.selectMethod()
	a.jumpToRecord()
}

// selectMethod replaces the selector in Method by the record of the method that it selects for
// receiverClass: itself, a vtable entry, or an entry of the lookup cache. On a miss Go makes the call.
func (a *Assembler) selectMethod() {
	useLookupCache, miss, done := a.NewNearLabel(), a.NewLabel(), a.NewNearLabel()
	a.Move(asm.W32, scratch2, Mem(Method, layout.MethodDispatch))
	a.BranchIf(asm.Equal, asm.W32, scratch2, Imm(layout.DispatchByLookup), useLookupCache)
	a.BranchIf(asm.Equal, asm.W32, scratch2, Imm(layout.DispatchDirect), done)
	a.Move(asm.W32, method, Indexed(receiverClass, Scratch2, 1, 0))
	a.Jump(done)
	a.Bind(miss)
	a.JumpToStub(a.Stubs.dispatchMiss)
	a.Bind(useLookupCache)
	a.searchLookupCache(CallTemp, receiverClass, Method, Scratch2, miss)
	a.Move(asm.W32, method, R(CallTemp))
	a.Bind(done)
}

// HandleLayout has the offsets of the fields of java.lang.invoke that a linker reads.
type HandleLayout struct{ Form, Entry, Target, Selector int }

// EmitLinker emits the code of m, a linker of MethodHandle, which passes its arguments on
// to another method. A trailing MemberName is passed too, and the callee ignores it.
func (a *Assembler) EmitLinker(m *model.Method, offsets HandleLayout) {
	if m.Linker != model.LinkToStatic {
		a.BranchToStubIf(asm.Equal, asm.W32, Arg(0), Imm(0), a.Stubs.Interpret) // which throws
	}
	if m.Linker == model.InvokeBasic {
		a.Move(asm.W32, method, a.Field(Args[0], offsets.Form))
		a.Move(asm.W32, method, a.Field(Method, offsets.Entry))
	} else {
		a.Move(asm.W32, method, Arg(len(m.Body().Params)-1))
	}
	if m.Linker == model.LinkToVirtual {
		a.Move(asm.W32, method, a.Field(Method, offsets.Selector))
		a.JumpToStub(a.Stubs.Dispatch)
		return
	}
	a.Move(asm.W32, method, a.Field(Method, offsets.Target))
	a.jumpToRecord()
}
