package history

import (
	"fmt"
	"slices"
	"strings"

	"gvm/trace"
)

// A plan holds the decisions of one compilation, as phrases.
type plan struct {
	assumptions, speculations, removedAllocations []string
	calls                                         []*call
}

// A call describes how one call site was compiled.
type call struct {
	site             string
	isShown          bool     // it is in the compiled method or the application, not deep in the library
	callees          []string // that are bound, whether inlined or not
	inlined          []string
	classes          []string // that are tested for
	virtual          bool
	notInlinedReason string
}

func buildPlan(e trace.Compilation) (p plan) {
	for _, d := range e.Dependencies {
		if d.Type != trace.EvolMethod && (d.Field == "" || d.Context.Application) { // nearly all code has those
			p.assumptions = appendUnique(p.assumptions, d.String())
		}
	}
	if e.NMethod.Level != trace.LevelC2 {
		return p
	}
	for _, s := range e.Speculations {
		if at := s.Scopes[0]; len(s.Scopes) == 1 || at.Method.Class.Application {
			p.speculations = appendUnique(p.speculations, describeSpeculation(s.Reason, at)...)
		}
	}
	for _, a := range e.Eliminated {
		p.removedAllocations = appendUnique(p.removedAllocations, fmt.Sprintf("the %s made at %s", a.Class, a.Scopes[0]))
	}
	callers, bySite := []trace.Method{e.NMethod.Method}, map[string]*call{}
	for _, d := range e.Inlining {
		caller := callers[min(d.Depth, len(callers)-1)]
		callers = append(callers[:min(d.Depth+1, len(callers))], d.Callee)
		site := formatSite(caller, d.BCI)
		if bySite[site] == nil {
			bySite[site] = &call{site: site, isShown: d.Depth == 0 || caller.Class.Application}
			p.calls = append(p.calls, bySite[site])
		}
		bySite[site].add(d)
	}
	return p
}

// describeSpeculation describes the speculation of a trap with reason at a position. It returns nil for the checks that the
// language requires anyway, and for those that the description of a call covers.
func describeSpeculation(reason string, at trace.Position) []string {
	switch reason {
	case "unstable_if":
		return []string{fmt.Sprintf("the branch at %s goes only where it has gone before", at)}
	case "unloaded", "uninitialized":
		return []string{fmt.Sprintf("%s is not reached", at)}
	case "loop_trip_count":
		return []string{fmt.Sprintf("the loop at %s is short enough to run without a safepoint poll", at)}
	case "predicate", "loop_limit_check":
		return []string{fmt.Sprintf("checks made once, before the loop at %s, pass", at)}
	}
	return nil
}

func (c *call) add(d trace.InlineDecision) {
	for _, p := range d.Profile {
		c.classes = appendUnique(c.classes, p.Class.String())
	}
	c.callees = appendUnique(c.callees, d.Callee.String())
	switch {
	case d.Inlined:
		c.inlined = appendUnique(c.inlined, d.Callee.String())
	case d.Reason == "virtual call":
		c.virtual = true
	default:
		c.notInlinedReason = d.Reason
	}
}

// String says what the code does at the site.
func (c *call) String() string {
	action := "inlines " + joinWords(c.inlined, "and")
	if c.inlined == nil {
		action = fmt.Sprintf("calls %s (%s)", joinWords(c.callees, "or"), c.notInlinedReason)
	}
	switch {
	case c.classes == nil && c.virtual:
		return "makes a virtual call of " + c.callees[0]
	case c.classes == nil:
		return action
	case c.virtual:
		return fmt.Sprintf("tests for %s and %s; any other class gets a virtual call", joinWords(c.classes, "or"), action)
	}
	return fmt.Sprintf("tests for %s and %s; any other class traps", joinWords(c.classes, "or"), action)
}

// summarize returns a short name for the kind of code at the site.
func (c *call) summarize() string {
	switch {
	case c.virtual:
		return "a virtual call"
	case len(c.classes) == 1:
		return "a class guard"
	case c.classes != nil:
		return "tests for " + joinWords(c.classes, "and")
	}
	return "a direct call"
}

// findCallOf returns the call of p at which f has happened, or nil.
func (p plan) findCallOf(f *failure) *call {
	for _, c := range p.calls {
		if d := f.dependency; c.site == f.site || d != nil && d.Failed.Method != nil && slices.Contains(c.callees, d.Failed.Method.String()) {
			return c
		}
	}
	return nil
}

// joinWords returns "a, b and c".
func joinWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
