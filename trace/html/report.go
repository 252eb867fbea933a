// Package html renders the trace as one page, for -XX:JitReport.
//
// While the program runs, events are only encoded as numbers. At exit the machine
// code is disassembled, the sources are looked up, and the data is written as JSON into a page that
// holds its own scripts and styles. The scripts build only what is on the screen.
//
// Invariant: text from the program enters the page only inside that JSON, and the DOM only as a text node.
package html

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gvm/classfile"
	"gvm/trace"
)

// maxDeopts is how many deoptimizations of one nmethod become events. The rest are counted.
const maxDeopts = 10

// A Report collects events, and writes the page when it is flushed.
type Report struct {
	out        io.Writer
	sourcePath []string
	budget     listingBudget

	data          data
	classes       map[string]classID
	methods       map[uintptr]methodID
	versions      map[int]versionID
	scopes        map[scope]scopeID
	stringIndices map[string]int
	written       bool
}

// Subscribe returns the subscriptions of a new report on the methods that filter selects,
// or on the application's if it is nil. The report looks for source files in the directories
// and archives of sourcePath.
func Subscribe(out io.Writer, title string, sourcePath []string, filter trace.Scope) []trace.Subscription {
	r := &Report{
		out: out, sourcePath: sourcePath, data: data{Title: title},
		budget:  listingBudget{Scope: filter, limits: selectLimits(filter), priorities: map[uintptr]listingPriority{}},
		classes: map[string]classID{}, methods: map[uintptr]methodID{}, versions: map[int]versionID{},
		scopes: map[scope]scopeID{}, stringIndices: map[string]int{},
	}
	if filter == nil {
		r.budget.Scope = trace.ApplicationScope{}
	}
	const history = trace.KindCompilation | trace.KindNotEntrant | trace.KindDependencyFailure | trace.KindDeoptimization
	return []trace.Subscription{
		{Kinds: trace.KindClassLoad | trace.KindHierarchyAddition, Renderer: r}, // any class may be a supertype, or the context of a dependency
		{Kinds: history, Scope: r.budget.Scope, Renderer: r},
		{Kinds: trace.KindInlining | trace.KindBytecodes, Scope: bytecodeScope{&r.budget}, Renderer: bytecodeRenderer{r}},
		{Kinds: trace.KindCodeInstalled, Scope: &r.budget, Renderer: r},
	}
}

// Render implements [trace.Renderer].
func (r *Report) Render(uptime time.Duration, e trace.Event) {
	if r.written {
		return
	}
	record := event{Time: float64(uptime.Microseconds()) / 1000, Class: none, Version: none}
	switch e := e.(type) {
	case trace.ClassLoad:
		record.Kind, record.Class, record.Reason = "load", r.addClass(e), e.Trigger.String()
	case trace.HierarchyAddition:
		if id, ok := r.classes[e.Class.Name]; ok && r.data.Classes[id].ForVerifier {
			record.Kind, record.Class, record.Reason = "join", id, e.Trigger.String()
		}
	case trace.Bytecodes:
		r.addBytecodes(e)
	case trace.Compilation:
		record.Kind, record.Version = "compile", r.addCompilation(e)
	case trace.CodeInstalled:
		r.addListing(e)
	case trace.NotEntrant:
		record.Kind, record.Version, record.Reason = "retire", r.internVersion(e.NMethod), string(e.Reason)
	case trace.DependencyFailure:
		record.Kind, record.Version, record.Class = "break", r.internVersion(e.NMethod), r.internClass(e.Witness)
		record.Failed = new(r.internString(e.Failed.String()))
		r.budget.raisePriority(e.NMethod.Method, priorityDeoptimized)
	case trace.Deoptimization:
		r.addDeoptimization(e, &record)
	}
	if record.Kind != "" {
		r.data.Events = append(r.data.Events, record)
	}
}

func (r *Report) addClass(e trace.ClassLoad) classID {
	added := r.internClass(e.Class)
	c := r.data.Classes[added]
	c.ForVerifier = e.Trigger.Verifying != nil
	if e.Super != nil {
		c.Super = r.internClass(*e.Super)
	}
	c.Interfaces = nil // another loader may have defined the name before
	for _, i := range e.Interfaces {
		c.Interfaces = append(c.Interfaces, r.internClass(i))
	}
	r.data.Classes[added] = c
	return added
}

func (r *Report) addBytecodes(e trace.Bytecodes) {
	bytecodes := make([]int, 0, 4*len(e.Instructions))
	for _, in := range e.Instructions {
		bytecodes = append(bytecodes, in.BCI, in.Line, r.internString(in.Mnemonic), r.internString(in.Operands))
	}
	m := r.internMethod(&e.Method)
	r.data.Methods[m].Bytecodes = bytecodes
}

func (r *Report) addCompilation(e trace.Compilation) versionID {
	id := r.internVersion(e.NMethod)
	v := &r.data.Versions[id]
	v.Skipped = e.Skipped
	for _, d := range e.Dependencies {
		v.Assumptions = append(v.Assumptions, assumption{r.internClass(d.Context), r.internString(string(d.Type)), r.internString(d.String())})
	}
	for _, d := range e.Inlining {
		var profile []string
		for _, p := range d.Profile {
			profile = append(profile, fmt.Sprintf("%s %d/%d", p.Class, p.Count, p.Total))
		}
		inlined := 0
		if d.Inlined {
			inlined = 1
		}
		v.Inlining = append(v.Inlining, d.Depth, d.BCI, int(r.internMethod(&d.Callee)), inlined, r.internString(d.Reason), r.internString(strings.Join(profile, ", ")))
	}
	r.budget.raisePriority(e.NMethod.Method, priorityCompiled)
	return id
}

func (r *Report) addDeoptimization(e trace.Deoptimization, record *event) {
	record.Version = r.internVersion(e.NMethod)
	v := &r.data.Versions[record.Version]
	r.budget.raisePriority(e.NMethod.Method, priorityDeoptimized)
	v.Deopts++
	if v.Deopts > maxDeopts {
		return
	}
	record.Kind = "evict"
	if e.Trap != nil {
		record.Kind, record.Reason, record.Site = "trap", e.Trap.Reason, new(r.internScope(&e.Trap.Site, none))
		if e.Trap.IsLoopExit {
			record.Reason = "the end of its loop"
		} else if e.Trap.ActualClass != nil {
			record.Class = r.internClass(*e.Trap.ActualClass)
		}
	}
	at := scopeID(none)
	for _, f := range slices.Backward(e.Frames) {
		at = r.internScope(&f.Position, at)
	}
	record.Scope = &at
	for _, o := range e.Objects {
		record.Objects = append(record.Objects, r.internClass(o.Class))
	}
}

// intern returns the index of key in list. For a new key, it first appends the result of describe.
func intern[K comparable, I ~int, V any](index map[K]I, list *[]V, key K, describe func() V) I {
	id, ok := index[key]
	if !ok {
		described := describe()
		id = I(len(*list))
		index[key], *list = id, append(*list, described)
	}
	return id
}

func (r *Report) internString(text string) int {
	return intern(r.stringIndices, &r.data.Strings, text, func() string { return text })
}

func (r *Report) internClass(c trace.Class) classID {
	return intern(r.classes, &r.data.Classes, c.Name, func() class {
		described := class{Name: c.String(), Application: c.Application, Super: none, File: c.SourceFile}
		if c.Access.Has(classfile.AccInterface) {
			described.Kind = "interface"
		} else if c.Access.Has(classfile.AccAbstract) {
			described.Kind = "abstract"
		}
		return described
	})
}

func (r *Report) internMethod(m *trace.Method) methodID {
	return intern(r.methods, &r.data.Methods, m.Address, func() method {
		return method{Class: r.internClass(m.Class), Name: m.Name, Descriptor: m.Descriptor, Size: m.Size}
	})
}

func (r *Report) internVersion(n trace.NMethod) versionID {
	return intern(r.versions, &r.data.Versions, n.ID, func() version {
		v := version{ID: n.ID, Method: r.internMethod(&n.Method), Compiler: n.Compiler(), Size: n.CodeSize}
		if n.OSR {
			v.OSR = new(n.EntryBCI)
		}
		return v
	})
}

func (r *Report) internScope(p *trace.Position, caller scopeID) scopeID {
	s := scope{int(r.internMethod(&p.Method)), p.BCI, int(caller)}
	return intern(r.scopes, &r.data.Scopes, s, func() scope { return s })
}
