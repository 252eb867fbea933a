package deopt

import (
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/loader"
	"gvm/nmethod"
)

// frameSize is the FrameSize of the c2 nmethods in the tests.
const frameSize = 32

// A fixture has threads on whose stacks a test builds compiled frames. No code runs.
type fixture struct {
	*testing.T
	*jittest.Fixture
	vm          *rt.Runtime
	thread      *rt.Thread // running; those from newThread are blocked
	invalidator *Invalidator
	deoptimizer *Deoptimizer
	// recompiledSites has the site of each call of Deoptimizer.OnRecompile.
	recompiledSites []stack.Position
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, Fixture: jittest.New(t)}
	f.vm = &rt.Runtime{
		System: &loader.System{Registry: f.Registry},
		Frames: &stack.Decoder{Markers: stack.Markers{Interpreted: 1, Entry: 2, Runtime: 3, Deoptimize: 4}, Registry: f.Registry, Code: f.Code.Cache},
	}
	f.thread = f.newThread()
	f.thread.Unblock()
	f.thread.SetWord(layout.ThreadTop, f.Space.Heap.Start) // its allocation buffer
	f.thread.SetWord(layout.ThreadEnd, f.Space.Heap.Start+4*mem.KB)
	f.invalidator = &Invalidator{Code: f.Code, Threads: f.vm.Threads.List, VerifyDependencies: true}
	f.deoptimizer = &Deoptimizer{
		Code: f.Code, Traps: TrapPolicy{Profiles: f.Profiles, OmitStackTraceInFastThrow: true},
		OnRecompile: func(_ *model.Method, site stack.Position) { f.recompiledSites = append(f.recompiledSites, site) },
	}
	return f
}

func (f *fixture) newThread() *rt.Thread {
	thread, err := f.vm.NewThread(0, false)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(thread.Stack.Free)
	return thread
}

// installOptimized installs c2 code for the outermost method of point's frame state, with point as its only safepoint.
func (f *fixture) installOptimized(point nmethod.Safepoint, assumptions ...nmethod.Dependency) *nmethod.Nmethod {
	root := point.State
	for root.Caller != nil {
		root = root.Caller
	}
	n := f.NewNmethod(root.Method, nmethod.C2, assumptions...)
	point.PC = 8
	n.FrameSize, n.Safepoints = frameSize, []nmethod.Safepoint{point}
	return f.Install(n)
}

// installBaseline installs c1 code for m, with point as its only safepoint.
func (f *fixture) installBaseline(m *model.Method, point nmethod.Safepoint) *nmethod.Nmethod {
	n := f.NewNmethod(m, nmethod.C1)
	point.PC = 8
	n.FrameSize, n.Safepoints = stack.ActivationSize(m.Body()), []nmethod.Safepoint{point}
	return f.Install(n)
}

// newSafepoint returns a safepoint of c2 at the first instruction of m, where both locals are dead.
func newSafepoint(m *model.Method, service nmethod.Service) nmethod.Safepoint {
	return nmethod.Safepoint{Service: service, Optimized: &nmethod.Optimized{State: &nmethod.FrameState{Method: m, Slots: make([]nmethod.Location, 2)}}}
}

// pushCompiledFrame pushes a frame of n that has stopped at its first safepoint.
func pushCompiledFrame(thread *rt.Thread, n *nmethod.Nmethod) stack.Frame {
	thread.Push(n.Code.Start+mem.Addr(n.Safepoints[0].PC), n.FrameSize)
	return thread.FrameAt(thread.SP())
}

func intLocation(storage nmethod.Storage, n int64) nmethod.Location {
	return nmethod.Location{Storage: storage, Kind: classfile.Int, N: n}
}

func virtualLocation(index int64) nmethod.Location {
	return nmethod.Location{Storage: nmethod.ScalarReplaced, Kind: classfile.Reference, N: index}
}
