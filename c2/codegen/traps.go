package codegen

import (
	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/profile"
	"gvm/nmethod"
)

// A trap is the call of the runtime that deoptimizes when one guard fails. No two guards
// share one, so its return address identifies the guard.
type trap struct {
	step     *regalloc.Step
	guard    *ir.Value
	describe func(*regalloc.Step) nmethod.Cause // called only if the task keeps its guards

	label      asm.Label
	offset     uint32 // of the instruction that branches here, or that faults
	isImplicit bool   // a fault leads here, and no branch
}

// addTrap is the only source of a trap's label, so every guard has a description.
// The result is valid until the next call.
func (e *Emitter) addTrap(guard *ir.Value, describe func(*regalloc.Step) nmethod.Cause) *trap {
	e.traps = append(e.traps, trap{step: e.Step, guard: guard, describe: describe, label: e.Asm.NewLabel(), offset: uint32(e.Asm.Len())})
	return &e.traps[len(e.traps)-1]
}

// emitGuard traps unless the condition of the current step holds.
func (e *Emitter) emitGuard() {
	index := len(e.traps) // EmitBranch may add a trap for an implicit null check
	label := e.addTrap(e.Value, describeComparison).label
	offset := e.machine.EmitBranch(e.Cond.Negate(e.Args[0].Kind), label)
	e.traps[index].offset = uint32(offset)
}

// emitUncommonTrap traps unconditionally, so the call is in line.
func (e *Emitter) emitUncommonTrap() {
	e.emitTrapCall(&trap{step: e.Step, guard: e.Value, describe: describeUnreachedPath, offset: uint32(e.Asm.Len())})
}

// RecordFault makes a fault of the instruction at offset a trap, if the current step is an unsafe
// access or has an implicit null check. For a stub that may fault, offset is the last byte of its call.
func (e *Emitter) RecordFault(offset int) {
	var t *trap
	switch {
	case e.Has(ir.Unsafe):
		t = e.addTrap(&ir.Value{Reason: profile.Intrinsic, Site: e.State.BCI}, describeUnsafeFault)
	case e.NullCheck != nil:
		t = e.addTrap(e.NullCheck, describeNullAccess)
	default:
		return
	}
	t.offset, t.isImplicit = uint32(offset), true
}

func (e *Emitter) emitTraps() {
	e.Asm.Section("Deopt Handler Code")
	for i := range e.traps {
		t := &e.traps[i]
		e.Asm.Bind(t.label)
		if t.isImplicit {
			e.task.NullChecks = append(e.task.NullChecks, nmethod.NullCheck{PC: t.offset, Dispatch: uint32(e.Asm.Len()), Unsafe: t.step.Has(ir.Unsafe)})
		}
		e.emitTrapCall(t)
	}
}

func (e *Emitter) emitTrapCall(t *trap) {
	e.callRuntime(t.step, t.guard, nmethod.Trap)
	if e.task.KeepGuards {
		e.recordGuard(t)
	}
}
