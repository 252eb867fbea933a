package ir

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
)

// Type is what is known of a reference. The zero Type says nothing.
type Type struct {
	Class   *model.Class // nil if unknown
	Exact   bool
	NonNull bool
	// Elements is the element kind of an array whose Class is unknown: see ArrayOf.
	Elements Kind
	// NoObject says that the reference is null. With NonNull, the code is unreachable.
	NoObject bool
}

// AnyElements is the element kind of an array of which nothing more is known.
const AnyElements = Reference + 1

// The types at the bottom of the lattice.
var (
	NullType        = Type{NoObject: true}
	UnreachableType = Type{NoObject: true, NonNull: true}
)

// ArrayOf returns the type of the arrays that one load instruction can read. That
// makes boolean[] and byte[] one type.
func ArrayOf(elements Kind) Type { return Type{Elements: max(elements, classfile.Byte)} }

// TypeOf returns the type of a variable that is declared as class, which may be nil.
// The bytecode verifier does not check assignments to an interface type.
func TypeOf(class *model.Class) Type {
	switch {
	case class == nil || class.IsInterface():
		return Type{}
	case class.Bottom().IsInterface():
		return ArrayOf(Reference)
	}
	return Type{Class: class, Exact: class.HasNoSubtypes()}
}

// WithNonNull returns t for a reference that is not null.
func (t Type) WithNonNull() Type {
	t.NonNull = true
	return t
}

// ElementKind returns the Elements of an array of type t, or Void if t may not be an array.
func (t Type) ElementKind() Kind {
	if t.Class != nil && t.Class.IsArray() {
		return ArrayOf(t.Class.Component.Primitive).Elements
	}
	return t.Elements
}

// ElementType returns the type of the elements of a reference array of type t.
func (t Type) ElementType() Type {
	switch {
	case t.NoObject:
		return NullType
	case t.Class != nil && t.Class.IsArray() && t.ElementKind() == Reference:
		// Each store is checked, so even an interface type holds of the elements.
		return Type{Class: t.Class.Component, Exact: t.Class.HasNoSubtypes()}
	}
	return Type{}
}

// Implies reports whether every reference of type t has type u.
func (t Type) Implies(u Type) bool {
	switch {
	case u.NonNull && !t.NonNull:
		return false
	case t.NoObject || u.NoObject:
		return t.NoObject
	}
	return t.impliesClass(u) && t.impliesElements(u)
}

func (t Type) impliesClass(u Type) bool {
	switch {
	case u.Exact:
		return t.Exact && t.Class == u.Class
	case u.Class == nil || u.Class == t.Class || u.Class.IsObject():
		return true
	}
	return t.Class != nil && t.Class.IsSubtypeOf(u.Class)
}

func (t Type) impliesElements(u Type) bool {
	return u.Elements == Void || u.Elements == t.ElementKind() || u.Elements == AnyElements && t.ElementKind() != Void
}

// Join returns what is known of a reference that has both types. If neither class
// implies the other, the result has that of u.
func (t Type) Join(u Type) Type {
	t.NonNull = t.NonNull || u.NonNull
	if t.NoObject || u.NoObject {
		return Type{NoObject: true, NonNull: t.NonNull}
	}
	if !t.impliesClass(u) {
		t.Class, t.Exact, t.Elements = u.Class, u.Exact, t.ElementKind()
	}
	if !t.impliesElements(u) {
		t.Elements = u.Elements
		if t.ElementKind() != u.Elements {
			t.Class, t.Exact = nil, false
		}
	}
	if t.Class != nil && t.Class.IsArray() {
		t.Elements = Void
	}
	return t
}

// Meet returns what is known of a reference that has either type.
func (t Type) Meet(u Type) Type {
	met := Type{}
	switch {
	case t.NoObject:
		met = u
	case u.NoObject:
		met = t
	default:
		met.Class = commonSuperclass(t.Class, u.Class)
		met.Exact = t.Exact && u.Exact && t.Class == u.Class
		if met.ElementKind() == Void && t.ElementKind() != Void && u.ElementKind() != Void {
			met.Elements = AnyElements
			if t.ElementKind() == u.ElementKind() {
				met.Elements = t.ElementKind()
			}
		}
	}
	met.NonNull = t.NonNull && u.NonNull
	return met
}

// commonSuperclass returns nil if either class is nil.
func commonSuperclass(a, b *model.Class) *model.Class {
	if a == nil || b == nil {
		return nil
	}
	if a.IsSubtypeOf(b) {
		return b
	}
	for a != nil && !b.IsSubtypeOf(a) {
		a = a.Super
	}
	return a
}

// TypeOfPhi returns what is known of a value that is any one of args.
func TypeOfPhi(args []*Value) Type {
	if args[0].Kind != Reference {
		return Type{}
	}
	t := UnreachableType
	for _, a := range args {
		t = t.Meet(a.Type)
	}
	return t
}

// HasType reports whether t holds of v wherever v is defined. A Type has room for one
// class, so a Pi for an interface can hide a class that its input still has.
func (v *Value) HasType(t Type) bool {
	v = v.Resolve()
	if v.Type.Implies(t) {
		return true
	}
	if v.Op != Pi || t.NonNull && !v.Type.NonNull {
		return false
	}
	t.NonNull = false
	return v.Args[0].HasType(t)
}
