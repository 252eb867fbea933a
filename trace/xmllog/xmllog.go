// Package xmllog writes HotSpot's -XX:+LogCompilation file, as JITWatch reads it.
//
// The <tty> section is written as things happen, and holds a copy of the other flags'
// text. The compiler's own section has to come after it, and so is buffered until exit.
//
// Invariant: one tag per line, with single-quoted attributes. JITWatch parses lines, not XML.
package xmllog

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"
	"unicode"

	"gvm/trace"
)

// Log is a [trace.Renderer].
type Log struct {
	w      io.Writer
	err    error
	closed bool

	logged trace.Scope // the methods that get a <task> element; nil for all
	tasks  xmlBuffer
	uptime time.Duration
}

// New returns a log that has the decisions of the compilations in scope, or with nil of all.
func New(w io.Writer, scope trace.Scope) *Log { return &Log{w: w, logged: scope} }

// Subscriptions returns the log's subscriptions for the events that involve scope.
func (l *Log) Subscriptions(scope trace.Scope) []trace.Subscription {
	const kinds = trace.KindStart | trace.KindInlining | trace.KindSpeculations | trace.KindProfiles |
		trace.KindNotEntrant | trace.KindDependencyFailure | trace.KindDeoptimization
	return []trace.Subscription{{Kinds: kinds, Scope: scope, Renderer: l}}
}

// Write copies the text of another renderer of the same stream into the log.
func (l *Log) Write(text []byte) (int, error) {
	l.write([]byte(escape(string(text), false)))
	return len(text), nil
}

func (l *Log) write(b []byte) {
	if l.err == nil && !l.closed {
		_, l.err = l.w.Write(b)
	}
}

// Render implements [trace.Renderer].
func (l *Log) Render(uptime time.Duration, event trace.Event) {
	var out xmlBuffer
	l.uptime = uptime
	now := timestampAttribute(uptime)
	switch e := event.(type) {
	case trace.Start:
		out.writeHeader(e)
	case trace.Compilation:
		n := e.NMethod
		out.writeEmptyElement("task_queued", compilationAttributes(n), methodAttributes(n), now)
		if e.Skipped == "" {
			out.writeEmptyElement("nmethod", compilationAttributes(n), attrs{"entry", formatAddress(n.Address), "size", n.Size, "address", formatAddress(n.Address), "insts_offset", 0},
				methodAttributes(n), attrs{"decompiles", e.Decompiles}, now)
		}
		if l.logged == nil || l.logged.HasMethod(n.Method) {
			l.tasks.writeTask(e, now)
		}
	case trace.NotEntrant:
		out.writeEmptyElement("make_not_entrant", attrs{"reason", e.Reason}, compilationAttributes(e.NMethod), now)
	case trace.DependencyFailure:
		out.writeEmptyElement("dependency_failed", attrs{"type", e.Failed.Type, "ctxk", e.Failed.Context, "witness", e.Witness}, compilationAttributes(e.NMethod), now)
	case trace.Deoptimization:
		out.writeDeoptimization(e, now)
	}
	l.write(out.Bytes())
}

// Flush implements [trace.Renderer]. It ends the document.
func (l *Log) Flush() error {
	var out xmlBuffer
	const thread = 1 // c1 runs on the program's own threads, so one section covers both compilers
	out.writeEmptyElement("tty_done", timestampAttribute(l.uptime))
	out.writeEndTag("tty")
	out.writeStartTag("compilation_log", attrs{"thread", thread})
	out.writeEmptyElement("start_compile_thread", attrs{"name", "C2 CompilerThread0", "thread", thread}, timestampAttribute(0))
	l.write(out.Bytes())
	l.tasks.writeEndTag("compilation_log")
	l.tasks.writeEmptyElement("hotspot_log_done", timestampAttribute(l.uptime))
	l.tasks.writeEndTag("hotspot_log")
	l.write(l.tasks.Bytes())
	l.closed = true
	return l.err
}

func (out *xmlBuffer) writeHeader(e trace.Start) {
	out.WriteString("<?xml version='1.0' encoding='UTF-8'?>\n")
	out.writeStartTag("hotspot_log", attrs{"version", "160 1", "process", e.PID, "time_ms", e.UnixMillis})
	out.writeStartTag("vm_version")
	out.writeTextElement("name", "gvm")
	out.writeTextElement("release", e.JavaVersion)
	out.writeTextElement("info", fmt.Sprintf("gvm (%s) for linux-%s JRE (%s)", e.Version, runtime.GOARCH, e.JavaVersion))
	out.writeEndTag("vm_version")
	out.writeStartTag("vm_arguments")
	out.writeTextElement("args", strings.Join(e.Flags, " "))
	out.writeTextElement("command", e.Command)
	out.writeEndTag("vm_arguments")
	out.writeStartTag("tty")
}

func (out *xmlBuffer) writeDeoptimization(e trace.Deoptimization, now attrs) {
	tag, reason := "deoptimized", attrs{"reason", "constraint", "pc", formatAddress(e.PC)}
	if e.Trap != nil {
		tag, reason = "uncommon_trap", attrs{"reason", e.Trap.Reason, "action", e.Trap.Action}
	}
	out.writeStartTag(tag, attrs{"thread", e.ThreadID}, reason, compilationAttributes(e.NMethod), now)
	for _, f := range e.Frames {
		out.writeEmptyElement("jvms", attrs{"bci", f.BCI, "method", formatSignature(f.Method), "bytes", f.Method.Size})
	}
	out.writeEndTag(tag)
}

func compilationAttributes(n trace.NMethod) attrs {
	a := attrs{"compile_id", n.ID}
	if n.OSR {
		a = append(a, "compile_kind", "osr")
	}
	return append(a, "compiler", n.Compiler(), "level", n.Level)
}

func methodAttributes(n trace.NMethod) attrs {
	a := attrs{"method", formatSignature(n.Method), "bytes", n.Method.Size}
	if n.OSR {
		a = append(a, "osr_bci", n.EntryBCI)
	}
	return a
}

func formatSignature(m trace.Method) string {
	return fmt.Sprint(m.Class, " ", m.Name, " ", m.Descriptor)
}
func formatAddress(a uintptr) string { return fmt.Sprintf("0x%016x", a) }
func timestampAttribute(t time.Duration) attrs {
	return attrs{"stamp", fmt.Sprintf("%.3f", t.Seconds())}
}

// attrs holds names, each followed by a value for fmt to print.
type attrs []any

// xmlBuffer is part of the document.
type xmlBuffer struct{ bytes.Buffer }

func (out *xmlBuffer) writeStartTag(tag string, groups ...attrs) { out.writeTag(tag, groups, ">\n") }
func (out *xmlBuffer) writeEmptyElement(tag string, groups ...attrs) {
	out.writeTag(tag, groups, "/>\n")
}
func (out *xmlBuffer) writeEndTag(tag string) { out.WriteString("</" + tag + ">\n") }

func (out *xmlBuffer) writeTextElement(tag, text string) {
	out.writeStartTag(tag)
	out.WriteString(escape(text, true) + "\n")
	out.writeEndTag(tag)
}

func (out *xmlBuffer) writeTag(tag string, groups []attrs, end string) {
	out.WriteString("<" + tag)
	for _, a := range groups {
		for i := 0; i < len(a); i += 2 {
			fmt.Fprintf(out, " %s='%s'", a[i], escape(fmt.Sprint(a[i+1]), true))
		}
	}
	out.WriteString(end)
}

// escape uses named entities, which JITWatch expects and encoding/xml does not write. A name in a class file
// may hold any character; one that XML cannot represent becomes U+FFFD.
func escape(s string, oneLine bool) string {
	var b strings.Builder
	for _, r := range s {
		switch i := strings.IndexRune(`<>&'"`, r); {
		case i >= 0:
			b.WriteString([...]string{"&lt;", "&gt;", "&amp;", "&apos;", "&quot;"}[i])
		case r < ' ' && (oneLine || r != '\n' && r != '\t') || r == 0xfffe || r == 0xffff:
			b.WriteRune(unicode.ReplacementChar)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
