package masm

import (
	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/mem"
)

// machine specifies the primitives that each architecture implements. Nothing is called
// through this interface: the file machine_GOARCH.go selects a concrete type, and a test
// checks that it has no other methods than these and those of asm.Buffer.
//
// Unless a method says otherwise:
//   - At most one of the operands that it reads is in memory, and only the last is an immediate.
//   - An immediate fits in 32 bits.
//   - dst is the same as x, or else is a register that y does not use.
//   - It changes no register but dst. If the machine cannot encode an operand, the
//     implementation loads it into a register that it reserves for itself.
type machine interface {
	// Reset empties the assembler. A reference is an address shifted right by referenceShift.
	Reset(referenceShift uint8)
	// Align pads the code with no-ops to a multiple of alignment.
	Align(alignment int)
	// EmitData emits what Data has deferred, and returns its size.
	EmitData() int
	// Finish returns the code as it must be to run at base.
	Finish(base uintptr) []byte

	memoryOperations
	arithmeticOperations
	branchOperations
	callOperations
}

var _ machine = (*machineAssembler)(nil)

type memoryOperations interface {
	// Move copies between any operands but floating-point registers. An immediate may have
	// 64 bits. It may change Scratch2 if dst is in memory.
	Move(w asm.Width, dst, src Operand)
	// MoveValue is Move for a value of any kind, and for floating-point registers too.
	MoveValue(kind classfile.Kind, dst, src Operand)
	// LoadAddress sets dst to the address of a memory operand.
	LoadAddress(w asm.Width, dst Reg, address Operand)

	// Field returns the memory at offset in the object that a register refers to. If offset is
	// below layout.NullPage, the first instruction of an operation on it faults for a null object.
	Field(object Reg, offset int) Operand
	// Element returns the memory at offset + index*scale in an object. It may change Scratch.
	Element(object, index Reg, scale, offset int) Operand

	// Load reads a value of that kind into a register, extended as the operand stack holds it.
	Load(kind classfile.Kind, order asm.Order, dst, src Operand)
	// Store writes a register or an immediate, truncated to the size of kind.
	Store(kind classfile.Kind, order asm.Order, dst, src Operand)
	// Barrier orders the accesses before it against those after it.
	Barrier(barrier asm.Barrier)

	// AcquireBit atomically sets a bit of a 32-bit word, with the order Acquire, and
	// branches to alreadySet if it was set before.
	AcquireBit(word Operand, bit int, alreadySet asm.Label)
	// ReleaseBit clears a bit that the thread has acquired, with the order Release.
	// If fenced is set, a StoreLoad barrier follows.
	ReleaseBit(word Operand, bit int, fenced bool)
	// StoreIfZero atomically stores src if dst is zero. It may change Temp0.
	StoreIfZero(w asm.Width, dst Operand, src Reg)
	// SpinWait tells the processor that the thread is in a spin loop.
	SpinWait()

	// Push stores src in a new stack slot of arch.ReturnAddressSize bytes.
	Push(src Operand)
	// PushPair saves two registers on the stack.
	PushPair(first, second Reg)
	// PopPair restores the registers of a PushPair with the same arguments.
	PopPair(first, second Reg)
}

type arithmeticOperations interface {
	// Binary computes dst = x op y on integers. Div and Rem may change Temp0 and Temp2, and their
	// y must be another register. A shift by a register may change Temp1, which x and dst must not be.
	Binary(op asm.BinaryOp, w asm.Width, dst, x, y Operand)
	// Negate computes dst = -x on integers.
	Negate(w asm.Width, dst, x Operand)
	// Increment adds 1 to a 32-bit counter in memory. It is not atomic.
	Increment(counter Operand)
	// SetIf sets dst to 1 if condition holds of x and y, and otherwise to 0.
	SetIf(condition asm.Condition, w asm.Width, dst Reg, x, y Operand)
	// CompareIntegers is lcmp at either width. It may change Scratch.
	CompareIntegers(w asm.Width, dst Reg, x, y Operand)

	// FloatBinary computes dst = x op y in floating-point registers.
	FloatBinary(op asm.BinaryOp, kind classfile.Kind, dst, x, y Operand)
	// CompareFloats is fcmpl, fcmpg, dcmpl or dcmpg on floating-point registers. It may change Scratch.
	CompareFloats(kind classfile.Kind, dst Reg, x, y Operand, nanIsGreater bool)
	// Convert is one of the bytecodes i2l to i2s. Each operand is a register of the class of
	// its kind. It may change Scratch.
	Convert(to, from classfile.Kind, dst, src Operand)
}

type branchOperations interface {
	Jump(target asm.Label)
	JumpToStub(stub mem.Addr)
	// JumpIndirect jumps to the 64-bit address that target holds.
	JumpIndirect(target Operand)
	// JumpThroughTable jumps to targets[index]. The caller has checked the bounds.
	JumpThroughTable(index Reg, targets []asm.Label)

	// BranchIf branches to target if condition holds of x and y.
	BranchIf(condition asm.Condition, w asm.Width, x, y Operand, target asm.Label)
	BranchToStubIf(condition asm.Condition, w asm.Width, x, y Operand, stub mem.Addr)
	BranchIfZero(w asm.Width, x Operand, target asm.Label)
	BranchIfNotZero(w asm.Width, x Operand, target asm.Label)
	// BranchIfAllClear branches if x & mask is zero, and BranchIfAnySet if it is not.
	BranchIfAllClear(w asm.Width, x Operand, mask int64, target asm.Label)
	BranchIfAnySet(w asm.Width, x Operand, mask int64, target asm.Label)

	// Unreachable emits an instruction that faults.
	Unreachable()
}

// A call leaves the return address where the machine does: on the stack, or in a link register.
type callOperations interface {
	// CallStub calls stub, which the listing calls name.
	CallStub(stub mem.Addr, name string)
	// CallIndirect calls the 64-bit address that target holds.
	CallIndirect(target Operand)
	// Return returns to the return address, which must be where the call left it.
	Return()
	// PushReturnAddress ensures that the return address is on top of the stack, as a frame's
	// pc is. A routine needs it before it calls another, or exits to Go.
	PushReturnAddress()
	// PopReturnAddress moves the address on top of the stack to where a call leaves it.
	PopReturnAddress()

	// A predicate is a stub that returns a boolean in a way of the machine's choice.

	// CallAndBranchUnless calls a predicate, and branches to target if it returns false.
	CallAndBranchUnless(predicate mem.Addr, name string, target asm.Label)
	// CallAndSelect calls a predicate, and sets dst to ifTrue or ifFalse. It may change Scratch.
	CallAndSelect(predicate mem.Addr, name string, dst Reg, ifTrue, ifFalse int32)
	// ReturnIsEqual returns x == y from a predicate.
	ReturnIsEqual(w asm.Width, x, y Operand)
	// ReturnBoolean returns result from a predicate. It may change Scratch2.
	ReturnBoolean(result bool)

	// ReturnToGo switches to Go's stack, and returns from trampoline.Enter.
	ReturnToGo(goStackPointer Operand)
	// SaveRegisters stores register n, for each but StackPointer and Thread, in the nth word of the stack.
	SaveRegisters()
	// RestoreRegisters loads the registers that SaveRegisters has stored.
	RestoreRegisters()
}
