package deopt

import (
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/nmethod"
	"gvm/trace"
)

// Invalidator applies each change that can break a dependency. When one of its methods
// returns, no nmethod that the change has invalidated can run another instruction.
type Invalidator struct {
	Code    *nmethod.Manager
	Threads Threads
	Events  *trace.Stream
	// VerifyDependencies is -XX:+VerifyDependencies.
	VerifyDependencies bool
}

// AddToHierarchy adds newClass to the hierarchy, and invalidates the code against which
// it is a witness. Only then may newClass be instantiated.
func (v *Invalidator) AddToHierarchy(t *rt.Thread, newClass *model.Class) {
	v.Code.Lock(t.Mutator)
	defer v.Code.Unlock()
	if newClass.IsInHierarchy() {
		return
	}
	v.Code.Hierarchy.Add(newClass)
	v.stopAndInvalidate(t, v.Code.Dependents.BrokenBy(newClass), newClass)
	newClass.MarkInHierarchy()
	if v.VerifyDependencies {
		v.verifyDependencies()
	}
}

// SetCallSiteTarget runs setTarget, and invalidates the code that has folded the old target of site.
func (v *Invalidator) SetCallSiteTarget(t *rt.Thread, site heap.Handle, setTarget func()) {
	v.Code.Lock(t.Mutator)
	defer v.Code.Unlock()
	setTarget()
	class := t.ClassOf(site)
	failures := v.Code.Dependents.Find(class, func(d nmethod.Dependency) bool {
		folded, ok := nmethod.CallSiteOf(d)
		return ok && folded.Site.Ref() == site.Ref() && folded.HasTargetChanged()
	})
	v.stopAndInvalidate(t, failures, class)
}

// MarkFieldMutable invalidates the code that has folded the value of f, before writer can store to f.
func (v *Invalidator) MarkFieldMutable(t *rt.Thread, f *model.Field, writer *model.Class) {
	v.Code.Lock(t.Mutator)
	defer v.Code.Unlock()
	failures := v.Code.Dependents.Find(f.Class, func(d nmethod.Dependency) bool { return nmethod.FieldOf(d) == f })
	v.stopAndInvalidate(t, failures, writer)
	f.MarkMutable()
}

// AllowRedefinition makes the compilers record evol_method dependencies. They cost compile time, so
// they are recorded only once an agent has started. All older code lacks them, and is invalidated.
func (v *Invalidator) AllowRedefinition(t *rt.Thread) {
	v.Code.Lock(t.Mutator)
	defer v.Code.Unlock()
	if v.Code.Redefinable.Swap(true) {
		return
	}
	t.StopTheWorld(func() {
		for _, n := range v.Code.Cache.All() {
			if n.Mark() {
				v.unlink(n, trace.Invalidated)
			}
		}
		v.Threads.redirectMarkedFrames()
	})
}

// Redefine installs new method bodies, and invalidates the code that contains an old one. It
// stops the world once for all classes, so that no thread runs a new body and then an old one.
func (v *Invalidator) Redefine(t *rt.Thread, redefinitions []*model.Redefinition) {
	v.Code.Lock(t.Mutator)
	defer v.Code.Unlock()
	t.StopTheWorld(func() {
		for _, redefinition := range redefinitions {
			t.Registry.Redefine(redefinition)
			failures := v.Code.Dependents.Find(redefinition.Class, func(d nmethod.Dependency) bool {
				return d.Kind == dependencies.EvolMethod && d.HasFailed(v.Code.Hierarchy)
			})
			v.invalidate(t, failures, redefinition.Class)
		}
	})
}

// stopAndInvalidate stops the world for invalidate, unless failures is empty.
func (v *Invalidator) stopAndInvalidate(t *rt.Thread, failures []nmethod.Failure, witness *model.Class) {
	if len(failures) > 0 {
		t.StopTheWorld(func() { v.invalidate(t, failures, witness) })
	}
}

// invalidate marks each nmethod in failures for deoptimization, redirects its frames, and makes it
// not entrant. The caller holds the hierarchy lock, and has stopped the world.
func (v *Invalidator) invalidate(t *rt.Thread, failures []nmethod.Failure, witness *model.Class) {
	var firstFailures []nmethod.Failure // one for each nmethod
	for _, failure := range failures {
		n := v.Code.Cache.ByID(failure.Dependent)
		if n.Mark() {
			firstFailures = append(firstFailures, failure)
		}
	}
	isActive := v.Threads.redirectMarkedFrames()
	for _, failure := range firstFailures {
		n := v.Code.Cache.ByID(failure.Dependent)
		if n.IsEntrant() || isActive[n] {
			v.traceFailure(t, n, failure.Dependency, witness)
		}
		v.unlink(n, trace.Invalidated)
	}
}

// unlink makes the marked nmethod n not entrant, and removes its dependencies from the index.
func (v *Invalidator) unlink(n *nmethod.Nmethod, reason trace.NotEntrantReason) {
	v.Code.MakeNotEntrant(n, reason)
	v.Code.Dependents.Remove(n.ID, n.Dependencies)
}
