package deoptlog

import (
	"cmp"
	"fmt"
	"strings"

	"gvm/trace"
	"gvm/trace/text"
)

// String returns the record's lines.
func (r Record) String() string {
	code := fmt.Sprintf("%s (%s #%d)", r.Method, r.Compiler, r.CompileID)
	if r.OSR {
		code = strings.TrimSuffix(code, ")") + ", OSR)"
	}
	if t := r.Trap; r.Kind == Count {
		return fmt.Sprintf("guard %s %s at %s failed %d times in %s; the first %d are above\n", cmp.Or(t.Guard, "unknown"), t.Reason, t.Site, t.Repeats, code, trace.MaxRepeats)
	}
	var b strings.Builder
	field := func(name, value string) { fmt.Fprintf(&b, "  %-8s %s\n", name+":", value) }
	fmt.Fprintf(&b, "%s %d at %d ms, thread %q: %s\n", r.Kind, r.Number, r.Millis, r.Thread, code)
	switch t := r.Trap; {
	case r.Kind == Invalidation:
		field("cause", r.Cause)
	case t == nil:
		field("guard", "unknown (evicted: no guard was taken)")
		field("cause", r.Cause+"; frames follow")
	default:
		t.writeFields(r.Cause, field)
	}
	for _, c := range r.Contradictions {
		fmt.Fprintf(&b, "  !!! %s\n", c)
	}
	for i, f := range r.Frames {
		resumeMode := "resumes after the call"
		if f.Reexecutes {
			resumeMode = "re-executes"
		}
		if f.Inlined {
			resumeMode = "inlined, " + resumeMode
		}
		fmt.Fprintf(&b, "  frame %d: %s, %s\n%s", i, f.Position, resumeMode, text.FormatVariables("    ", f.Locals, f.Stack, f.Monitors))
	}
	return b.String()
}

func (t *Trap) writeFields(cause string, field func(name, value string)) {
	if where := fmt.Sprintf("%s at %s %s", t.Reason, t.Site, t.Instruction); t.Guard == "" {
		field("guard", "unknown (no guard was taken): "+where)
	} else {
		field("guard", fmt.Sprintf("%s %s, pc +%#x", t.Guard, where, t.PC))
		field("operand", t.formatComparison())
	}
	failure, outcome := fmt.Sprint("failure ", t.Failures), "the code stays"
	if t.Action == "maybe_recompile" && t.Failures <= t.Limit {
		failure += fmt.Sprintf(" of %d allowed", t.Limit)
	}
	if t.NotEntrant {
		outcome = "made not entrant"
	}
	field("cause", fmt.Sprintf("%s; %s; action %s: %s", cause, failure, t.Action, outcome))
	if t.Repeats == trace.MaxRepeats {
		field("note", "later failures of this guard are only counted")
	}
}

func (t *Trap) formatComparison() string {
	if t.Operands == nil {
		return "none (" + t.Expected + ")"
	}
	s := formatOperand(t.Operands[0]) + "; expected " + strings.TrimSpace(t.Expected+" "+formatOperand(t.Operands[1]))
	var shares []string
	for _, p := range t.Profile {
		shares = append(shares, fmt.Sprint(p.Class, " ", p.Count))
	}
	if shares != nil {
		s += fmt.Sprintf(" (profile: %s of %d)", strings.Join(shares, ", "), t.Profile[0].Total)
	}
	return s
}

func formatOperand(v trace.Value) string {
	s := v.Bits + " " + text.FormatValue(v)
	if v.Location == "constant" {
		return s
	}
	return strings.NewReplacer("register ", "", "stack slot ", "").Replace(v.Location) + " = " + s
}
