package tiering

import (
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// History records how often each method has lost its c2 code. The method must then become hot
// again, and after too many recompilations it stays in c1's code.
type History struct {
	profiles *profile.Store
	// -XX:PerMethodRecompilationCutoff and -XX:PerBytecodeRecompilationCutoff
	methodCutoff, bytecodeCutoff int
	methods                      model.Table[model.MethodID, methodHistory]
}

type methodHistory struct {
	recompileCount atomic.Int32
	// The counters of the profile at the last reset.
	baseCalls, baseLoops atomic.Uint32

	// The recompilations that the traps of each bytecode have caused, including the
	// bytecodes of inlined methods. The hierarchy lock guards the map.
	siteRecompileCounts  map[trapSite]int32
	hasReachedSiteCutoff atomic.Bool
}

type trapSite struct {
	method model.MethodID
	bci    classfile.BCI
}

// NewHistory returns a history in which no method has been recompiled.
func NewHistory(profiles *profile.Store, o *options.Options) *History {
	return &History{profiles: profiles, methodCutoff: o.PerMethodRecompilationCutoff, bytecodeCutoff: o.PerBytecodeRecompilationCutoff}
}

// RecordNotEntrant resets the tier counters of a method whose c2 code n has been made not entrant.
func (h *History) RecordNotEntrant(n *nmethod.Nmethod, reason trace.NotEntrantReason) {
	switch {
	case n.Level != nmethod.C2:
	case reason == trace.Swept || reason == trace.Unloaded: // no speculation has failed
		h.resetTierCounters(n.Method)
	default:
		h.RecordRecompile(n.Method)
	}
}

// RecordRecompile counts a c2 compilation of m that has to be repeated, and resets the tier counters of m.
func (h *History) RecordRecompile(m *model.Method) {
	h.resetTierCounters(m)
	h.methods.GetOrCreate(m.ID).recompileCount.Add(1)
}

// RecordTrapRecompile counts that a trap at site has made c2's code for root not entrant.
// The caller holds the hierarchy lock.
func (h *History) RecordTrapRecompile(root *model.Method, site stack.Position) {
	history, key := h.methods.GetOrCreate(root.ID), trapSite{site.Method.ID, site.BCI}
	if history.siteRecompileCounts == nil {
		history.siteRecompileCounts = map[trapSite]int32{}
	}
	history.siteRecompileCounts[key]++
	if exceedsCutoff(history.siteRecompileCounts[key], h.bytecodeCutoff) {
		history.hasReachedSiteCutoff.Store(true)
	}
}

// RecompileCount returns the number of calls of RecordRecompile for m.
func (h *History) RecompileCount(m *model.Method) int {
	if history := h.methods.Get(m.ID); history != nil {
		return int(history.recompileCount.Load())
	}
	return 0
}

// RemoveMethod deletes the history of an unloaded method, so that its ID can be reused.
func (h *History) RemoveMethod(m *model.Method) { h.methods.Delete(m.ID) }

// resetTierCounters makes readTierCounters count from zero. The profile itself is kept.
func (h *History) resetTierCounters(m *model.Method) {
	history, p := h.methods.GetOrCreate(m.ID), h.profiles.Of(m)
	history.baseCalls.Store(p.Counter(profile.Invocations))
	history.baseLoops.Store(p.Counter(profile.Backedges))
}

// readTierCounters returns the calls and loop iterations that count towards the next c2 compilation of m.
//
// A recompilation needs only enough executions to correct the existing profile, so its counts are
// weighted by 16/(3+recompileCount): by 4 for the first recompilation, and by less for each later one.
func (h *History) readTierCounters(m *model.Method) (calls, loops uint64) {
	history, p := h.methods.GetOrCreate(m.ID), h.profiles.Of(m)
	calls = uint64(p.Counter(profile.Invocations) - history.baseCalls.Load())
	loops = uint64(p.Counter(profile.Backedges) - history.baseLoops.Load())
	if recompileCount := uint64(history.recompileCount.Load()); recompileCount > 0 {
		return calls * 16 / (3 + recompileCount), loops * 16 / (3 + recompileCount)
	}
	return calls, loops
}

// hasReachedCutoff reports whether c2 must not compile m again. This ends a cycle of
// recompilations that the trap counts in the profile have not ended.
func (h *History) hasReachedCutoff(m *model.Method) bool {
	history := h.methods.GetOrCreate(m.ID)
	return history.hasReachedSiteCutoff.Load() || exceedsCutoff(history.recompileCount.Load(), h.methodCutoff)
}

func exceedsCutoff(count int32, cutoff int) bool {
	return cutoff != options.NoCutoff && int(count) > cutoff
}
