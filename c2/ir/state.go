package ir

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/nmethod"
)

// State is the interpreter's frame at a point where the code may stop. States are
// shared, above all as callers, and passes only ever bring their values up to date.
type State struct {
	Method *model.Method
	BCI    classfile.BCI
	Resume nmethod.Resume
	Slots  []*Value // nil where dead; the last is the lock of a synchronized method
	Caller *State

	lastWalk uint32
}

// A Walk visits each State, and each Virtual, once.
type Walk uint32

// NewWalk starts a walk. It ends any earlier one.
func (g *Graph) NewWalk() Walk {
	g.walkCount++
	return Walk(g.walkCount)
}

// VisitUses visits the values in s, its callers and their virtual objects, unless this walk
// has been there before. It brings them up to date.
func (w Walk) VisitUses(s *State, visit func(*Value)) {
	for ; s != nil && s.lastWalk != uint32(w); s = s.Caller {
		s.lastWalk = uint32(w)
		w.visitValues(s.Slots, visit)
	}
}

func (w Walk) visitValues(visitValues []*Value, visit func(*Value)) {
	for i, v := range visitValues {
		if v == nil {
			continue
		}
		if v.replacement != nil {
			v = v.Resolve()
			visitValues[i] = v
		}
		if v.Op != Virtual {
			visit(v)
		} else if v.lastWalk != uint32(w) {
			v.lastWalk = uint32(w)
			w.visitValues(v.Args, visit)
		}
	}
}

// VirtualField is a field or element of an object that is not allocated.
type VirtualField struct {
	Offset int
	Kind   Kind
	Alias  Alias
	Field  *model.Field // nil for an element
}

// ObjectLayout is that of an object that is not allocated.
type ObjectLayout struct {
	Fields []VirtualField // what the Args of its Virtual stand for
	Cache  *Value         // that of a Box
}
