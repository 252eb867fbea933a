// Package history follows each method through its compilations, and at exit answers
// two questions: why was this one recompiled (-XX:CompileCommand=explain), and which
// methods had speculations that kept failing (-XX:+PrintDeoptSummary)?
//
// Invariant: it keeps one entry for each version and each site that has failed,
// however often that fails.
package history

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"gvm/trace"
)

// A history accumulates the compilations and failures of each method.
type history struct {
	methods  []*method // in the order of their first compilations
	byRecord map[uintptr]*method
	byID     map[int]*version
}

type method struct {
	trace.Method
	versions []*version
	inliners []trace.NMethod // optimized code of other methods that has inlined it
}

// A version is one compilation.
type version struct {
	trace.NMethod
	compiledAt time.Duration
	skipped    string
	plan       func() plan // computed on first use

	traps            []*failure // by site, in order
	evictions        int
	failedDependency *failure // the dependency that has failed
	notEntrantAt     time.Duration
	notEntrantReason trace.NotEntrantReason // why it was made not entrant; empty while it is in use
	invalidatedBy    *failure
}

// A failure is a site at which traps happen, or a dependency that has broken.
type failure struct {
	site          string // the key by which failures are grouped
	trap          *trace.Trap
	dependency    *trace.DependencyFailure
	first, last   time.Duration
	count         int
	actualClasses []string
}

func (h *history) findOrAddMethod(m trace.Method) *method {
	if h.byRecord == nil {
		h.byRecord, h.byID = map[uintptr]*method{}, map[int]*version{}
	}
	if h.byRecord[m.Address] == nil {
		h.byRecord[m.Address] = &method{Method: m}
		h.methods = append(h.methods, h.byRecord[m.Address])
	}
	return h.byRecord[m.Address]
}

// add records event. It ignores an event about an nmethod whose compilation it has not seen.
func (h *history) add(now time.Duration, event trace.Event) {
	switch e := event.(type) {
	case trace.Compilation:
		m, v := h.findOrAddMethod(e.NMethod.Method), &version{NMethod: e.NMethod, compiledAt: now, skipped: e.Skipped, plan: sync.OnceValue(func() plan { return buildPlan(e) })}
		m.versions, h.byID[v.ID] = append(m.versions, v), v
	case trace.DependencyFailure:
		if v := h.byID[e.NMethod.ID]; v != nil {
			v.failedDependency = &failure{site: e.Witness.Name, dependency: &e, first: now, last: now, count: 1}
			if !e.IsCausedByNewClass() {
				v.failedDependency.site = e.Failed.String()
			}
		}
	case trace.Deoptimization:
		if v := h.byID[e.NMethod.ID]; v != nil && e.Trap != nil {
			v.addTrap(now, e.Trap)
		} else if v != nil {
			v.evictions++
		}
	case trace.NotEntrant:
		if v := h.byID[e.NMethod.ID]; v != nil {
			v.markNotEntrant(now, e.Reason)
		}
	}
}

func (v *version) addTrap(now time.Duration, t *trace.Trap) {
	const maxActualClasses = 8
	site := formatSite(t.Site.Method, t.Site.BCI)
	i := slices.IndexFunc(v.traps, func(f *failure) bool { return f.site == site && f.trap.Reason == t.Reason })
	if i < 0 {
		i, v.traps = len(v.traps), append(v.traps, &failure{site: site, first: now})
	}
	f := v.traps[i]
	f.trap, f.last, f.count = t, now, f.count+1
	if t.ActualClass != nil && len(f.actualClasses) < maxActualClasses {
		f.actualClasses = appendUnique(f.actualClasses, t.ActualClass.String())
	}
}

func (v *version) markNotEntrant(now time.Duration, reason trace.NotEntrantReason) {
	v.notEntrantAt, v.notEntrantReason = now, reason
	switch reason {
	case trace.Invalidated:
		v.invalidatedBy = v.failedDependency
	case trace.Trapped:
		if i := slices.IndexFunc(v.traps, func(f *failure) bool { return f.trap.MakesNotEntrant }); i >= 0 {
			v.invalidatedBy = v.traps[i]
		}
	}
}

func (v *version) isOptimized() bool { return v.Level == trace.LevelC2 && v.skipped == "" }

func (f *failure) isLoopExit() bool { return f.trap != nil && f.trap.IsLoopExit }

func formatSite(m trace.Method, bci int) string { return fmt.Sprintf("%s@%d", m, bci) }

func appendUnique(list []string, words ...string) []string {
	for _, w := range words {
		if !slices.Contains(list, w) {
			list = append(list, w)
		}
	}
	return list
}
