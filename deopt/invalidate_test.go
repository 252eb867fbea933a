package deopt

import (
	"testing"

	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
	"gvm/trace"
)

// pushDependentFrame installs c2 code for a new method, and pushes a frame of it on a new thread.
func (f *fixture) pushDependentFrame(className string, assumptions ...nmethod.Dependency) stack.Frame {
	return pushCompiledFrame(f.newThread(), f.installOptimized(newSafepoint(f.DefineMethod(className), nmethod.JavaCall), assumptions...))
}

func (f *fixture) assertValid(frame stack.Frame) {
	f.Helper()
	n := frame.Code
	if !n.IsEntrant() || n.IsMarked() || frame.IsRedirected() || n.Method.Entry() != n.Code.Start {
		f.Errorf("%s: entrant %t, marked %t, redirected %t, entry %#x; expected valid code", n.Method, n.IsEntrant(), n.IsMarked(), frame.IsRedirected(), n.Method.Entry())
	}
}

func (f *fixture) assertInvalidated(frame stack.Frame, reason trace.NotEntrantReason) {
	f.Helper()
	n := frame.Code
	if f.NotEntrantReasons[n] != reason || !n.IsMarked() || !frame.IsRedirected() || n.Method.Entry() != jittest.InterpreterEntry {
		f.Errorf("%s: reason %q, marked %t, redirected %t, entry %#x; expected invalidated code with the reason %q",
			n.Method, f.NotEntrantReasons[n], n.IsMarked(), frame.IsRedirected(), n.Method.Entry(), reason)
	}
}

func leafType(c *model.Class) nmethod.Dependency {
	return nmethod.Dependency{Kind: dependencies.LeafType, Context: c}
}

func TestNewSubclassInvalidatesOnlyDependentCode(t *testing.T) {
	f := newFixture(t)
	foo, other := f.DefineClass("Foo", nil), f.DefineClass("Other", nil)
	dependent, independent := f.pushDependentFrame("A", leafType(foo)), f.pushDependentFrame("B", leafType(other))
	f.invalidator.AddToHierarchy(f.thread, f.DefineClass("Unrelated", nil))
	f.assertValid(dependent)

	bar := f.DefineClass("Bar", foo)
	f.invalidator.AddToHierarchy(f.thread, bar)
	f.assertInvalidated(dependent, trace.Invalidated)
	f.assertValid(independent)
	if !bar.IsInHierarchy() || f.Code.Hierarchy.IsLeaf(foo) {
		t.Error("Bar is not in the hierarchy")
	}
}

func TestInvalidationRedirectsEveryFrameAndKeepsStackWalkable(t *testing.T) {
	f := newFixture(t)
	foo := f.DefineClass("Foo", nil)
	invalid := f.installOptimized(newSafepoint(f.DefineMethod("A"), nmethod.JavaCall), leafType(foo))
	valid := f.installOptimized(newSafepoint(f.DefineMethod("B"), nmethod.JavaCall))
	codes := []*nmethod.Nmethod{invalid, valid, invalid}
	for _, n := range codes {
		pushCompiledFrame(f.thread, n)
	}
	f.Code.MakeNotEntrant(invalid, trace.Trapped) // its frames still rely on the dependency

	f.invalidator.AddToHierarchy(f.thread, f.DefineClass("Bar", foo))
	depth := 0
	for frame := range f.thread.Frames {
		if frame.Code != codes[depth] || frame.IsRedirected() != (frame.Code == invalid) {
			t.Errorf("frame %d: %s, redirected %t", depth, frame.Method, frame.IsRedirected())
		}
		depth++
	}
	if depth != len(codes) {
		t.Errorf("the stack has %d frames, expected %d", depth, len(codes))
	}
	if isActive := f.invalidator.Threads.FindActiveCode(); len(isActive) != 2 || !isActive[invalid] || !isActive[valid] {
		t.Errorf("the active code is %v, expected both nmethods", isActive)
	}
}

func TestMutableFieldInvalidatesCodeThatFoldedIt(t *testing.T) {
	f := newFixture(t)
	foo, recorder := f.DefineClass("Foo", nil), nmethod.NewRecorder(nil)
	folded := foo.LookupField("constant", "I")
	recorder.RecordConstantField(folded)
	dependent, independent := f.pushDependentFrame("A", recorder.Recorded()...), f.pushDependentFrame("B", leafType(foo))
	f.invalidator.MarkFieldMutable(f.thread, foo.LookupField("value", "I"), foo)
	f.assertValid(dependent)

	f.invalidator.MarkFieldMutable(f.thread, folded, foo)
	f.assertInvalidated(dependent, trace.Invalidated)
	f.assertValid(independent)
	if folded.IsEffectivelyFinal() {
		t.Error("the field can still be folded")
	}
}

func (f *fixture) newObject(c *model.Class) heap.Handle {
	object, err := f.thread.Allocator.Allocate(c)
	if err != nil {
		f.Fatal(err)
	}
	return f.Code.Handles.New(heap.Strong, object)
}

func TestNewTargetInvalidatesCodeOfThatCallSite(t *testing.T) {
	f := newFixture(t)
	class := f.DefineClass("Site", nil)
	field, oldTarget := class.LookupField("next", ""), f.newObject(class)
	setTarget := func(site, target heap.Handle) { site.Ref().At(field.Offset).SetU32(uint32(target.Ref())) }
	foldTarget := func(className string) (heap.Handle, stack.Frame) {
		site, recorder := f.newObject(class), nmethod.NewRecorder(nil)
		setTarget(site, oldTarget)
		recorder.RecordCallSiteTarget(class, nmethod.CallSite{Site: site, Target: oldTarget, TargetField: field})
		return site, f.pushDependentFrame(className, recorder.Recorded()...)
	}
	site, dependent := foldTarget("A")
	_, independent := foldTarget("B")
	f.invalidator.SetCallSiteTarget(f.thread, site, func() { setTarget(site, oldTarget) })
	f.assertValid(dependent)

	f.invalidator.SetCallSiteTarget(f.thread, site, func() { setTarget(site, f.newObject(class)) })
	f.assertInvalidated(dependent, trace.Invalidated)
	f.assertValid(independent)
}

func TestAllowRedefinitionInvalidatesOlderCodeOnce(t *testing.T) {
	f := newFixture(t)
	older := f.pushDependentFrame("A")
	f.invalidator.AllowRedefinition(f.thread)
	newer := f.pushDependentFrame("B")
	f.invalidator.AllowRedefinition(f.thread)
	f.assertInvalidated(older, trace.Invalidated)
	f.assertValid(newer)
}

func TestUnloadCodeInvalidatesDeadConstantsWithoutLock(t *testing.T) {
	f := newFixture(t)
	foo := f.DefineClass("Foo", nil)
	dead, live := f.pushDependentFrame("A", leafType(foo)), f.pushDependentFrame("B")
	dead.Code.ConstantHandles = []heap.Handle{f.newObject(foo), f.Code.Handles.New(heap.Weak, 0)}
	live.Code.ConstantHandles = []heap.Handle{f.newObject(foo)}

	f.Code.Lock(f.thread.Mutator) // as by a thread that the collector has stopped
	f.invalidator.UnloadCode()
	f.Code.Unlock()
	f.assertInvalidated(dead, trace.Unloaded)
	f.assertValid(live)
	if failures := f.Code.Dependents.BrokenBy(f.DefineClass("Bar", foo)); len(failures) != 0 {
		t.Errorf("%d dependencies of the unloaded code are still in the index", len(failures))
	}
}

func TestClosedArenaRedirectsScopedAccessesOutsideCalls(t *testing.T) {
	f := newFixture(t)
	for className, test := range map[string]struct {
		service                   nmethod.Service
		hasScopedAccess, expected bool
	}{
		"AccessInLoop": {nmethod.Poll, true, true},
		"AccessInCall": {nmethod.JavaCall, true, false},
		"NoAccess":     {nmethod.Poll, false, false},
	} {
		n := f.installOptimized(newSafepoint(f.DefineMethod(className), test.service))
		n.HasScopedAccess = test.hasScopedAccess
		frame := pushCompiledFrame(f.thread, n)
		f.invalidator.DeoptimizeScopedAccesses()
		if frame.IsRedirected() != test.expected || !n.IsEntrant() {
			t.Errorf("%s: redirected %t and entrant %t, expected %t and true", className, frame.IsRedirected(), n.IsEntrant(), test.expected)
		}
	}
}
