package c1

import (
	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/nmethod"
)

// newSafepoint describes the current frame, on the assumption that all operands are in their slots.
func (c *compiler) newSafepoint(service nmethod.Service, mode nmethod.Resume) nmethod.Safepoint {
	return nmethod.Safepoint{Service: service, Resume: mode, BCI: c.in.BCI, Depth: int32(c.body.MaxLocals + len(c.stack))}
}

// recordSafepoint attaches safepoint to the return address of the call just emitted.
func (c *compiler) recordSafepoint(safepoint nmethod.Safepoint) {
	safepoint.PC = uint32(c.a.Len())
	c.safepoints = append(c.safepoints, safepoint)
	if c.a.Listing {
		c.annotateBytecode(safepoint.BCI)
		c.annotateOopMap(safepoint)
	}
}

func (c *compiler) callRuntime(safepoint nmethod.Safepoint) {
	c.a.CallStub(c.a.Stubs.Runtime, safepoint.Service.String())
	c.recordSafepoint(safepoint)
}

// addSlowPath returns the label of cold code that calls the runtime and then jumps to resume,
// which the caller must bind. emitArguments and emitResult, if not nil, emit code before and after the call.
func (c *compiler) addSlowPath(safepoint nmethod.Safepoint, emitArguments, emitResult func()) (slow, resume asm.Label) {
	label := c.a.NewLabel() // the closure would move the result variable to the heap
	return c.a.Cold(func() {
		if emitArguments != nil {
			emitArguments()
		}
		c.callRuntime(safepoint)
		if emitResult != nil {
			emitResult()
		}
		c.a.Jump(label)
	}), label
}

// ResolutionSlotSize is the size of the data that an unresolved instruction reads: a 32-bit word
// for what it resolves to, and another with details. The runtime stores the second before the first.
const ResolutionSlotSize = 8

// emitLazyResolution is for an instruction that cannot be resolved at compile time. It loads
// the first word of a new resolution slot into dst, and calls the runtime while that is zero.
// It returns the second word.
func (c *compiler) emitLazyResolution(dst masm.Reg) masm.Operand {
	a := c.a
	slot, err := c.Resolver.Registry.AllocFor(c.Method.Class, ResolutionSlotSize)
	if err != nil {
		c.err, slot = err, c.profile.Base
	}
	c.flush()
	slow, resume := c.addSlowPath(c.newSafepoint(nmethod.Resolve, nmethod.Reexecute),
		func() { a.Move(asm.W32, scratch, masm.Address(slot)) },
		func() { a.Move(asm.W32, masm.R(dst), scratch) })
	a.Load(classfile.Int, asm.Acquire, masm.R(dst), masm.At(slot))
	a.BranchIfZero(asm.W32, masm.R(dst), slow)
	a.Bind(resume)
	return masm.At(slot + ResolutionSlotSize/2)
}
