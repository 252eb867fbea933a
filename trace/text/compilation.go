package text

import (
	"fmt"

	"gvm/classfile"
	"gvm/trace"
)

// inliningColumn is where the decisions about a method's own calls start.
const inliningColumn = 30

// formatCompileLine returns the PrintCompilation line of n, without its end.
func (r *record) formatCompileLine(n trace.NMethod) string {
	m := n.Method
	return fmt.Sprintf("%7d %4d %1s%1s%1s%1s%1s %d       %s%s %s",
		r.uptime.Milliseconds(), n.ID,
		textIf(n.OSR, "%"),
		textIf(m.Access.Has(classfile.AccSynchronized), "s"),
		textIf(m.HasHandlers, "!"),
		textIf(n.Blocking, "b"),
		textIf(m.Access.Has(classfile.AccNative), "n"),
		n.Level, m, textIf(n.OSR, fmt.Sprint(" @ ", n.EntryBCI)), formatMethodSize(m))
}

func formatMethodSize(m trace.Method) string {
	if m.Access.Has(classfile.AccNative) {
		return "(native)"
	}
	return fmt.Sprintf("(%d bytes)", m.Size)
}

func (r *record) writeCompilation(e trace.Compilation, inlining bool) {
	r.printf("%s%s\n", r.formatCompileLine(e.NMethod), textIf(e.Skipped != "", "   COMPILE SKIPPED: "+e.Skipped))
	if !inlining {
		return
	}
	for _, d := range e.Inlining {
		indent := inliningColumn + 2*d.Depth
		r.printf("%*s@ %d   %s (%d bytes)   %s%s\n", indent, "", d.BCI, d.Callee, d.Callee.Size,
			textIf(!d.Inlined, "failed to inline: "), d.Reason)
		for _, p := range d.Profile {
			r.printf("%*s \\-> TypeProfile (%d/%d counts) = %s\n", indent, "", p.Count, p.Total, p.Class.Name)
		}
	}
}

// writeCompiledMethod writes the header that identifies n and gives its address ranges.
func (r *record) writeCompiledMethod(n trace.NMethod) {
	r.printf("Compiled method (%s) %s\n", n.Compiler(), r.formatCompileLine(n))
	extent := func(name string, size int) {
		r.printf(" %-14s [%s,%s] = %d\n", name, formatAddress(n.Address), formatAddress(n.Address+uintptr(size)), size)
	}
	extent("total in heap", n.Size)
	extent("main code", n.CodeSize)
}

func (r *record) writeCompilerTime(name string, c trace.CompilerTime) {
	speed := float64(c.Standard.Bytes+c.OSR.Bytes) / max(c.Standard.Time+c.OSR.Time, 1).Seconds()
	work := func(w trace.CompilerWork) string {
		return fmt.Sprintf("%6.3f s, %d bytes, %d methods", w.Time.Seconds(), w.Bytes, w.Methods)
	}
	r.printf("  %s {speed: %6.3f bytes/s; standard: %s; osr: %s; nmethods_code_size: %d bytes}\n", name, speed, work(c.Standard), work(c.OSR), c.CodeSize)
}
