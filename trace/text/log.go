package text

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"

	"gvm/trace"
)

// A Logger renders events as -Xlog does.
type Logger struct {
	output
	decorators trace.Decorators
}

// NewLogger returns a Logger that starts each line with the given decorators.
func NewLogger(w io.Writer, decorators trace.Decorators) *Logger {
	return &Logger{output{w: w}, decorators}
}

// Render implements [trace.Renderer].
func (l *Logger) Render(uptime time.Duration, event trace.Event) {
	r := record{uptime: uptime}
	var level, tags string
	switch e := event.(type) {
	case trace.ClassLoad:
		level, tags = "info", "class,load"
		r.printf("%s source: %s\n", e.Class, e.Source)
	case trace.ClassStep:
		level, tags = "info", "class,init"
		if e.Step == trace.Loaded {
			tags = "class,load,cause"
		}
		r.printf("%s '%s' by thread \"%s\": %s\n", [...]string{"Loaded", "Linked", "Initializing"}[e.Step], e.Class.Name, e.Trigger.Thread, e.Trigger)
	case trace.GC:
		level, tags = "info", "gc"
		r.writeCollection(e)
	case trace.DependencyFailure:
		level, tags = "debug", "dependencies"
		r.writeDependencyFailure(e)
	case trace.Deoptimization:
		level, tags = "debug", "deoptimization"
		if e.Trap != nil {
			r.writeTrapSummary(e)
		}
	}
	prefix := l.formatPrefix(uptime, level, tags)
	var decorated []byte
	for line := range bytes.Lines(r.Bytes()) {
		decorated = append(append(decorated, prefix...), line...)
	}
	l.write(decorated)
}

func (r *record) writeCollection(e trace.GC) {
	generation := "Young"
	if e.Full {
		generation = "Full"
	}
	r.printf("GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms\n",
		e.ID, generation, e.Cause, e.Before>>20, e.After>>20, e.Capacity>>20, e.Pause.Seconds()*1000)
}

func (l *Logger) formatPrefix(uptime time.Duration, level, tags string) string {
	prefix, now := "", time.Now()
	for d := trace.DecoratorTime; d <= trace.DecoratorTags; d <<= 1 {
		if l.decorators&d != 0 {
			prefix += "[" + formatDecorator(d, now, uptime, level, tags) + "]"
		}
	}
	return prefix + textIf(prefix != "", " ")
}

func formatDecorator(d trace.Decorators, now time.Time, uptime time.Duration, level, tags string) string {
	const iso8601 = "2006-01-02T15:04:05.000-0700"
	switch d {
	case trace.DecoratorTime:
		return now.Format(iso8601)
	case trace.DecoratorUTCTime:
		return now.UTC().Format(iso8601)
	case trace.DecoratorUptime:
		return fmt.Sprintf("%.3fs", uptime.Seconds())
	case trace.DecoratorTimeMillis:
		return fmt.Sprint(now.UnixMilli(), "ms")
	case trace.DecoratorUptimeMillis:
		return fmt.Sprint(uptime.Milliseconds(), "ms")
	case trace.DecoratorTimeNanos:
		return fmt.Sprint(now.UnixNano(), "ns")
	case trace.DecoratorUptimeNanos:
		return fmt.Sprint(uptime.Nanoseconds(), "ns")
	case trace.DecoratorHostname:
		name, _ := os.Hostname() // an empty field is better than a lost line
		return name
	case trace.DecoratorPID:
		return fmt.Sprint(os.Getpid())
	case trace.DecoratorLevel:
		return level
	default:
		return tags
	}
}
