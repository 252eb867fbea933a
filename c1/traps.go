package c1

import (
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// A trap deoptimizes the frame, so that the interpreter runs the instruction that would throw.
type trap struct {
	label       asm.Label
	faultOffset int // of the instruction whose fault leads here, or -1 if a branch does
	safepoint   nmethod.Safepoint
}

// addTrap returns the label of a new trap. The current instruction must not yet have popped or
// changed its operands. Those that are not in their slots are recorded, and not flushed.
func (c *compiler) addTrap(reason profile.Reason) asm.Label {
	if !c.hasTrapState {
		c.trapState, c.hasTrapState = c.newSafepoint(nmethod.Trap, nmethod.Reexecute), true
		c.trapState.UnflushedStart = uint32(len(c.unflushed))
		for n := c.flushedCount; n < len(c.stack); n++ {
			if !c.isFlushed(n) {
				c.unflushed = append(c.unflushed, nmethod.SlotValue{Slot: int32(c.getHomeSlot(n)), Location: c.stack[n].toLocation()})
				c.trapState.UnflushedCount++
			}
		}
	}
	t := trap{label: c.a.NewLabel(), faultOffset: -1, safepoint: c.trapState}
	t.safepoint.Reason = reason
	c.traps = append(c.traps, t)
	return t.label
}

func (o operand) toLocation() nmethod.Location {
	switch o.storage {
	case inRegister:
		return nmethod.Location{Storage: nmethod.Register, N: o.value}
	case constant:
		return nmethod.Location{Storage: nmethod.Constant, N: o.value}
	}
	return nmethod.Location{Storage: nmethod.StackSlot, N: int64(getSlotOffset(int(o.value)))}
}

// trapIf traps if condition holds of the 32-bit values x and y.
func (c *compiler) trapIf(condition asm.Condition, x, y masm.Operand, reason profile.Reason) {
	c.a.BranchIf(condition, asm.W32, x, y, c.addTrap(reason))
	c.annotateGuard(reason)
}

func (c *compiler) trapIfZero(w asm.Width, x masm.Operand, reason profile.Reason) {
	c.a.BranchIfZero(w, x, c.addTrap(reason))
	c.annotateGuard(reason)
}

func (c *compiler) trapIfNotSubtype(sub, super masm.Operand, reason profile.Reason) {
	c.a.BranchIfNotSubtype(sub, super, c.addTrap(reason))
	c.annotateGuard(reason)
}

func (c *compiler) emitNullCheck(object masm.Reg) {
	c.trapIfZero(asm.W32, masm.R(object), profile.NullCheck)
}

// getCheckedField returns the memory at offset in object, the operand at depth, and checks that
// object is not null. The check is usually implicit: the next instruction must access the
// result, and its fault becomes a trap. A site that has faulted before gets an explicit test.
func (c *compiler) getCheckedField(object masm.Reg, depth, offset int) masm.Operand {
	if o := c.stack[len(c.stack)-depth]; o.storage == inSlot && o.value == 0 && c.receiverIsFixed {
		return c.a.Field(object, offset)
	}
	if offset >= layout.NullPage || c.profile.TrapCount(c.in.BCI, profile.NullCheck) > 0 {
		c.emitNullCheck(object)
		return c.a.Field(object, offset)
	}
	field := c.a.Field(object, offset)
	c.addTrap(profile.NullCheck)
	c.traps[len(c.traps)-1].faultOffset = c.a.Len()
	return field
}

func (c *compiler) emitTraps() {
	c.a.Section("Deopt Handler Code")
	for _, t := range c.traps {
		c.a.Bind(t.label)
		if t.faultOffset >= 0 {
			c.nullChecks = append(c.nullChecks, nmethod.NullCheck{PC: uint32(t.faultOffset), Dispatch: uint32(c.a.Len())})
		}
		c.callRuntime(t.safepoint)
	}
}
