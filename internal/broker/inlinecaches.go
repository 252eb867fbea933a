package broker

import (
	"slices"
	"sync"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/trace"
)

// inlineCacheTracer emits the state transitions of the inline caches in c1's code.
type inlineCacheTracer struct {
	vm       *rt.Runtime
	profiles *profile.Store

	mu sync.Mutex
	// For each call site, the number of receiver classes whose transitions have been emitted.
	tracedCounts map[*model.Method]map[classfile.BCI]int
}

// start subscribes to the new receivers in profiles, if inline caches are traced.
func (tracer *inlineCacheTracer) start(vm *rt.Runtime, profiles *profile.Store) {
	if vm.Trace.IsEnabled(trace.KindInlineCache) {
		tracer.vm, tracer.profiles = vm, profiles
		tracer.tracedCounts = map[*model.Method]map[classfile.BCI]int{}
		profiles.OnReceiver = tracer.traceTransitions
	}
}

func (tracer *inlineCacheTracer) removeMethod(m *model.Method) {
	tracer.mu.Lock()
	defer tracer.mu.Unlock()
	delete(tracer.tracedCounts, m)
}

// traceBoundCalls emits the rows that c1 has filled at compile time, for the calls that it has bound.
func (tracer *inlineCacheTracer) traceBoundCalls(m *model.Method) {
	code := m.Body().Bytes
	for bci := classfile.BCI(0); int(bci) < len(code); bci += classfile.BCI(bc.Length(code, bci)) {
		if bc.Op(code[bci]) == bc.Invokevirtual {
			tracer.traceTransitions(m, bci, 0)
		}
	}
}

// traceTransitions emits a transition for each row at bci that has been filled since the last call, and then
// one for the class table receiver if it has found no row. So racing threads emit each transition once.
func (tracer *inlineCacheTracer) traceTransitions(m *model.Method, bci classfile.BCI, receiver mem.Addr) {
	tracer.mu.Lock()
	defer tracer.mu.Unlock()
	tracedCounts := tracer.tracedCounts[m]
	if tracedCounts == nil {
		tracedCounts = map[classfile.BCI]int{}
		tracer.tracedCounts[m] = tracedCounts
	}
	tables := tracer.profiles.Of(m).ClassTables(bci)
	if len(tables) == profile.Rows && receiver != 0 && !slices.Contains(tables, receiver) {
		tables = append(tables, receiver)
	}
	if len(tables) <= tracedCounts[bci] {
		return
	}
	instruction := bc.Decode(m.Body().Bytes, bci)
	call, err := tracer.vm.NewPassiveResolver().Call(m, &instruction)
	if err == nil && call.Method.IsStaticallyBound() {
		tracedCounts[bci] = profile.Rows + 1 // the site has a profile, but never dispatches
		return
	}
	e := trace.InlineCache{Site: describe.Position(m, bci)}
	for row, table := range tables {
		if c := tracer.vm.Registry.ClassAt(table); c != nil {
			e.Classes = append(e.Classes, describe.Class(c))
		}
		if row == tracedCounts[bci] {
			tracedCounts[bci]++
			e.From, e.To = getCacheState(row), getCacheState(row+1)
			tracer.vm.Trace.Emit(e)
		}
	}
}

func getCacheState(classCount int) string {
	switch {
	case classCount == 0:
		return "empty"
	case classCount == 1:
		return "monomorphic"
	case classCount <= profile.Rows:
		return "polymorphic"
	}
	return "megamorphic"
}
