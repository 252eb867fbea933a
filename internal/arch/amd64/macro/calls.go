package macro

import (
	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/mem"
)

func (a *Assembler) CallStub(stub mem.Addr, name string) {
	a.x.CallTo(uintptr(stub))
	if a.Listing {
		a.Remark("runtime_call %s", name)
	}
}

func (a *Assembler) CallIndirect(target x86.Operand) { a.x.CallIndirect(target) }
func (a *Assembler) Return()                         { a.x.Ret() }

// PushReturnAddress emits nothing: the call instruction has pushed it.
func (a *Assembler) PushReturnAddress() {}

// PopReturnAddress emits nothing: the return instruction pops it.
func (a *Assembler) PopReturnAddress() {}

// A predicate stub returns true by setting the zero flag.

func (a *Assembler) CallAndBranchUnless(predicate mem.Addr, name string, target asm.Label) {
	a.CallStub(predicate, name)
	a.x.Jcc(x86.NotZero, target)
}

func (a *Assembler) CallAndSelect(predicate mem.Addr, name string, dst x86.Reg, ifTrue, ifFalse int32) {
	a.CallStub(predicate, name)
	a.selectConstant(x86.Zero, dst, ifTrue, ifFalse)
}

func (a *Assembler) ReturnIsEqual(w asm.Width, x, y x86.Operand) {
	a.x.Cmp(w, x, y)
	a.x.Ret()
}

func (a *Assembler) ReturnBoolean(result bool) {
	if result {
		a.x.Xor(asm.W32, scratch2, scratch2)
	} else {
		a.x.Test(asm.W64, rsp, rsp)
	}
	a.x.Ret()
}

// ReturnToGo returns to the call in the trampoline, which is on top of Go's stack.
func (a *Assembler) ReturnToGo(goStackPointer x86.Operand) {
	a.x.Mov(asm.W64, rsp, goStackPointer)
	a.x.Ret()
}

func (a *Assembler) SaveRegisters() {
	eachSavedRegister(func(register, slot x86.Operand) { a.MoveValue(classfile.Long, slot, register) })
}

func (a *Assembler) RestoreRegisters() {
	eachSavedRegister(func(register, slot x86.Operand) { a.MoveValue(classfile.Long, register, slot) })
}

// eachSavedRegister visits each register that a Runtime frame saves, with its slot.
func eachSavedRegister(visit func(register, slot x86.Operand)) {
	for n := range amd64.RegisterCount {
		if n != int(amd64.StackPointer) && n != int(amd64.Thread) {
			visit(amd64.GetRegister(n), x86.Mem(x86.RSP, int32(8*n)))
		}
	}
}
