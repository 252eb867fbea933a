package parse

import (
	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// hasTrapped reports whether the present instruction has trapped for that reason.
func (b *builder) hasTrapped(reason profile.Reason) bool {
	return b.profile.TrapCount(b.in.BCI, reason) > 0
}

// guardAt makes the code leave for state unless c holds, and returns the proof that it does.
func (b *builder) guardAt(state func() *ir.State, c condition, reason profile.Reason, action profile.Action) *ir.Value {
	guard := b.newComparison(ir.Guard, ir.Void, c)
	holds, known := b.g.FoldCondition(guard)
	if known && holds {
		return b.g.Int(1)
	}
	guard.State, guard.Site, guard.Reason, guard.Action = state(), b.in.BCI, reason, action
	if known {
		guard.Op, guard.Cond, guard.Args = ir.Trap, 0, nil
		b.endBlock(guard)
		return b.g.Int(1)
	}
	if b.hasTrapped(reason) {
		guard.Flags = ir.HasTrapped
	}
	return b.add(guard)
}

// guard is guardAt the present instruction, which the interpreter then runs.
func (b *builder) guard(c condition, reason profile.Reason, action profile.Action) *ir.Value {
	return b.guardAt(b.stateBefore, c, reason, action)
}

func (b *builder) falseCondition() condition { return condition{ir.Ne, b.g.Int(0), b.g.Int(0)} }

// emitUnresolvedTrap leaves the present instruction to the interpreter. That will resolve
// it, unless it has had its chance already: then the instruction throws.
func (b *builder) emitUnresolvedTrap(reason profile.Reason) {
	b.guard(b.falseCondition(), reason, b.limitRecompiles(reason, profile.Reinterpret))
}

func (b *builder) limitRecompiles(reason profile.Reason, action profile.Action) profile.Action {
	if b.profile.TrapCount(b.in.BCI, reason) > 1 {
		return profile.NoAction
	}
	return action
}

// requireInitialized reports whether the present instruction may use c, which must be initialized.
func (b *builder) requireInitialized(c *model.Class) bool {
	switch {
	case b.IsReady(c):
		return true
	case c.State() == model.BeingInitialized:
		// The code is for the initializing thread, and for as long as that takes.
		initializer := b.load(address{base: b.g.Table(c), offset: layout.ClassInitializer, kind: ir.Int, alias: ir.Anywhere})
		b.guard(condition{ir.Eq, initializer, b.addWithAux(layout.ThreadID, ir.ThreadWord, ir.Int)}, profile.Uninitialized, profile.MakeNotEntrant)
		return true
	}
	b.emitUnresolvedTrap(profile.Uninitialized)
	return false
}
