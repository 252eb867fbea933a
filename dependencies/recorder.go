package dependencies

import (
	"slices"

	"gvm/cha"
)

// Recorder is a compiler's only view of the hierarchy: each answer it gives is
// recorded as a dependency of the code being compiled. Each compilation has its own.
type Recorder[C Class[C, M], M comparable] struct {
	Hierarchy *cha.Hierarchy[C, M]
	// Skips, if set, reports whether nothing may be assumed about a class.
	Skips func(C) bool

	recorded []Dependency[C, M]
}

// Recorded returns the dependencies, in the order of recording.
func (r *Recorder[C, M]) Recorded() []Dependency[C, M] { return r.recorded }

// Record adds d, unless it has already been recorded.
func (r *Recorder[C, M]) Record(d Dependency[C, M]) {
	if !slices.Contains(r.recorded, d) {
		r.recorded = append(r.recorded, d)
	}
}

func (r *Recorder[C, M]) isSkipped(c C) bool { return r.Skips != nil && r.Skips(c) }

// IsLeaf reports whether every instance of c has exactly that class.
func (r *Recorder[C, M]) IsLeaf(c C) bool {
	if c.IsFinal() {
		return true
	}
	if r.isSkipped(c) || c.IsAbstract() || !r.Hierarchy.IsLeaf(c) {
		return false
	}
	r.Record(Dependency[C, M]{Kind: LeafType, Context: c})
	return true
}

// ExactClass returns the class that every instance of c has, or none.
func (r *Recorder[C, M]) ExactClass(c C) (exact C) {
	var none C
	if r.IsLeaf(c) {
		return c
	}
	if r.isSkipped(c) || !c.IsAbstract() {
		return none
	}
	exact = r.Hierarchy.UniqueConcreteSubtype(c)
	if exact != none {
		r.Record(Dependency[C, M]{Kind: AbstractWithUniqueConcreteSubtype, Context: c, Class: exact})
	}
	return exact
}

// UniqueMethod returns the method that resolved selects on every instance of c, or none.
func (r *Recorder[C, M]) UniqueMethod(c C, resolved M) (unique M) {
	var none M
	if r.isSkipped(c) {
		return none
	}
	unique = r.Hierarchy.UniqueMethod(c, resolved)
	if unique != none && !c.IsFinal() {
		r.Record(Dependency[C, M]{Kind: UniqueConcreteMethod, Context: c, Resolved: resolved, Method: unique})
	}
	return unique
}

// UniqueImplementor returns the class that every instance of an interface is or
// extends, or none.
func (r *Recorder[C, M]) UniqueImplementor(iface C) (unique C) {
	var none C
	if r.isSkipped(iface) {
		return none
	}
	unique = r.Hierarchy.UniqueImplementor(iface)
	if unique != none {
		r.Record(Dependency[C, M]{Kind: UniqueImplementor, Context: iface, Class: unique})
	}
	return unique
}

// HasOnly reports whether every instance of c has one of these classes.
func (r *Recorder[C, M]) HasOnly(c C, classes []C) bool {
	var none C
	d := Dependency[C, M]{Kind: ExclusiveConcreteSubtypes, Context: c, Classes: &classes}
	if r.isSkipped(c) || d.Witness(r.Hierarchy) != none {
		return false
	}
	if !slices.ContainsFunc(r.recorded, func(e Dependency[C, M]) bool {
		return e.Kind == d.Kind && e.Context == c && slices.Equal(*e.Classes, classes)
	}) {
		r.Record(d)
	}
	return true
}
