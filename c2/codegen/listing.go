package codegen

import (
	"fmt"
	"slices"

	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/arch"
	"gvm/internal/compilers/describe"
	"gvm/trace"
)

// The annotations of a listing. Each is about the last instruction emitted.

func (e *Emitter) addNote(n trace.Note) {
	n.Offset = e.Asm.Len() - 1
	e.Asm.Notes = append(e.Asm.Notes, n)
}

func (e *Emitter) annotateEntry() {
	if e.Asm.Listing && e.Asm.Len() > 0 {
		e.addNote(trace.Note{Scopes: []trace.Position{describe.Position(e.task.Method, trace.MethodEntryBCI)}})
	}
}

// getScopes returns the inlining stack of origin. It caches its results, since many instructions have the same origin.
func (e *Emitter) getScopes(origin *ir.Origin) []trace.Position {
	if origin == nil {
		return nil
	}
	if e.scopes == nil {
		e.scopes = map[*ir.Origin][]trace.Position{}
	}
	if e.scopes[origin] == nil {
		e.scopes[origin] = slices.Concat([]trace.Position{describe.Position(origin.Method, origin.BCI)}, e.getScopes(origin.Caller))
	}
	return e.scopes[origin]
}

// annotateOrigin names the bytecode of the code from the offset start on. The first instruction
// of an inlined method also names the dependency that has made a guard unnecessary.
func (e *Emitter) annotateOrigin(start int) {
	if !e.Asm.Listing || e.Origin == nil || e.Asm.Len() == start || e.Op == ir.Jump || e.Op == ir.Return {
		return
	}
	e.addNote(trace.Note{Scopes: e.getScopes(e.Origin)})
	for o := e.Origin; o != nil; o = o.Caller {
		if o.Annotation != "" && !e.annotatedOrigins[o] {
			if e.annotatedOrigins == nil {
				e.annotatedOrigins = map[*ir.Origin]bool{}
			}
			e.annotatedOrigins[o] = true
			e.Asm.Remark("%s", o.Annotation)
		}
	}
}

func (e *Emitter) annotateHandlers() {
	for safepoint := range e.handlers {
		if e.Asm.Listing {
			e.Asm.Sections = append(e.Asm.Sections, trace.Section{Offset: int(safepoint.Handler), Name: "Exception Handler"})
		}
	}
}

func (e *Emitter) annotateCall() {
	if e.Asm.Listing && e.Aux == ir.Direct {
		e.Asm.Remark("static_call %s", e.Value.Method)
	} else if e.Asm.Listing {
		e.Asm.Remark("virtual_call %s", e.Value.Method)
	}
}

func (e *Emitter) annotateSafepoint(step *regalloc.Step) {
	if !e.Asm.Listing {
		return
	}
	n := trace.Note{HasOopMap: true}
	for register := range arch.RegisterSet(step.Safepoint.RefRegisters).All {
		n.Oops = append(n.Oops, arch.RegisterName(register, arch.RegisterSize))
	}
	for _, slot := range step.Safepoint.RefSlots {
		n.Oops = append(n.Oops, fmt.Sprintf("[%d]", slot))
	}
	if e.Step == nil {
		for s := step.State; s != nil; s = s.Caller {
			n.Scopes = append(n.Scopes, describe.Position(s.Method, s.BCI))
		}
	}
	e.addNote(n)
}
