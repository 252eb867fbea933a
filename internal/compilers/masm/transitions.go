package masm

import (
	"gvm/internal/arch"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/stack"
)

// The stubs that pass control between Go and generated code. While a thread is in Go,
// ThreadSP points to a return address or a marker on top of its Java stack.

func (a *Assembler) emitStartStub() {
	a.Move(asm.W64, stackPointer, ThreadWord(layout.ThreadSP))
	for n := range Args {
		a.Move(asm.W64, Arg(n), BufferedArg(n))
	}
	a.Move(asm.W32, method, ThreadWord(layout.ThreadTarget))
	a.PopReturnAddress()
	a.JumpIndirect(ThreadWord(layout.ThreadResult))
}

func (a *Assembler) emitReturnStub() {
	a.Move(asm.W64, stackPointer, ThreadWord(layout.ThreadSP))
	a.Move(asm.W64, R(Result), ThreadWord(layout.ThreadResult))
	a.Epilogue(0)
}

func (a *Assembler) emitRestoreStub() {
	a.Move(asm.W64, stackPointer, ThreadWord(layout.ThreadSP))
	a.shrinkStack(arch.ReturnAddressSize) // the marker of the Runtime frame
	a.RestoreRegisters()
	a.Epilogue(stack.RuntimeFrameSize)
}

func (a *Assembler) exitToGo(reason layout.Exit) {
	a.Move(asm.W32, ThreadWord(layout.ThreadExit), Imm(int64(reason)))
	a.Move(asm.W64, ThreadWord(layout.ThreadSP), stackPointer)
	a.ReturnToGo(ThreadWord(layout.ThreadGoSP))
}

// exitWithResult is the code of a marker, which a method reaches by returning to it.
func (a *Assembler) exitWithResult() {
	a.growStack(arch.ReturnAddressSize) // the return has popped the marker, but its slot is intact
	a.Move(asm.W64, ThreadWord(layout.ThreadResult), R(Result))
	a.exitToGo(layout.ExitReturn)
}

// exitWithArguments hands a call to Go.
func (a *Assembler) exitWithArguments(reason layout.Exit) {
	a.PushReturnAddress()
	for n := range Args {
		a.Move(asm.W64, BufferedArg(n), Arg(n))
	}
	a.Move(asm.W64, ThreadWord(layout.ThreadTarget), method)
	a.exitToGo(reason)
}

// exitWithRegisters pushes a Runtime frame, which holds all registers, and exits.
func (a *Assembler) exitWithRegisters(reason layout.Exit) {
	a.Prologue(stack.RuntimeFrameSize, false)
	a.SaveRegisters()
	a.Push(Address(a.Stubs.Markers.Runtime))
	a.exitToGo(reason)
}
