// Package text renders trace events in HotSpot's text formats, so that what
// people know about reading them, and tools that parse them, carry over.
//
// Invariant: a record reaches its writer in one Write, before Render returns.
// On an unbuffered file it therefore lands in order among the Java program's
// own writes, and no exit path can lose it.
package text

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"gvm/trace"
)

// A Printer renders events as the -XX:+Print and -XX:+Trace flags do.
type Printer struct {
	output
	inlining bool
}

// NewPrinter returns a Printer that leaves out inlining decisions.
func NewPrinter(w io.Writer) *Printer { return &Printer{w: w} }

// NewInliningPrinter returns a Printer that lists each compilation's inlining decisions.
func NewInliningPrinter(w io.Writer) *Printer {
	return &Printer{w: w, inlining: true}
}

// Render implements [trace.Renderer].
func (p *Printer) Render(uptime time.Duration, event trace.Event) {
	r := record{uptime: uptime}
	switch e := event.(type) {
	case trace.Compilation:
		r.writeCompilation(e, p.inlining)
	case trace.NotEntrant:
		r.printf("%s   made not entrant: %s\n", r.formatCompileLine(e.NMethod), e.Reason)
	case trace.DependencyFailure:
		r.writeDependencyFailure(e)
	case trace.CodeInstalled:
		r.writeListing(e)
	case trace.Deoptimization:
		r.writeDeoptimization(e)
	case trace.IR:
		r.printf("IR of %s (%s) after %s\n%s\n", e.NMethod.Method, e.NMethod, e.Pass, e.Graph)
	case trace.InlineCache:
		r.writeInlineCache(e)
	case trace.MethodData:
		r.writeMethodData(e)
	case trace.CodeCache:
		r.writePerfMap(e)
	case trace.CompilerTimes:
		r.printf("\nIndividual compiler times (for compiled methods only)\n\n")
		r.writeCompilerTime("C1", e.C1)
		r.writeCompilerTime("C2", e.C2)
	case trace.Warning:
		r.printf("Warning: %s\n", e.Text)
	}
	p.write(r.Bytes())
}

// output is a writer that remembers its first error.
type output struct {
	w   io.Writer
	err error
}

func (o *output) write(record []byte) {
	if o.err == nil && len(record) > 0 {
		_, o.err = o.w.Write(record)
	}
}

// Flush implements [trace.Renderer]. Nothing is buffered.
func (o *output) Flush() error { return o.err }

// A record is the text of one event.
type record struct {
	bytes.Buffer
	uptime time.Duration
}

func (r *record) printf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

// formatFullName returns java.lang.String.length()I.
func formatFullName(m trace.Method) string { return m.Class.String() + "." + m.Name + m.Descriptor }

func formatAddress(a uintptr) string { return fmt.Sprintf("0x%016x", a) }

// textIf returns s if the condition holds, and "" otherwise.
func textIf(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}
