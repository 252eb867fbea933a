package codegen

import (
	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/compilers/profile"
	"gvm/nmethod"
	"gvm/trace"
)

// The descriptions of guards for the deopt log and the listing. None of it changes the code.

// recordGuard describes the trap just emitted.
func (e *Emitter) recordGuard(t *trap) {
	g := &nmethod.Guard{CompileID: e.task.ID, Index: len(e.task.Guards) + 1, Branch: t.offset, SafepointPC: uint32(e.Asm.Len()), Cause: t.describe(t.step)}
	if m := t.step.State.Method; g.Comparison != nmethod.Values && profile.HasTypes(m, t.guard.Site) {
		g.Profile = e.task.Profiles.Types(m, t.guard.Site)
	}
	e.task.Guards = append(e.task.Guards, g)
	if e.Asm.Listing {
		e.Asm.Notes = append(e.Asm.Notes, trace.Note{Offset: int(t.offset), Remark: trace.GuardRemark(int(e.task.ID), g.Index, t.guard.Reason.String())})
	}
}

func describeComparison(s *regalloc.Step) nmethod.Cause {
	has := func(outcome ir.Cond) bool { return s.Cond&outcome != 0 }
	c := nmethod.Cause{
		Operands: [2]nmethod.Location{describeLocation(s.Locations[0]), describeLocation(s.Locations[1])},
		Expected: nmethod.Relation{Less: has(ir.Lt), Equal: has(ir.Eq), Greater: has(ir.Gt), Unordered: has(ir.Unordered), Unsigned: has(ir.Unsigned)},
	}
	switch {
	case s.Has(ir.ComparesClass):
		c.Comparison = nmethod.ClassOfObject
	case s.Args[0].Op == ir.Subtype:
		c.Comparison = nmethod.SubtypeAnswer
	case s.Args[1].IsTable():
		c.Comparison = nmethod.Tables
	}
	return c
}

func describeNullAccess(s *regalloc.Step) nmethod.Cause {
	null := nmethod.Location{Storage: nmethod.Constant, Kind: ir.Reference}
	return nmethod.Cause{Operands: [2]nmethod.Location{describeLocation(s.Locations[0]), null}, Expected: nmethod.Relation{Less: true, Greater: true}}
}

func describeUnsafeFault(*regalloc.Step) nmethod.Cause {
	return nmethod.Cause{Text: "an unsafe access has faulted"}
}

func describeUnownedMonitor(*regalloc.Step) nmethod.Cause {
	return nmethod.Cause{Text: "the thread does not own the monitor"}
}

func describeUnreachedPath(*regalloc.Step) nmethod.Cause {
	return nmethod.Cause{Text: "this path was not compiled"}
}

func describeLocation(p regalloc.Location) nmethod.Location {
	switch v := p.Value; {
	case p.Reg != regalloc.NoReg:
		return nmethod.Location{Storage: nmethod.Register, Kind: v.Kind, N: int64(p.Reg)}
	case v.IsConst():
		return nmethod.Location{Storage: nmethod.Constant, Kind: v.Kind, N: v.Aux}
	default:
		return nmethod.Location{Storage: nmethod.StackSlot, Kind: v.Kind, N: int64(p.Slot)}
	}
}
