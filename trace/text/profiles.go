package text

import (
	"fmt"
	"strings"

	"gvm/classfile"
	"gvm/trace"
)

func (r *record) writeInlineCache(e trace.InlineCache) {
	var names []string
	for _, c := range e.Classes {
		names = append(names, c.String())
	}
	r.printf("%7d   IC %s %s: %s -> %s [%s]\n", r.uptime.Milliseconds(), e.Site, e.Site.Instruction(), e.From, e.To, strings.Join(names, ", "))
}

// profileColumn is where the counts of a site start.
const profileColumn = 32

func (r *record) writeMethodData(e trace.MethodData) {
	r.printf("%s\n%s%s%s\n", strings.Repeat("-", 72), textIf(e.Method.Access.Has(classfile.AccStatic), "static "), e.Method, e.Method.Descriptor)
	counter := func(name string, n int) { r.printf("  %-29s %11d\n", name+":", n) }
	counter("interpreter_invocation_count", e.Interpreted)
	counter("invocation_counter", e.Invocations)
	counter("backedge_counter", e.Backedges)
	counter("decompile_count", e.Decompiles)
	r.printf("\n")
	for _, in := range e.Instructions {
		r.printf("%s\n", strings.TrimRight(fmt.Sprintf("%4d %s %s", in.BCI, in.Mnemonic, in.Operands), " "))
		site, ok := e.Sites[in.BCI]
		if !ok {
			continue
		}
		heading := fmt.Sprintf("  bci: %-4d %s", in.BCI, site.Type)
		for _, line := range formatSiteLines(site) {
			r.printf("%-*s%s\n", profileColumn, heading, line)
			heading = ""
		}
	}
}

func formatSiteLines(s trace.SiteData) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch s.Type {
	case trace.CounterData:
		add("count(%d)", s.Count)
	case trace.BranchData:
		add("taken(%d)", s.Count)
		add("not taken(%d)", s.NotTaken)
	case trace.MultiBranchData:
		add("default_count(%d)", s.Count)
		for _, n := range s.Cases {
			add("count(%d)", n)
		}
	case trace.VirtualCallData, trace.ReceiverTypeData:
		add("%scount(%d) entries(%d)", textIf(s.NullSeen, "null_seen "), s.Count, len(s.Receivers))
		for _, p := range s.Receivers {
			add("'%s'(%d %.2f)", p.Class.Name, p.Count, float64(p.Count)/float64(p.Total))
		}
	}
	for _, t := range s.Traps {
		add("trap(%s %d)", t.Reason, t.Count)
	}
	return lines
}
