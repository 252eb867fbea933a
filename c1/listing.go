package c1

import (
	"fmt"
	"slices"

	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
	"gvm/trace"
)

// The annotations of a listing. Each is about the last instruction emitted, and none changes the code.

// annotateInstruction names the current bytecode, if it has emitted any code since the offset start.
func (c *compiler) annotateInstruction(start int) {
	if c.a.Listing && c.a.Len() > start {
		c.annotateBytecode(c.in.BCI)
	}
}

func (c *compiler) annotateBytecode(bci classfile.BCI) {
	c.a.Notes = append(c.a.Notes, trace.Note{Offset: c.a.Len() - 1, Scopes: []trace.Position{describe.Position(c.Method, bci)}})
}

// annotateGuard names the newest trap.
func (c *compiler) annotateGuard(reason profile.Reason) {
	if c.a.Listing {
		c.a.Remark("%s", trace.GuardRemark(int(c.ID), len(c.traps), reason.String()))
	}
}

// annotateHandler starts a section if an exception handler starts at bci.
func (c *compiler) annotateHandler(bci classfile.BCI) {
	if c.a.Listing && slices.ContainsFunc(c.body.Handlers, func(h classfile.Handler) bool { return h.Target == bci }) {
		c.a.Section("Exception Handler")
	}
}

// annotateBinding names the dependency, if any, that has devirtualized a call.
func (c *compiler) annotateBinding(call *callSite) {
	if !c.a.Listing || !call.isVirtual || call.target == nil {
		return
	}
	if r := call.resolved; !r.Adapted && !r.Method.IsStaticallyBound() && !r.Class.HasNoSubtypes() {
		c.a.Remark("dependency leaf_type %s", r.Class)
	}
}

// annotateOopMap lists the locations of the references at safepoint. c1 stores no such
// map: the collector derives it from the bytecode, and so does this method.
func (c *compiler) annotateOopMap(safepoint nmethod.Safepoint) {
	note := trace.Note{Offset: c.a.Len() - 1, HasOopMap: true}
	add := func(l nmethod.Location) {
		name := fmt.Sprintf("[%d]", l.N)
		if l.Storage == nmethod.Register {
			name = arch.RegisterName(int(l.N), arch.RegisterSize)
		}
		if l.Storage != nmethod.Constant && !slices.Contains(note.Oops, name) {
			note.Oops = append(note.Oops, name)
		}
	}
	if c.Method.IsSynchronized() {
		add(nmethod.Location{Storage: nmethod.StackSlot, N: layout.FrameLock})
	}
	kinds, unflushed := c.Method.Flow().KindsAt(safepoint.BCI), c.unflushed[safepoint.UnflushedStart:][:safepoint.UnflushedCount]
	for slot, kind := range kinds[:min(int(safepoint.Depth), len(kinds))] {
		if kind != classfile.Reference {
			continue
		}
		if i := slices.IndexFunc(unflushed, func(v nmethod.SlotValue) bool { return int(v.Slot) == slot }); i >= 0 {
			add(unflushed[i].Location)
		} else {
			add(nmethod.Location{Storage: nmethod.StackSlot, N: int64(getSlotOffset(slot))})
		}
	}
	c.a.Notes = append(c.a.Notes, note)
}
