package vm

import (
	"gvm/deopt"
	"gvm/internal/arch/trampoline"
	"gvm/internal/broker"
	"gvm/internal/compilers/masm"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtimecalls"
	"gvm/internal/tiering"
	"gvm/nmethod"
	"gvm/trace"
)

// noJIT is the last line of -version on a platform that has no compilers.
const noJIT = ""

// attachCompilers connects the compiled tiers to a VM that has not loaded any class.
func attachCompilers(r *rt.Runtime, engine *interp.Engine, space *layout.Space, o *options.Options) error {
	if o.TieredStopAtLevel == 0 {
		configureInterpreterOnly(r)
		return nil
	}
	cache, target, err := createCodeCache(space, o)
	if err != nil {
		return err
	}
	r.Frames.Markers, r.Frames.Code, r.Registry.CallStub = target.Stubs.Markers, cache, target.Stubs.Call

	profiles, threads := engine.Profiles, deopt.Threads(r.Threads.List)
	profiles.Scaling = o.CompileThresholdScaling
	thresholds, history := tiering.NewThresholds(o), tiering.NewHistory(profiles, o)
	code := nmethod.NewManager(nmethod.Config{
		Cache: cache, Handles: r.Heap.GlobalHandles, InterpreterEntry: target.Stubs.Call, Stacks: threadStacks{threads, target},
	})
	compileBroker := broker.New(broker.Config{VM: r, Options: o, Profiles: profiles, Code: code, History: history, Thresholds: thresholds}, target)
	code.OnNotEntrant = func(n *nmethod.Nmethod, reason trace.NotEntrantReason) {
		history.RecordNotEntrant(n, reason)
		compileBroker.TraceNotEntrant(n, reason)
	}
	policy := &tiering.Policy{Thresholds: thresholds, History: history, Broker: compileBroker, Code: code, Profiles: profiles, Options: o}
	deoptimizer := &deopt.Deoptimizer{
		Code: code, Events: r.Trace, Heap: r, OnRecompile: history.RecordTrapRecompile,
		Traps: deopt.TrapPolicy{Profiles: profiles, OmitStackTraceInFastThrow: o.OmitStackTraceInFastThrow},
	}
	invalidator := &deopt.Invalidator{Code: code, Threads: threads, Events: r.Trace, VerifyDependencies: o.VerifyDependencies}

	r.Speculator = &speculator{invalidator, compileBroker, history, profiles}
	engine.JIT = &runtimecalls.Executor{Target: target, Code: code, Profiles: profiles, Policy: policy, Deoptimizer: deoptimizer}
	engine.CallThreshold, engine.LoopThreshold = thresholds.C1Calls, thresholds.C1Loops

	if r.Trace != nil {
		r.BeforeHalt(func() {
			policy.TraceProfiles(r.Trace, r.Registry)
			compileBroker.TraceCodeCache()
			compileBroker.TraceTimes()
			policy.WarnOfColdMethods(r.Trace, r.Registry)
		})
	}
	if o.DeoptimizeALot {
		go r.Supervise(nil, func() { threads.DeoptimizeALot(&r.World) })
	}
	return nil
}

// createCodeCache maps the code cache, writes the stubs to it, and installs the signal handler for faults in it.
func createCodeCache(space *layout.Space, o *options.Options) (*nmethod.Cache, *masm.Target, error) {
	size := layout.MaxCodeSize
	if o.ReservedCodeCacheSize > 0 {
		size = int(o.ReservedCodeCacheSize)
	}
	mapping := nmethod.MapFile
	if o.PerfMap != "" {
		mapping = nmethod.MapAnonymous
	}
	cache, err := nmethod.NewCache(space.Code, size, mapping)
	if err != nil {
		return nil, nil, err
	}
	target, err := masm.NewTarget(space, masm.DetectCPU(o.NoAVX), o.TraceInlineCaches, cache)
	if err != nil {
		return nil, nil, err
	}
	trampoline.CatchFaults(cache.Region, target.Stubs.Fault)
	return cache, target, nil
}

// threadStacks implements nmethod.Stacks.
type threadStacks struct {
	deopt.Threads
	target *masm.Target
}

func (s threadStacks) ClearPCCaches() {
	for _, t := range s.Threads() {
		t.ClearDecodeCache()
	}
	s.target.ClearExceptionCache()
}
