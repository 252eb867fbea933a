package history

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gvm/trace"
)

// Explainer is a [trace.Renderer] that prints the history of selected methods when it is flushed.
type Explainer struct {
	history
	w        io.Writer
	selected trace.Scope
}

// NewExplainer returns an Explainer of the methods in a scope.
func NewExplainer(w io.Writer, selected trace.Scope) *Explainer {
	return &Explainer{w: w, selected: selected}
}

// Subscriptions returns the Explainer's subscriptions. It takes the inlining decisions of all methods, since a
// selected method may be inlined into any other.
func (x *Explainer) Subscriptions() []trace.Subscription {
	const endings = trace.KindNotEntrant | trace.KindDependencyFailure | trace.KindDeoptimization
	return []trace.Subscription{
		{Kinds: trace.KindInlining, Renderer: x},
		{Kinds: endings | trace.KindSpeculations, Scope: x.selected, Renderer: x},
	}
}

// Render implements [trace.Renderer].
func (x *Explainer) Render(uptime time.Duration, event trace.Event) {
	e, compiled := event.(trace.Compilation)
	if !compiled || x.selected.HasMethod(e.NMethod.Method) {
		x.add(uptime, event)
	}
	for _, d := range e.Inlining {
		if d.Inlined && e.Skipped == "" && e.NMethod.Level == trace.LevelC2 && d.Callee.Address != e.NMethod.Method.Address && x.selected.HasMethod(d.Callee) {
			if m := x.findOrAddMethod(d.Callee); !slices.Contains(m.inliners, e.NMethod) {
				m.inliners = append(m.inliners, e.NMethod)
			}
		}
	}
}

// Flush implements [trace.Renderer].
func (x *Explainer) Flush() error {
	var s explanation
	for _, m := range x.methods {
		s.writeMethod(m)
	}
	x.methods = nil
	_, err := io.WriteString(x.w, s.String())
	return err
}

type explanation struct{ strings.Builder }

// writeSection writes lines under heading, up to a limit.
func (s *explanation) writeSection(heading string, lines ...string) {
	const maxLineCount = 12
	if len(lines) > maxLineCount {
		lines = append(lines[:maxLineCount:maxLineCount], fmt.Sprintf("and %d more", len(lines)-maxLineCount))
	}
	for _, line := range lines {
		fmt.Fprintf(s, "    %-10s %s\n", heading, line)
		heading = ""
	}
}

func (s *explanation) writeMethod(m *method) {
	fmt.Fprintf(s, "History of %s%s, %s of bytecode\n", m.Method, m.Descriptor, trace.FormatCount(m.Size, "byte"))
	for i, v := range m.versions {
		what := "the method"
		if v.OSR {
			what = fmt.Sprint("the running loop at bci ", v.EntryBCI)
		}
		fmt.Fprintf(s, "  %s at %d ms: ", v.NMethod, v.compiledAt.Milliseconds())
		switch {
		case v.skipped != "":
			fmt.Fprintf(s, "skipped %s: %s\n", what, v.skipped)
			continue
		case v.isOptimized():
			fmt.Fprintf(s, "optimized %s, in %s of code\n", what, trace.FormatCount(v.CodeSize, "byte"))
		default:
			fmt.Fprintf(s, "compiled %s quickly, with counters for c2 to read\n", what)
		}
		if before := findPredecessor(m.versions[:i], v); before != nil {
			s.writeSection("unlike", fmt.Sprintf("#%d, it", before.ID))
			s.writeSection("", describeDifferences(before.plan(), v.plan())...)
		} else {
			s.writePlan(v.plan())
		}
		s.writeOutcome(v, m.versions[i+1:])
	}
	var inliners []string
	for _, n := range m.inliners {
		inliners = append(inliners, fmt.Sprintf("%s (%s)", n.Method, n))
	}
	if inliners != nil {
		s.WriteString("  c2 also compiled it as part of its callers, which have histories of their own\n")
		s.writeSection("inside", inliners...)
	}
	s.WriteString("\n")
}

// findPredecessor returns the optimized version that v replaces: the last one that was made not entrant before v
// was compiled, preferably with the same entry bci.
func findPredecessor(earlier []*version, v *version) (found *version) {
	for _, old := range earlier {
		if v.isOptimized() && old.isOptimized() && old.notEntrantReason != "" && old.notEntrantAt <= v.compiledAt &&
			(found == nil || old.EntryBCI == v.EntryBCI || found.EntryBCI != v.EntryBCI) {
			found = old
		}
	}
	return found
}

func (s *explanation) writePlan(p plan) {
	s.writeSection("assumes", p.assumptions...)
	var calls []string
	for _, c := range p.calls {
		if c.isShown {
			calls = append(calls, fmt.Sprint(c.site, " ", c))
		}
	}
	s.writeSection("at", calls...)
	s.writeSection("speculates", p.speculations...)
	s.writeSection("removes", p.removedAllocations...)
}

func describeDifferences(old, now plan) (lines []string) {
	compare := func(before, after []string, gone, added string) {
		for _, words := range before {
			if !slices.Contains(after, words) {
				lines = append(lines, gone+words)
			}
		}
		for _, words := range after {
			if !slices.Contains(before, words) {
				lines = append(lines, added+words)
			}
		}
	}
	compare(old.assumptions, now.assumptions, "no longer assumes that ", "assumes that ")
	for _, c := range now.calls {
		if c.isShown && !slices.ContainsFunc(old.calls, func(was *call) bool { return was.site == c.site && was.String() == c.String() }) {
			lines = append(lines, fmt.Sprintf("at %s %s", c.site, c))
		}
	}
	compare(old.speculations, now.speculations, "no longer speculates that ", "speculates that ")
	compare(old.removedAllocations, now.removedAllocations, "allocates ", "removes ")
	if lines == nil {
		return []string{"differs only in the checks that it makes"}
	}
	return lines
}

func (s *explanation) writeOutcome(v *version, later []*version) {
	for _, f := range v.traps {
		if f != v.invalidatedBy {
			s.writeSection("survived", f.String())
		}
	}
	when := fmt.Sprintf("at %d ms: ", v.notEntrantAt.Milliseconds())
	switch successor := slices.IndexFunc(later, (*version).isOptimized); {
	case v.notEntrantReason == "":
		s.writeSection("in use", "to the end")
	case v.invalidatedBy != nil:
		s.writeSection("ended", when+v.invalidatedBy.String())
	case v.notEntrantReason == trace.Superseded && successor >= 0:
		s.writeSection("ended", when+"the method was hot, and c2's code took over")
	default:
		s.writeSection("ended", when+string(v.notEntrantReason))
	}
	if v.failedDependency != nil && v.failedDependency != v.invalidatedBy {
		s.writeSection("broken", fmt.Sprintf("at %d ms, while it still had frames: %s", v.failedDependency.first.Milliseconds(), v.failedDependency))
	}
	if v.evictions > 0 {
		s.writeSection("evicted", trace.FormatCount(v.evictions, "running frame")+", to go on in the interpreter")
	}
}

// String describes the failure.
func (f *failure) String() string {
	if d := f.dependency; d != nil && d.IsCausedByNewClass() {
		return fmt.Sprintf("%s; it was first needed by %s", d.Describe(), d.Trigger)
	} else if d != nil {
		return d.Describe()
	}
	s := fmt.Sprintf("%s (%s at %s", f.trap.Describe(), f.trap.Reason, f.trap.Site)
	if f.actualClasses != nil {
		s += " met " + joinWords(f.actualClasses, "and")
	}
	if f.count > 1 {
		s += fmt.Sprintf(", %d times", f.count)
	}
	return s + ")"
}
