package broker

import (
	"fmt"

	"gvm/internal/ci"
	"gvm/internal/compilers/describe"
	"gvm/nmethod"
	"gvm/trace"
)

// configureTracing makes the compiler collect only what will be emitted for task.
func (b *Broker) configureTracing(task *ci.Task) {
	events := b.VM.Trace
	if events.IsEnabled(trace.KindInlining | trace.KindCodeInstalled | trace.KindSpeculations) {
		m := describe.Method(task.Method)
		task.LogInlining, task.LogSpeculations = events.IsEnabledForMethod(trace.KindInlining, m), events.IsEnabledForMethod(trace.KindSpeculations, m)
		task.Asm.Listing = events.IsEnabledForMethod(trace.KindCodeInstalled, m)
	}
	// A guard of any method can fail on an operand whose class is in the scope of the deopt log.
	task.KeepGuards = task.Asm.Listing || events.IsEnabled(trace.KindValues)
}

// newIRTracer returns the function that c2 calls after each pass, or nil if the IR of task is not traced.
func (b *Broker) newIRTracer(task *ci.Task) func(pass string, graph fmt.Stringer) {
	events := b.VM.Trace
	if !events.IsEnabled(trace.KindIR) || !events.IsEnabledForMethod(trace.KindIR, describe.Method(task.Method)) {
		return nil
	}
	return func(pass string, graph fmt.Stringer) {
		events.Emit(trace.IR{NMethod: describe.Nmethod(task.Nmethod), Pass: pass, Graph: graph.String()})
	}
}

// traceCompilation emits the events of task. If failure is nil, its code has been installed.
func (b *Broker) traceCompilation(task *ci.Task, failure error) {
	events := b.VM.Trace
	if task.LogInlining && events.IsEnabled(trace.KindBytecodes) {
		for _, m := range append(task.Inlined, task.Method) {
			_, isListed := b.listed.LoadOrStore(m, nil)
			if !isListed {
				events.Emit(describe.Bytecodes(m))
			}
		}
	}
	if events.IsEnabled(trace.KindCompilation | trace.KindInlining) {
		events.Emit(b.describeCompilation(task, failure))
	}
	if failure == nil && task.Asm.Listing {
		events.Emit(b.describeListing(task))
	}
	if failure == nil && task.Level == nmethod.C1 && events.IsEnabled(trace.KindInlineCache) {
		b.inlineCaches.traceBoundCalls(task.Method)
	}
}

func (b *Broker) describeCompilation(task *ci.Task, failure error) trace.Compilation {
	e := trace.Compilation{NMethod: describe.Nmethod(task.Nmethod), Inlining: task.Inlining, Decompiles: b.History.RecompileCount(task.Method)}
	if failure != nil {
		e.Skipped = failure.Error()
		return e
	}
	e.Dependencies = describe.Dependencies(task.Nmethod)
	if task.LogSpeculations {
		e.Speculations, e.Eliminated = describe.Speculations(task.Nmethod), task.Eliminated
	}
	if task.LogInlining && b.VM.Trace.IsEnabled(trace.KindProfiles) {
		e.Profiles = map[uintptr]trace.MethodData{}
		for _, m := range append(task.Inlined, task.Method) {
			if _, ok := e.Profiles[uintptr(m.Record)]; !ok {
				e.Profiles[uintptr(m.Record)] = describe.MethodData(b.Profiles, m)
			}
		}
	}
	return e
}

// TraceNotEntrant reports that n has been made not entrant.
func (b *Broker) TraceNotEntrant(n *nmethod.Nmethod, reason trace.NotEntrantReason) {
	if b.VM.Trace.IsEnabled(trace.KindNotEntrant) {
		b.VM.Trace.Emit(trace.NotEntrant{NMethod: describe.Nmethod(n), Reason: reason})
	}
}

// TraceCodeCache emits the contents of the code cache. It is called when the VM exits.
func (b *Broker) TraceCodeCache() {
	if !b.VM.Trace.IsEnabled(trace.KindCodeCache) {
		return
	}
	var e trace.CodeCache
	for _, stub := range b.Code.Cache.Stubs() {
		e.Stubs = append(e.Stubs, trace.Stub{Name: stub.Name, Address: uintptr(stub.Code.Start), CodeSize: stub.Code.Size()})
	}
	for _, n := range b.Code.Cache.All() {
		e.NMethods = append(e.NMethods, describe.Nmethod(n))
	}
	b.VM.Trace.Emit(e)
}
