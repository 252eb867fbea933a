// Package dependencies records what compiled code assumes about classes, methods,
// fields and call sites, and finds the code whose assumptions a change has broken.
//
// While only Foo declares f, c2 may inline Foo.f with no guard, and records
// unique_concrete_method(Foo, Foo.f). A Bar that overrides f is the witness
// against that record, and all code that holds it is invalidated.
//
// Invariant: invalidation ends before a Bar can be instantiated. Compilation
// races with loading, so installation checks every record again.
package dependencies

import (
	"slices"

	"gvm/cha"
)

// Class is the constraint on the caller's type for classes. As in package cha, the
// zero values of C and M mean "none".
type Class[C, M any] interface {
	cha.Class[C, M]
	IsFinal() bool
	// EachSupertype visits the class and all its supertypes, each once.
	EachSupertype(visit func(C) bool)
}

// Kind is a kind of assumption.
type Kind uint8

const (
	// LeafType: Context has no subtype.
	LeafType Kind = iota
	// UniqueConcreteMethod: on every instance of Context, Resolved selects Method.
	UniqueConcreteMethod
	// AbstractWithUniqueConcreteSubtype: every instance of Context has the class Class.
	AbstractWithUniqueConcreteSubtype
	// UniqueImplementor: every instance of the interface Context is a Class.
	UniqueImplementor
	// ExclusiveConcreteSubtypes: every instance of Context has one of the Classes.
	ExclusiveConcreteSubtypes

	// A new class breaks none of the following kinds. The caller that sets a target,
	// redefines a method or links a store finds the affected code with Index.Find.

	// CallSiteTargetValue: CallSite, an instance of Context, has kept its target.
	CallSiteTargetValue
	// EvolMethod: Method, declared by Context, still has its Body.
	EvolMethod
	// ConstantField: Field, declared by Context, is written only by its initializer.
	ConstantField
)

func (k Kind) String() string {
	return [...]string{"leaf_type", "unique_concrete_method", "abstract_with_unique_concrete_subtype",
		"unique_implementor", "exclusive_concrete_subtypes", "call_site_target_value", "evol_method", "constant_field"}[k]
}

// CallSite is a mutable call site, together with the target that it had when the code was compiled.
type CallSite interface {
	HasTargetChanged() bool
}

// MethodBody is the version of a method that the code contains.
type MethodBody interface {
	// IsObsolete reports whether the method has been redefined since.
	IsObsolete() bool
}

// Field is a field whose value the code has folded.
type Field interface {
	// IsMutable reports whether code other than the field's initializer may write it.
	IsMutable() bool
}

// Dependency is one assumption. Its Kind says which fields it uses.
// Dependencies are map keys, so the values in the interface fields must be comparable.
type Dependency[C Class[C, M], M comparable] struct {
	Kind             Kind
	Context, Class   C
	Classes          *[]C // a pointer, because a slice is not comparable
	Resolved, Method M
	CallSite         CallSite
	Body             MethodBody
	Field            Field
}

// HasFailed reports whether d is false now. It checks a dependency of any kind, without an index.
func (d Dependency[C, M]) HasFailed(h *cha.Hierarchy[C, M]) bool {
	switch d.Kind {
	case CallSiteTargetValue:
		return d.CallSite.HasTargetChanged()
	case EvolMethod:
		return d.Body.IsObsolete()
	case ConstantField:
		return d.Field.IsMutable()
	}
	var none C
	return d.Witness(h) != none
}

// IsBrokenBy reports whether c, a subtype of the context, is a witness against d.
func (d Dependency[C, M]) IsBrokenBy(c C) bool {
	switch d.Kind {
	case LeafType:
		return c != d.Context
	case UniqueConcreteMethod:
		if c.IsAbstract() {
			return false
		}
		selected, _ := c.Select(d.Resolved)
		return selected != d.Method
	case AbstractWithUniqueConcreteSubtype:
		return !c.IsAbstract() && c != d.Class
	case UniqueImplementor:
		return !c.IsInterface() && !c.IsSubtypeOf(d.Class)
	case ExclusiveConcreteSubtypes:
		return !c.IsAbstract() && !slices.Contains(*d.Classes, c)
	}
	return false
}

// IsAboutHierarchy reports whether a new class can break d.
func (d Dependency[C, M]) IsAboutHierarchy() bool { return d.Kind <= ExclusiveConcreteSubtypes }

// Witness searches the whole hierarchy for a class that breaks d, and returns it or none.
func (d Dependency[C, M]) Witness(h *cha.Hierarchy[C, M]) (none C) {
	if d.IsAboutHierarchy() {
		for c := range h.Subtypes(d.Context) {
			if d.IsBrokenBy(c) {
				return c
			}
		}
	}
	return none
}
