package masm

import (
	"gvm/internal/arch"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// The exception cache lets an exception unwind compiled frames without a transition to Go. An
// entry has a return address in its low 32 bits. Its high 32 bits are the address of that
// frame's handler or, if the frame has nothing to run, the frame's size.
const (
	exceptionEntrySize = 8
	exceptionHashShift = 32 - layout.Log2ExceptionCacheEntries
	maxFrameSize       = int64(layout.LowestCode) // so a size is distinct from every address of code
)

// CacheException records what happens to an exception that is thrown to the return address pc.
func (t *Target) CacheException(pc, handlerOrFrameSize mem.Addr) {
	index := uint32(pc) * layout.LookupHashMultiplier >> exceptionHashShift
	t.Space.Exceptions.Start.Plus(exceptionEntrySize * int(index)).Atomic64().Store(uint64(handlerOrFrameSize)<<32 | uint64(pc))
}

// ClearExceptionCache must be called after code is freed, and before its addresses are reused.
func (t *Target) ClearExceptionCache() {
	mem.Clear(t.Space.Exceptions.Start, t.Space.Exceptions.Size())
}

// Unwind pops a frame of frameSize bytes, and throws the exception in Result to its caller.
func (a *Assembler) Unwind(frameSize int) {
	a.Binary(asm.Add, asm.W64, stackPointer, stackPointer, Imm(int64(frameSize)))
	a.JumpToStub(a.Stubs.unwind)
	a.Remark("runtime_call unwind")
}

// emitUnwindStub emits the loop that pops frames until one has a handler. It exits to Go at a
// return address that is not in the cache, such as that of an interpreted or invalidated frame.
func (a *Assembler) emitUnwindStub() {
	miss, handler := a.NewNearLabel(), a.NewNearLabel()
	returnAddress := Mem(StackPointer, 0)
	nextFrame := a.Here()
	a.Binary(asm.Mul, asm.W32, scratch, returnAddress, Imm(layout.LookupHashMultiplier))
	a.Binary(asm.UnsignedShiftRight, asm.W32, scratch, scratch, Imm(exceptionHashShift))
	a.Move(asm.W64, scratch, Scaled(Scratch, exceptionEntrySize, int32(a.Space.Exceptions.Start)))
	a.BranchIf(asm.NotEqual, asm.W32, scratch, returnAddress, miss)
	a.Binary(asm.UnsignedShiftRight, asm.W64, scratch, scratch, Imm(32))
	a.BranchIf(asm.AboveEqual, asm.W32, scratch, Imm(maxFrameSize), handler)
	a.LoadAddress(asm.W64, StackPointer, Indexed(StackPointer, Scratch, 1, arch.ReturnAddressSize))
	a.Jump(nextFrame)

	a.Bind(handler)
	a.Move(asm.W64, returnAddress, scratch)
	a.Epilogue(0)

	a.Bind(miss)
	a.Move(asm.W32, ThreadWord(layout.ThreadPending), R(Result))
	a.exitToGo(layout.ExitThrow)
}
