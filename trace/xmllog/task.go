package xmllog

import (
	"fmt"
	"slices"
	"strings"

	"gvm/classfile"
	"gvm/trace"
)

// A task is one compilation being written. Types and methods get their ids on first use.
type task struct {
	*xmlBuffer
	trace.Compilation
	ids   map[string]int
	traps map[string][]trace.Speculation // by inlining path
}

// A callSite is a decision, with those made inside the callee.
type callSite struct {
	trace.InlineDecision
	inner []callSite
}

func (out *xmlBuffer) writeTask(e trace.Compilation, now attrs) {
	t := task{xmlBuffer: out, Compilation: e, ids: map[string]int{}, traps: map[string][]trace.Speculation{}}
	for _, s := range e.Speculations {
		path := ""
		for _, p := range slices.Backward(s.Scopes) {
			path = extendPath(path, p.Method, p.BCI)
		}
		t.traps[path] = append(t.traps[path], s)
	}
	n := e.NMethod
	t.writeStartTag("task", compilationAttributes(n), methodAttributes(n), now)
	calls, _ := buildCallTree(e.Inlining, 0)
	t.writeParse(n.Method, t.methodID(n.Method, e.Profiles[n.Method.Address].Invocations), "", calls)
	for _, d := range e.Dependencies {
		t.writeDependency(d)
	}
	for _, a := range e.Eliminated {
		t.writeElimination(a)
	}
	if e.Skipped != "" {
		t.writeEmptyElement("failure", attrs{"reason", e.Skipped})
		t.writeEmptyElement("task_done", attrs{"success", 0}, now)
	} else {
		t.writeEmptyElement("task_done", attrs{"success", 1, "nmsize", n.CodeSize}, now)
	}
	t.writeEndTag("task")
}

// extendPath returns the inlining path of the instruction at bci in m, which is inlined at path.
func extendPath(path string, m trace.Method, bci int) string {
	return fmt.Sprint(path, m.Address, "@", bci, " ")
}

// buildCallTree builds the call tree of the leading decisions whose depth is at least depth, and returns the remaining
// ones.
func buildCallTree(decisions []trace.InlineDecision, depth int) (calls []callSite, rest []trace.InlineDecision) {
	for len(decisions) > 0 && decisions[0].Depth >= depth {
		c := callSite{InlineDecision: decisions[0]}
		c.inner, decisions = buildCallTree(decisions[1:], c.Depth+1)
		calls = append(calls, c)
	}
	return calls, decisions
}

// writeParse writes the <parse> element of m, with a <bc> element for each instruction that has a branch profile, a
// trap or a call.
func (t *task) writeParse(m trace.Method, id int, path string, calls []callSite) {
	t.writeStartTag("parse", attrs{"method", id})
	data, callsAt := t.Profiles[m.Address], map[int][]callSite{}
	for _, c := range calls {
		callsAt[c.BCI] = append(callsAt[c.BCI], c)
	}
	for _, in := range data.Instructions {
		here, site := extendPath(path, m, in.BCI), data.Sites[in.BCI]
		branches := site.Type == trace.BranchData && site.Count+site.NotTaken > 0
		if !branches && callsAt[in.BCI] == nil && t.traps[here] == nil {
			continue
		}
		t.writeEmptyElement("bc", attrs{"code", in.Opcode, "bci", in.BCI})
		if branches {
			t.writeBranch(in, site)
		}
		for _, s := range t.traps[here] {
			t.writeEmptyElement("uncommon_trap", attrs{"bci", in.BCI, "reason", s.Reason, "action", s.Action})
		}
		for _, c := range callsAt[in.BCI] {
			t.writeCall(c, site, here)
		}
	}
	t.writeEndTag("parse")
}

func (t *task) writeBranch(in trace.Instruction, site trace.SiteData) {
	total := site.Count + site.NotTaken
	probability := fmt.Sprintf("%.6f", float64(site.Count)/float64(total))
	if site.Count == 0 {
		probability = "never"
	} else if site.NotTaken == 0 {
		probability = "always"
	}
	t.writeEmptyElement("branch", attrs{"target_bci", in.Operands, "taken", site.Count, "not_taken", site.NotTaken, "cnt", total, "prob", probability})
}

func (t *task) writeCall(c callSite, site trace.SiteData, path string) {
	id, count := t.methodID(c.Callee, c.Invocations), site.Count
	if site.Receivers != nil {
		count = site.Receivers[0].Total
	}
	a := attrs{"method", id, "count", count}
	for _, p := range c.Profile {
		a = append(a, "virtual", 1, "receiver", t.classID(p.Class), "receiver_count", p.Count)
	}
	t.writeEmptyElement("call", a)
	switch {
	case !c.Inlined:
		t.writeEmptyElement("inline_fail", attrs{"reason", c.Reason})
	case c.Reason == "intrinsic":
		t.writeEmptyElement("intrinsic", attrs{"id", "_" + c.Callee.Name})
	default:
		t.writeEmptyElement("inline_success", attrs{"reason", c.Reason})
		t.writeParse(c.Callee, id, path, c.inner)
	}
}

func (t *task) writeDependency(d trace.Dependency) {
	a := attrs{"type", d.Type, "ctxk", t.classID(d.Context)}
	if d.Method != nil {
		a = append(a, "x", t.methodID(*d.Method, 0))
	} else if d.Class != nil {
		a = append(a, "x", t.classID(*d.Class))
	}
	t.writeEmptyElement("dependency", a)
}

func (t *task) writeElimination(a trace.Allocation) {
	class, frames := t.classID(a.Class), []attrs{}
	for _, p := range a.Scopes {
		frames = append(frames, attrs{"bci", p.BCI, "method", t.methodID(p.Method, 0)})
	}
	t.writeStartTag("eliminate_allocation", attrs{"type", class})
	for _, f := range frames {
		t.writeEmptyElement("jvms", f)
	}
	t.writeEndTag("eliminate_allocation")
}

// defineElement writes an element on the first use of key, and returns its id.
func (t *task) defineElement(tag, key string, describe func() attrs) int {
	if t.ids[tag+key] == 0 {
		a := describe() // which may define others
		t.ids[tag+key] = len(t.ids) + 1
		t.writeEmptyElement(tag, attrs{"id", t.ids[tag+key]}, a)
	}
	return t.ids[tag+key]
}

func (t *task) classID(c trace.Class) int {
	return t.defineElement("klass", c.Name, func() attrs { return attrs{"name", c} })
}

func (t *task) typeID(descriptor string) int {
	switch descriptor[0] {
	case 'L':
		return t.classID(trace.Class{Name: descriptor[1 : len(descriptor)-1]})
	case '[':
		return t.classID(trace.Class{Name: descriptor})
	}
	return t.defineElement("type", descriptor, func() attrs { return attrs{"name", classfile.TypeName(descriptor)} })
}

func (t *task) methodID(m trace.Method, invocations int) int {
	return t.defineElement("method", fmt.Sprint(m.Address), func() attrs {
		parameters, result := classfile.SplitMethod(m.Descriptor)
		a := attrs{"holder", t.classID(m.Class), "name", m.Name, "return", t.typeID(result)}
		for i, p := range parameters {
			parameters[i] = fmt.Sprint(t.typeID(p))
		}
		if parameters != nil {
			a = append(a, "arguments", strings.Join(parameters, " "))
		}
		return append(a, "flags", m.Access, "bytes", m.Size, "iicount", invocations)
	})
}
