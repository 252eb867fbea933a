package nmethod_test

import (
	"errors"
	"testing"

	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
	"gvm/trace"
)

func assertEntry(t *testing.T, m *model.Method, expected mem.Addr) {
	t.Helper()
	if m.Entry() != expected {
		t.Errorf("the entry of %s is %#x, expected %#x", m, m.Entry(), expected)
	}
}

func TestEntryFollowsHighestTier(t *testing.T) {
	f := jittest.New(t)
	m := f.DefineMethod("Foo")
	baseline := f.NewNmethod(m, nmethod.C1)
	baseline.Entries = []nmethod.Entry{{BCI: 0}} // so that c2's code does not supersede it
	assertEntry(t, m, f.Install(baseline).Code.Start)

	osr := f.NewNmethod(m, nmethod.C2)
	osr.OSR = 0
	f.Install(osr)
	assertEntry(t, m, baseline.Code.Start)
	if f.Code.OSRAt(m, 0) != osr || f.Code.Optimized(m) != nil {
		t.Errorf("OSRAt = %p and Optimized = %p, expected %p and nil", f.Code.OSRAt(m, 0), f.Code.Optimized(m), osr)
	}

	optimized := f.Install(f.NewNmethod(m, nmethod.C2))
	assertEntry(t, m, optimized.Code.Start)
	f.Code.MakeNotEntrant(optimized, trace.Trapped)
	assertEntry(t, m, baseline.Code.Start)
	f.Code.MakeNotEntrant(baseline, trace.Invalidated)
	assertEntry(t, m, jittest.InterpreterEntry)

	replacement := f.Install(f.NewNmethod(m, nmethod.C2))
	f.Code.MakeNotEntrant(optimized, trace.Invalidated) // a second call must not unlink the replacement
	assertEntry(t, m, replacement.Code.Start)
}

func TestOptimizedCodeSupersedesBaselineWithoutEntries(t *testing.T) {
	f := jittest.New(t)
	m := f.DefineMethod("Foo")
	baseline := f.Install(f.NewNmethod(m, nmethod.C1))
	f.Install(f.NewNmethod(m, nmethod.C2))
	if reason := f.NotEntrantReasons[baseline]; reason != trace.Superseded || f.Code.Baseline(m) != nil {
		t.Errorf("the reason is %q and Baseline = %p, expected %q and nil", reason, f.Code.Baseline(m), trace.Superseded)
	}
}

func TestInstallRejectsDependencyThatFailedDuringCompilation(t *testing.T) {
	tests := map[string]func(*jittest.Fixture, *nmethod.Recorder, *model.Class) (breakDependency func()){
		"leaf_type": func(f *jittest.Fixture, r *nmethod.Recorder, foo *model.Class) func() {
			r.Record(nmethod.Dependency{Kind: dependencies.LeafType, Context: foo})
			return func() { f.Code.Hierarchy.Add(f.DefineClass("Bar", foo)) }
		},
		"constant_field": func(_ *jittest.Fixture, r *nmethod.Recorder, foo *model.Class) func() {
			field := foo.LookupField("constant", "I")
			r.RecordConstantField(field)
			return field.MarkMutable
		},
		"call_site_target_value": func(f *jittest.Fixture, r *nmethod.Recorder, foo *model.Class) func() {
			site, target := heap.RefTo(f.Space.Heap.Start), heap.RefTo(f.Space.Heap.Start.Plus(foo.Size))
			field := foo.LookupField("next", "")
			site.At(field.Offset).SetU32(uint32(target))
			r.RecordCallSiteTarget(foo, nmethod.CallSite{
				Site: f.Code.Handles.New(heap.Strong, site), Target: f.Code.Handles.New(heap.Strong, target), TargetField: field,
			})
			return func() { site.At(field.Offset).SetU32(uint32(site)) }
		},
	}
	for kind, recordDependency := range tests {
		t.Run(kind, func(t *testing.T) {
			f := jittest.New(t)
			m, recorder := f.DefineMethod("Foo"), nmethod.NewRecorder(f.Code.Hierarchy)
			breakDependency := recordDependency(f, recorder, m.Class)
			valid := f.Install(f.NewNmethod(m, nmethod.C1, recorder.Recorded()...))

			breakDependency()
			stale := f.NewNmethod(m, nmethod.C2, recorder.Recorded()...)
			if err := f.TryInstall(stale, nmethod.CodeAlign); !errors.Is(err, nmethod.ErrStale) {
				t.Errorf("Install returned %v, expected ErrStale", err)
			}
			if f.Code.Cache.ByID(stale.ID) != nil || stale.Code != (mem.Region{}) {
				t.Error("the stale nmethod is still in the code cache")
			}
			assertEntry(t, m, valid.Code.Start)
		})
	}
}

func TestSweepFreesOnlyNotEntrantCodeWithoutFrames(t *testing.T) {
	f := jittest.New(t)
	entrant := f.Install(f.NewNmethod(f.DefineMethod("Entrant"), nmethod.C2))
	active := f.Install(f.NewNmethod(f.DefineMethod("Active"), nmethod.C2))
	unused := f.Install(f.NewNmethod(f.DefineMethod("Unused"), nmethod.C2))
	f.Code.MakeNotEntrant(active, trace.Trapped)
	f.Code.MakeNotEntrant(unused, trace.Trapped)
	assertIsCached := func(n *nmethod.Nmethod, expected bool) {
		t.Helper()
		if isCached := f.Code.Cache.Find(n.Code.Start) == n; isCached != expected {
			t.Errorf("%s is in the cache: %t, expected %t", n.Method, isCached, expected)
		}
	}

	f.ActiveCode[active] = true
	f.Sweep()
	assertIsCached(entrant, true)
	assertIsCached(active, true)
	assertIsCached(unused, false)

	delete(f.ActiveCode, active)
	f.Sweep()
	assertIsCached(active, false)
}

func TestFullCacheFlushesOlderHalf(t *testing.T) {
	const capacity = 4
	f := jittest.New(t)
	var installed []*nmethod.Nmethod
	for _, name := range [capacity + 1]string{"A", "B", "C", "D", "E"} {
		n := f.NewNmethod(f.DefineMethod(name), nmethod.C1)
		if err := f.TryInstall(n, jittest.CacheSize/capacity); err != nil {
			t.Fatal(err)
		}
		installed = append(installed, n)
	}
	for i, n := range installed {
		if isSwept := f.NotEntrantReasons[n] == trace.Swept; isSwept != (i < capacity/2) {
			t.Errorf("nmethod %d is swept: %t", i, isSwept)
		}
	}

	err := f.TryInstall(f.NewNmethod(f.DefineMethod("Huge"), nmethod.C1), jittest.CacheSize/2)
	if !errors.Is(err, nmethod.ErrCacheFull) || len(f.NotEntrantReasons) != capacity/2 {
		t.Errorf("Install of a huge nmethod returned %v with %d nmethods flushed, expected ErrCacheFull and no further flush", err, len(f.NotEntrantReasons))
	}
}
