package rt

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/stack"
)

// A FieldAccessor reads and writes the fields of the library's classes by name. It never blocks.
type FieldAccessor struct {
	registry *model.Registry
	stack    *stack.Stack // holds the local handles that GetObject returns
}

// Find finds an instance field by name, or returns nil. Where a subclass has
// reused the name, the superclass's field is meant.
func (fields FieldAccessor) Find(obj heap.Handle, name string) (found *model.Field) {
	for c := fields.registry.ClassOf(obj.Ref()); c != nil; c = c.Super {
		if !c.Trusted {
			continue
		}
		if f := c.DeclaredField(name, ""); f != nil && !f.IsStatic() {
			found = f
		}
	}
	return found
}

func (fields FieldAccessor) mustFind(obj heap.Handle, name string) *model.Field {
	f := fields.Find(obj, name)
	if f == nil {
		panic("rt: this JDK's " + fields.registry.ClassOf(obj.Ref()).String() + " has no field " + name)
	}
	return f
}

// Get reads a field of one of the library's classes by name.
func (fields FieldAccessor) Get(obj heap.Handle, field string) heap.Value {
	return fields.mustFind(obj, field).Get(obj.Ref())
}

// GetObject is Get for a reference field.
func (fields FieldAccessor) GetObject(obj heap.Handle, field string) heap.Handle {
	return fields.stack.Handle(fields.Get(obj, field).Ref())
}

// Set writes a field of one of the library's classes by name.
func (fields FieldAccessor) Set(obj heap.Handle, field string, v Arg) {
	fields.mustFind(obj, field).Set(obj.Ref(), v.Value())
}

// SetIfPresent is Set for a field that not every JDK has.
func (fields FieldAccessor) SetIfPresent(obj heap.Handle, field string, v Arg) {
	if f := fields.Find(obj, field); f != nil {
		f.Set(obj.Ref(), v.Value())
	}
}

// ExposeField returns the offset of f for Unsafe or a handle, which can write any field.
// As on HotSpot, compiled code need not see what Unsafe writes to a static final field.
func (t *Thread) ExposeField(f *model.Field) heap.Value {
	if f.IsEffectivelyFinal() && !(f.IsStatic() && f.IsFinal()) {
		t.VM.Speculator.MarkFieldMutable(t, f, f.Class)
	}
	if f.IsStatic() {
		return heap.Value(f.Offset + layout.StaticOffset)
	}
	return heap.Value(f.Offset)
}
