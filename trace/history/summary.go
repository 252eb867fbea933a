package history

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gvm/trace"
)

// Summary is a [trace.Renderer] that prints a verdict on each method whose code has failed, when it is flushed.
type Summary struct {
	history
	w            io.Writer
	scope        trace.Scope
	hasRealTimes bool
}

// NewSummary returns a Summary of all that involves scope. It shows rates only if uptimes are real.
func NewSummary(w io.Writer, scope trace.Scope, hasRealTimes bool) *Summary {
	return &Summary{w: w, scope: scope, hasRealTimes: hasRealTimes}
}

// Subscriptions returns the Summary's subscriptions. It also follows the compilations outside its scope, since
// a class in scope may invalidate the code of any method.
func (s *Summary) Subscriptions() []trace.Subscription {
	return []trace.Subscription{
		{Kinds: trace.KindInlining | trace.KindDependencyFailure | trace.KindDeoptimization, Scope: s.scope, Renderer: s},
		{Kinds: trace.KindCompilation, Scope: complementScope{s.scope}, Renderer: s},
		{Kinds: trace.KindNotEntrant, Renderer: s},
	}
}

type complementScope struct{ trace.Scope }

func (o complementScope) HasMethod(m trace.Method) bool { return !o.Scope.HasMethod(m) }

// Render implements [trace.Renderer].
func (s *Summary) Render(uptime time.Duration, e trace.Event) { s.add(uptime, e) }

// maxNameWidth limits the width of the name column, so that one long name does not indent all verdicts.
const maxNameWidth = 40

type verdict int

// The verdicts, worst first.
const (
	wrongProfile verdict = iota
	polymorphic
	noVerdict
	settled
)

func (v verdict) String() string {
	return [...]string{"WRONG PROFILE", "POLYMORPHIC", "", "SETTLED"}[v]
}

type finding struct {
	verdict verdict
	text    string
}

// A methodFailures holds the failures of one method.
type methodFailures struct {
	*method
	invalidations     []*failure // that have invalidated code
	traps             []*failure
	deopts, loopExits int
	findings          []finding
}

// Flush implements [trace.Renderer].
func (s *Summary) Flush() error {
	var failedMethods []methodFailures
	var promotions, loopExits, width int
	for _, m := range s.methods {
		t := collectFailures(m)
		loopExits += t.loopExits
		if s.scope.HasMethod(m.Method) && slices.ContainsFunc(m.versions, (*version).isOptimized) {
			promotions++
		}
		if t.deopts > 0 || t.invalidations != nil {
			t.classify(s.hasRealTimes)
			failedMethods, width = append(failedMethods, t), max(width, min(len(m.String()), maxNameWidth))
		}
	}
	slices.SortStableFunc(failedMethods, func(a, b methodFailures) int {
		return cmp.Or(cmp.Compare(a.findings[0].verdict, b.findings[0].verdict), len(b.invalidations)-len(a.invalidations), b.deopts-a.deopts)
	})
	var b strings.Builder
	fmt.Fprintf(&b, "Deopt summary: %s with failed code; not counted: %s, %s\n",
		trace.FormatCount(len(failedMethods), "method"), trace.FormatCount(promotions, "tier promotion"), trace.FormatCount(loopExits, "OSR loop exit"))
	for _, t := range failedMethods {
		for _, f := range t.findings {
			fmt.Fprintf(&b, "%-*s  %-13s  %s\n", width, t.Method, f.verdict, f.text)
		}
	}
	_, err := io.WriteString(s.w, b.String())
	return err
}

func collectFailures(m *method) methodFailures {
	t := methodFailures{method: m}
	for _, v := range m.versions {
		if v.invalidatedBy != nil && !v.invalidatedBy.isLoopExit() {
			t.invalidations = append(t.invalidations, v.invalidatedBy)
		}
		t.deopts += v.evictions
		for _, f := range v.traps {
			if f.isLoopExit() {
				t.loopExits += f.count
			} else {
				t.traps, t.deopts = append(t.traps, f), t.deopts+f.count
			}
		}
	}
	slices.SortStableFunc(t.invalidations, func(a, b *failure) int { return cmp.Compare(a.last, b.last) })
	return t
}

// groupBySite groups failures, in the order of each site's first.
func groupBySite(failures []*failure) (groups [][]*failure) {
	index := map[string]int{}
	for _, f := range failures {
		if _, ok := index[f.site]; !ok {
			index[f.site], groups = len(groups), append(groups, nil)
		}
		groups[index[f.site]] = append(groups[index[f.site]], f)
	}
	return groups
}

func (t *methodFailures) addFinding(v verdict, format string, args ...any) {
	t.findings = append(t.findings, finding{v, fmt.Sprintf(format, args...)})
}

func (t *methodFailures) classify(hasRealTimes bool) {
	for _, failures := range groupBySite(t.traps) {
		t.classifySite(failures, hasRealTimes)
	}
	sites := groupBySite(t.invalidations)
	if len(sites) >= 3 {
		t.addFinding(polymorphic, "%d invalidations at %d sites (%s); specializing this method does not pay", len(t.invalidations), len(sites), t.formatSites(sites))
	}
	if t.findings != nil {
		return
	}
	// One new class may invalidate several versions at once, which counts as one event.
	if len(sites) == 1 && (len(t.invalidations) == 1 || t.invalidations[0].dependency != nil && t.invalidations[0].dependency.IsCausedByNewClass()) {
		f := t.invalidations[len(t.invalidations)-1]
		if slices.ContainsFunc(t.versions, func(v *version) bool { return v.compiledAt >= f.last && v.skipped == "" }) {
			t.addFinding(settled, "1 invalidation at %d ms (%s); recompiled%s; none since", f.last.Milliseconds(), f.summarize(), t.describeReplacement(f, " with "))
			return
		}
	}
	var causes []string
	for _, f := range slices.Concat(t.invalidations, t.traps) {
		causes = appendUnique(causes, f.summarize())
	}
	t.addFinding(noVerdict, "%s, %s%s", trace.FormatCount(len(t.invalidations), "invalidation"), trace.FormatCount(t.deopts, "deoptimized frame"), parenthesize(causes, "; "))
}

// classifySite adds a finding if failures, the traps of one site in all versions, show a wrong profile.
func (t *methodFailures) classifySite(failures []*failure, hasRealTimes bool) {
	first, last := failures[0], failures[len(failures)-1]
	var actualClasses []string
	for _, f := range failures {
		actualClasses = appendUnique(actualClasses, f.actualClasses...)
	}
	classList, compilations := parenthesize(actualClasses, ", then "), 0
	for _, v := range t.versions {
		if slices.ContainsFunc(v.traps, func(f *failure) bool { return slices.Contains(failures, f) }) {
			compilations++
		}
	}
	switch {
	case last.count > last.trap.Limit && !last.trap.MakesNotEntrant:
		rate := ""
		if elapsed := (last.last - last.first).Seconds(); hasRealTimes && elapsed > 0 {
			rate = fmt.Sprintf(", %.0f a second", float64(last.count)/elapsed)
		}
		t.addFinding(wrongProfile, "%s failed %d times%s%s, past its limit of %d; the code stays", last.summarize(), last.count, classList, rate, last.trap.Limit)
	case compilations > 1:
		t.addFinding(wrongProfile, "%s failed in %d compilations%s%s", first.summarize(), compilations, classList, t.describeReplacement(last, "; now "))
	}
}

// describeReplacement returns prefix and the kind of code that the newest version has at the call where f happened, or "".
func (t *methodFailures) describeReplacement(f *failure, prefix string) string {
	for _, v := range slices.Backward(t.versions) {
		if c := v.plan().findCallOf(f); c != nil && v.compiledAt >= f.last {
			return prefix + c.summarize()
		}
	}
	return ""
}

// formatSites lists sites: first those of the method itself, by line number, and then the others.
func (t *methodFailures) formatSites(sites [][]*failure) string {
	var lines, others []string
	for _, site := range sites {
		switch f := site[0]; {
		case f.trap != nil && f.trap.Site.Method.Address == t.Address && f.trap.Site.Line > 0:
			lines = append(lines, fmt.Sprint(f.trap.Site.Line))
		case f.trap != nil:
			others = append(others, f.site)
		default:
			others = append(others, f.summarize())
		}
	}
	if len(lines) == 1 {
		others = slices.Insert(others, 0, "line "+lines[0])
	} else if len(lines) > 1 {
		others = slices.Insert(others, 0, "lines "+strings.Join(lines, ", "))
	}
	return strings.Join(others, "; ")
}

func (f *failure) summarize() string {
	if f.dependency != nil {
		return f.dependency.Describe()
	}
	return f.trap.Reason + " at " + f.site
}

// parenthesize returns " (a; b)", or "" if words is empty.
func parenthesize(words []string, separator string) string {
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, separator) + ")"
}
