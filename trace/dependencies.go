package trace

import (
	"fmt"
)

// DependencyType is HotSpot's name for a kind of assumption.
type DependencyType string

// The types of dependency. Package dependencies defines what each means.
const (
	LeafType                          DependencyType = "leaf_type"
	UniqueConcreteMethod              DependencyType = "unique_concrete_method"
	AbstractWithUniqueConcreteSubtype DependencyType = "abstract_with_unique_concrete_subtype"
	UniqueImplementor                 DependencyType = "unique_implementor"
	ExclusiveConcreteSubtypes         DependencyType = "exclusive_concrete_subtypes"
	CallSiteTargetValue               DependencyType = "call_site_target_value"
	EvolMethod                        DependencyType = "evol_method"
	ConstantField                     DependencyType = "constant_field"
)

// Dependency describes an assumption that an nmethod relies on.
type Dependency struct {
	Type    DependencyType
	Context Class
	Method  *Method // the unique or evolving method, if the type has one
	Class   *Class  // the unique subtype or implementor, if the type has one
	Field   string  // the name of the constant field, if the type has one
}

// formatPhrases returns two phrases: what d assumes, and how witness has broken that assumption.
func (d Dependency) formatPhrases(witness Class) (assumed, broken string) {
	format := fmt.Sprintf
	switch d.Type {
	case LeafType:
		return format("%s has no subclass", d.Context), format("%s extends %s", witness, d.Context)
	case UniqueConcreteMethod:
		return format("every %s runs %s", d.Context, d.Method), format("%s overrides %s", witness, d.Method)
	case AbstractWithUniqueConcreteSubtype:
		return format("%s is the only concrete subclass of %s", d.Class, d.Context), format("%s is a second concrete subclass of %s", witness, d.Context)
	case UniqueImplementor:
		return format("%s is the only class that implements %s", d.Class, d.Context), format("%s is a second class that implements %s", witness, d.Context)
	case ExclusiveConcreteSubtypes:
		return format("%s has only the concrete subclasses that are loaded", d.Context), format("%s is another concrete subclass of %s", witness, d.Context)
	case CallSiteTargetValue:
		return format("a %s keeps its target", d.Context), format("a %s was given a new target", d.Context)
	case EvolMethod:
		return format("%s is not redefined", d.Method), format("%s was redefined", d.Method)
	case ConstantField:
		return format("%s.%s keeps its value", d.Context, d.Field), format("%s is about to change %s.%s", witness, d.Context, d.Field)
	}
	return format("%s %s", d.Type, d.Context), format("%s breaks %s %s", witness, d.Type, d.Context)
}

// String says in plain words what is assumed: "every Foo runs Foo::function".
func (d Dependency) String() string {
	assumed, _ := d.formatPhrases(Class{})
	return assumed
}

// DependencyFailure reports that an nmethod was marked for deoptimization
// because one of its assumptions no longer holds.
type DependencyFailure struct {
	NMethod      NMethod
	Failed       Dependency
	Witness      Class   // disproves the assumption
	Dependee     Class   // the class that is being added to the hierarchy
	Supers       int     // the dependee's superclasses, Object included
	Interfaces   int     // its superinterfaces, direct or not
	Trigger      Trigger // why the dependee is needed now
	Dependencies []Dependency

	Contradictions []string // see Deoptimization
}

func (DependencyFailure) kind() Kind { return KindDependencyFailure }
func (e DependencyFailure) involves(s Scope) bool {
	return s.HasMethod(e.NMethod.Method) || s.HasClass(e.Witness)
}

// Describe returns the cause of the failure: "Bar overrides Foo::function".
func (e DependencyFailure) Describe() string {
	_, broken := e.Failed.formatPhrases(e.Witness)
	return broken
}

// IsCausedByNewClass reports whether the dependency failed because the witness was added to the hierarchy.
func (e DependencyFailure) IsCausedByNewClass() bool {
	return e.Failed.Type != EvolMethod && e.Failed.Type != CallSiteTargetValue && e.Failed.Type != ConstantField
}
