package dependencies

import (
	"cmp"
	"slices"

	"gvm/cha"
)

// Dependent identifies a piece of compiled code. Newer code has a larger number.
type Dependent uint32

// Failure is a dependency that no longer holds, and the code that has it.
type Failure[C Class[C, M], M comparable] struct {
	Dependent  Dependent
	Dependency Dependency[C, M]
	position   int
}

// Index maps a class to the code that assumes something about it. Code that
// makes the same assumption shares an entry, so a new class costs one check for
// each distinct assumption about its supertypes. The zero value is empty, and the
// caller does the locking.
type Index[C Class[C, M], M comparable] struct {
	byContext map[C]map[Dependency[C, M]]dependents
}

// dependents maps each piece of code that has a dependency to the index of that dependency in its list.
type dependents map[Dependent]int

// Add records that code relies on assumptions.
func (x *Index[C, M]) Add(code Dependent, assumptions []Dependency[C, M]) {
	if x.byContext == nil {
		x.byContext = map[C]map[Dependency[C, M]]dependents{}
	}
	for position, d := range assumptions {
		inContext := x.byContext[d.Context]
		if inContext == nil {
			inContext = map[Dependency[C, M]]dependents{}
			x.byContext[d.Context] = inContext
		}
		if inContext[d] == nil {
			inContext[d] = dependents{}
		}
		inContext[d][code] = position
	}
}

// Remove undoes Add.
func (x *Index[C, M]) Remove(code Dependent, assumptions []Dependency[C, M]) {
	for _, d := range assumptions {
		inContext := x.byContext[d.Context]
		delete(inContext[d], code)
		if len(inContext[d]) == 0 {
			delete(inContext, d)
		}
		if len(inContext) == 0 {
			delete(x.byContext, d.Context)
		}
	}
}

// BrokenBy returns the dependencies that newClass breaks, newest code first.
// All held before it was added, so it is the only possible witness.
func (x *Index[C, M]) BrokenBy(newClass C) (failures []Failure[C, M]) {
	for context := range newClass.EachSupertype {
		failures = x.appendFailures(failures, context, func(d Dependency[C, M]) bool { return d.IsBrokenBy(newClass) })
	}
	return sortFailures(failures)
}

// Find returns the dependencies on context for which hasFailed is true, newest code first.
func (x *Index[C, M]) Find(context C, hasFailed func(Dependency[C, M]) bool) []Failure[C, M] {
	return sortFailures(x.appendFailures(nil, context, hasFailed))
}

// Verify searches the whole hierarchy, and returns the dependencies that have a
// witness. There are none if all code that BrokenBy returned has been removed.
func (x *Index[C, M]) Verify(h *cha.Hierarchy[C, M]) (failures []Failure[C, M]) {
	var none C
	for context := range x.byContext {
		failures = x.appendFailures(failures, context, func(d Dependency[C, M]) bool { return d.Witness(h) != none })
	}
	return sortFailures(failures)
}

func (x *Index[C, M]) appendFailures(failures []Failure[C, M], context C, hasFailed func(Dependency[C, M]) bool) []Failure[C, M] {
	for d, dependentCode := range x.byContext[context] {
		if hasFailed(d) {
			for code, position := range dependentCode {
				failures = append(failures, Failure[C, M]{code, d, position})
			}
		}
	}
	return failures
}

// sortFailures makes traces independent of map order.
func sortFailures[C Class[C, M], M comparable](failures []Failure[C, M]) []Failure[C, M] {
	slices.SortFunc(failures, func(a, b Failure[C, M]) int {
		return cmp.Or(cmp.Compare(b.Dependent, a.Dependent), cmp.Compare(a.Dependency.Kind, b.Dependency.Kind), cmp.Compare(a.position, b.position))
	})
	return failures
}
