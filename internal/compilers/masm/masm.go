// Package masm is the portable macro assembler: the calling convention, the stubs, and each
// instruction sequence that both compilers emit.
//
// Its primitives take three operands and expose no condition flags. machine.go specifies them,
// and each architecture implements them. Everything else here is written once in those terms.
// This is the fast path of an allocation:
//
//	a.Move(asm.W64, R(dst), ThreadWord(layout.ThreadTop))
//	a.LoadAddress(asm.W64, Scratch, Mem(dst, size))
//	a.BranchIf(asm.Above, asm.W64, R(Scratch), ThreadWord(layout.ThreadEnd), slow)
//	a.Move(asm.W64, ThreadWord(layout.ThreadTop), R(Scratch))
//
// An architecture assigns registers to these roles:
//
//	StackPointer           the top of the Java stack
//	Thread                 the thread block; the only register that survives a call
//	Args                   the first arguments, floating-point ones as their bits; the rest are in the thread block
//	Method                 the callee's method record, at a call
//	Result                 the result of a call, or the exception that is being unwound
//	Scratch, Scratch2      operands of stubs; any method of this package may change them
//	Temp0 to Temp3         c1's temporaries. Temp0 is not in Args, and is not Method
//	CallTemp               a temporary at a call: neither Temp0, nor Method, nor in Args
//	OperandStackRegisters  the set in which c1 keeps operands: no temporary of c1, and none of Args
//
// An int, a float or a reference in a general register has its upper 32 bits zero.
package masm

import (
	"fmt"

	"gvm/internal/arch"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Assembler assembles one method or stub. It must not be copied.
type Assembler struct {
	machineAssembler
	*Target
}

// NewAssembler returns an empty assembler for target.
func NewAssembler(target *Target) *Assembler {
	a := new(Assembler)
	a.Reset(target)
	return a
}

// Reset empties the assembler, keeps its buffers, and sets its target.
func (a *Assembler) Reset(target *Target) {
	a.machineAssembler.Reset(uint8(target.Space.Shift))
	a.Target = target
}

var (
	scratch, scratch2    = R(Scratch), R(Scratch2)
	stackPointer, method = R(StackPointer), R(Method)
)

// Arg returns the location in which a call passes argument n.
func Arg(n int) Operand {
	if n < len(Args) {
		return R(Args[n])
	}
	return BufferedArg(n)
}

// ArgName returns the text of Arg(n) for a listing.
func ArgName(n int) string {
	if n < len(Args) {
		return arch.RegisterName(int(Args[n]), arch.RegisterSize)
	}
	return fmt.Sprintf("[%s+%#x]", arch.RegisterName(arch.ThreadRegister, arch.RegisterSize), layout.ThreadArgs+layout.SlotSize*n)
}

// BufferedArg returns word n of the thread's argument buffer.
func BufferedArg(n int) Operand { return ThreadWord(layout.ThreadArgs + layout.SlotSize*int32(n)) }

// ThreadWord returns the memory at offset in the thread block.
func ThreadWord(offset int32) Operand { return Mem(Thread, offset) }

// Address returns an address below 2 GB as an immediate.
func Address(address mem.Addr) Operand { return Imm(int64(address)) }

// Poll branches to slow if the stack is full, or if the thread must stop for a safepoint.
func (a *Assembler) Poll(slow asm.Label) {
	a.BranchIf(asm.BelowEqual, asm.W64, stackPointer, ThreadWord(layout.ThreadLimit), slow)
	a.Remark("poll")
}

// Prologue pushes a frame. If polls is set it first polls, and when that fails it
// hands the whole call to Go, which is possible because nothing has happened yet.
func (a *Assembler) Prologue(frameSize int, polls bool) {
	if polls {
		a.BranchToStubIf(asm.BelowEqual, asm.W64, stackPointer, ThreadWord(layout.ThreadLimit), a.Stubs.Call)
		a.Remark("poll")
	}
	a.PushReturnAddress()
	a.growStack(frameSize)
}

// Epilogue pops a frame and returns.
func (a *Assembler) Epilogue(frameSize int) {
	a.shrinkStack(frameSize)
	a.PopReturnAddress()
	a.Return()
}

func (a *Assembler) growStack(size int) {
	if size > 0 {
		a.Binary(asm.Sub, asm.W64, stackPointer, stackPointer, Imm(int64(size)))
	}
}

func (a *Assembler) shrinkStack(size int) {
	if size > 0 {
		a.Binary(asm.Add, asm.W64, stackPointer, stackPointer, Imm(int64(size)))
	}
}

// CallRecord calls the method whose record is in Method.
func (a *Assembler) CallRecord() { a.CallIndirect(Mem(Method, layout.MethodEntry)) }

// jumpToRecord is CallRecord as a tail call.
func (a *Assembler) jumpToRecord() { a.JumpIndirect(Mem(Method, layout.MethodEntry)) }

// CallLeaf has Go compute a function of the two scratch registers. The result is in Scratch.
func (a *Assembler) CallLeaf(leaf layout.Leaf) {
	a.Move(asm.W32, ThreadWord(layout.ThreadTarget), Imm(int64(leaf)))
	a.CallStub(a.Stubs.Leaf, "leaf")
}

// callLeafFromStub is CallLeaf for a stub, which has no frame.
func (a *Assembler) callLeafFromStub(leaf layout.Leaf) {
	a.PushReturnAddress()
	a.CallLeaf(leaf)
	a.PopReturnAddress()
}
