package ir

import (
	"slices"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// newClass returns a class that is too deep for the display, so subtype tests need no class table.
func newClass(name string, flags classfile.Flags, super *model.Class, interfaces ...*model.Class) *model.Class {
	class := &model.Class{Name: name, Flags: flags, Primitive: Reference, Super: super, AllInterfaces: interfaces, Depth: layout.DisplayDepth}
	if super != nil {
		class.Depth = super.Depth + 1
	}
	return class
}

func newArrayClass(component *model.Class) *model.Class {
	class := newClass("["+component.Name, classfile.AccFinal, objectClass)
	class.Component = component
	return class
}

var (
	objectClass    = newClass("Object", 0, nil)
	shapeInterface = newClass("Shape", classfile.AccInterface, objectClass)
	fooClass       = newClass("Foo", 0, objectClass)
	barClass       = newClass("Bar", 0, fooClass, shapeInterface)
	bazClass       = newClass("Baz", 0, fooClass)

	allClasses = []*model.Class{
		objectClass, shapeInterface, fooClass, barClass, bazClass, newArrayClass(objectClass), newArrayClass(fooClass), newArrayClass(barClass),
		newArrayClass(newArrayClass(shapeInterface)), newArrayClass(newArrayClass(objectClass)), newArrayClass(bazClass), newArrayClass(&model.Class{Name: "I", Primitive: Int, Depth: layout.DisplayDepth}), newArrayClass(&model.Class{Name: "Z", Primitive: classfile.Boolean, Depth: layout.DisplayDepth}),
	}
)

func listTypes() []Type {
	types := []Type{{}, NullType, ArrayOf(AnyElements), ArrayOf(Reference), ArrayOf(Int), ArrayOf(classfile.Byte)}
	for _, class := range allClasses {
		types = append(types, Type{Class: class}, Type{Class: class, Exact: true})
	}
	for _, t := range slices.Clone(types) {
		types = append(types, t.WithNonNull())
	}
	return types
}

// admits is the meaning of a type: whether an instance of class has it, or null if class is nil.
func admits(t Type, class *model.Class) bool {
	switch {
	case class == nil:
		return !t.NonNull
	case t.NoObject, t.Exact && class != t.Class, t.Class != nil && !class.IsSubtypeOf(t.Class):
		return false
	}
	return t.Elements == Void || class.IsArray() && (t.Elements == AnyElements || t.Elements == max(class.Component.Primitive, classfile.Byte))
}

func TestTypeOperationsAreSound(t *testing.T) {
	for _, a := range listTypes() {
		for _, b := range listTypes() {
			met, joined := a.Meet(b), a.Join(b)
			if !a.Implies(met) || !b.Implies(met) {
				t.Errorf("the meet of %q and %q is %q, which they do not both imply", a, b, met)
			}
			if !joined.Implies(b) {
				t.Errorf("the join of %q and %q is %q, which does not imply the second", a, b, joined)
			}
			if a.Implies(b) && !a.ElementType().Implies(b.ElementType()) {
				t.Errorf("%q implies %q, but the types of their elements are %q and %q", a, b, a.ElementType(), b.ElementType())
			}
			for _, class := range append([]*model.Class{nil}, allClasses...) {
				if a.Implies(b) && admits(a, class) && !admits(b, class) {
					t.Errorf("%q implies %q, despite %v", a, b, class)
				}
				if admits(a, class) && admits(b, class) && !admits(joined, class) {
					t.Errorf("the join of %q and %q is %q, which excludes %v", a, b, joined, class)
				}
			}
		}
	}
}
