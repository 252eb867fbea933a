package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gvm/classfile"
	"gvm/trace"
)

// FormatThreadDump returns what HotSpot prints on SIGQUIT, and if asked the locals of each frame.
func FormatThreadDump(d trace.ThreadDump, locals bool) []byte {
	var r record
	if !d.Time.IsZero() {
		r.printf("%s\n", d.Time.Format(time.DateTime))
	}
	r.printf("Full thread dump %s:\n\n", d.VM)
	for _, t := range d.Threads {
		r.printf("\"%s\" #%d %sprio=%d os_prio=0 tid=%s nid=%#x %s  [%s]\n   java.lang.Thread.State: %s\n",
			t.Name, t.ID, textIf(t.Daemon, "daemon "), t.Priority, formatAddress(t.Address), t.NativeID, t.Status, formatAddress(t.SP), t.State)
		r.writeStackTrace(t, locals)
		r.printf("\n")
	}
	for _, cycle := range d.Deadlocks {
		r.writeDeadlock(d.Threads, cycle)
	}
	if len(d.Deadlocks) > 0 {
		r.printf("Found %s.\n\n", trace.FormatCount(len(d.Deadlocks), "deadlock"))
	}
	return r.Bytes()
}

func (r *record) writeStackTrace(t trace.Thread, locals bool) {
	for i, f := range t.Frames {
		r.printf("\tat %s.%s(%s%s)\n", f.Method.Class, f.Method.Name, textIf(f.Module != "", f.Module+"/"), formatSource(f.Position))
		if i == 0 && t.WaitKind != "" {
			r.printf("\t- %s %s\n", t.WaitKind, formatLock(t.WaitObject))
		}
		for _, m := range f.Monitors {
			switch {
			case m.Object != 0:
				r.printf("\t- eliminated <owner is scalar replaced> (a %s)\n", m.Type)
			case i > 0 || m.Bits != t.WaitObject.Bits || !strings.HasPrefix(t.State, "BLOCKED"): // a blocked top frame does not hold that monitor yet
				r.printf("\t- locked %s\n", formatLock(m))
			}
		}
		if locals && !f.Method.Access.Has(classfile.AccNative) {
			r.printf("\t    %s%s, bci %d\n", textIf(f.Inlined, "inlined in "), f.Code, f.BCI)
			unused := func(v trace.Variable) bool { return v.IsDead() && v.Name == "" }
			r.WriteString(FormatVariables("\t    ", slices.DeleteFunc(slices.Clone(f.Locals), unused), nil, nil))
		}
	}
}

func formatSource(p trace.Position) string {
	switch file := p.Method.Class.SourceFile; {
	case p.Method.Access.Has(classfile.AccNative):
		return "Native Method"
	case file != "" && p.Line > 0:
		return fmt.Sprint(file, ":", p.Line)
	default:
		return cmp.Or(file, "Unknown Source")
	}
}

func formatLock(v trace.Value) string {
	return fmt.Sprintf("<%s> (a %s%s)", v.Bits, v.Type, textIf(v.Type == "java.lang.Class", " "+v.Text))
}

func (r *record) writeDeadlock(threads []trace.Thread, cycle []int) {
	r.printf("\nFound one Java-level deadlock:\n=============================\n")
	for n, i := range cycle {
		t, what := threads[i], "to lock monitor %[1]s (object %[1]s, a %s)"
		if !strings.HasPrefix(t.State, "BLOCKED") {
			what = "for ownable synchronizer %s, (a %s)"
		}
		r.printf("\"%s\":\n  waiting %s,\n  which is held by \"%s\"\n\n", t.Name, fmt.Sprintf(what, t.WaitObject.Bits, t.WaitObject.Type), threads[cycle[(n+1)%len(cycle)]].Name)
	}
	r.printf("Java stack information for the threads listed above:\n===================================================\n")
	for _, i := range cycle {
		r.printf("\"%s\":\n", threads[i].Name)
		r.writeStackTrace(threads[i], false)
	}
	r.printf("\n")
}
