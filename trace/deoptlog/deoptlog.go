// Package deoptlog is gvm's deopt log: a record for each physical frame that is
// deoptimized, and one for each nmethod that is invalidated.
//
// Invariant: the text and the JSON lines are two encodings of the same [Record].
package deoptlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"gvm/trace"
)

// Log is a [trace.Renderer].
type Log struct {
	write func(Record) error
	err   error

	recordCounts         map[Kind]int
	pendingInvalidations map[int]Record     // by compile id: the record to write when a trap has made the code not entrant
	latestCounted        map[string]*Record // the latest failure of each guard that is only counted
	countedKeys          []string           // the keys of latestCounted, in order of insertion
}

// NewText returns a log in the text format.
func NewText(w io.Writer) *Log {
	return newLog(func(r Record) error {
		_, err := io.WriteString(w, r.String())
		return err
	})
}

// NewJSON returns a log of one JSON object per line.
func NewJSON(w io.Writer) *Log {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return newLog(func(r Record) error { return encoder.Encode(r) })
}

func newLog(write func(Record) error) *Log {
	return &Log{write: write, recordCounts: map[Kind]int{}, pendingInvalidations: map[int]Record{}, latestCounted: map[string]*Record{}}
}

// Subscriptions returns the log's subscriptions for the events that involve scope.
func (l *Log) Subscriptions(scope trace.Scope) []trace.Subscription {
	return []trace.Subscription{
		{Kinds: trace.KindDeoptimization | trace.KindValues | trace.KindDependencyFailure, Scope: scope, Renderer: l},
		{Kinds: trace.KindNotEntrant, Renderer: l},
	}
}

// Render implements [trace.Renderer].
func (l *Log) Render(uptime time.Duration, event trace.Event) {
	switch e := event.(type) {
	case trace.Deoptimization:
		l.addDeoptimization(uptime, e)
	case trace.DependencyFailure:
		r := newRecord(Invalidation, uptime, e.Trigger.Thread, e.NMethod)
		r.setDependencyCause(e)
		r.Contradictions = e.Contradictions
		l.add(r)
	case trace.NotEntrant:
		if r, ok := l.pendingInvalidations[e.NMethod.ID]; ok && e.Reason == trace.Trapped {
			r.Millis = uptime.Milliseconds()
			l.add(r)
		}
		delete(l.pendingInvalidations, e.NMethod.ID)
	}
}

func newRecord(kind Kind, uptime time.Duration, thread string, n trace.NMethod) Record {
	return Record{
		Schema: Schema, Kind: kind, Millis: uptime.Milliseconds(), Thread: thread,
		Method: n.Method.String(), Compiler: n.Compiler(), CompileID: n.ID, OSR: n.OSR,
	}
}

func (l *Log) add(r Record) {
	l.recordCounts[r.Kind]++
	r.Number = l.recordCounts[r.Kind]
	if l.err == nil {
		l.err = l.write(r)
	}
}

func (r *Record) setDependencyCause(e trace.DependencyFailure) {
	d, subject, verb := e.Failed, e.Failed.Context.String(), "loaded"
	if d.Method != nil {
		subject = d.Method.String()
	} else if d.Field != "" {
		subject += "." + d.Field
	}
	r.Dependency, r.Cause = &FailedDependency{d.Type, d.Context.String(), e.Witness.String()}, fmt.Sprintf("%s %s broken by %s, ", d.Type, subject, e.Witness)
	if !e.IsCausedByNewClass() {
		r.Cause, verb = fmt.Sprintf("%s %s broken: ", d.Type, subject), "changed"
	}
	r.Cause += fmt.Sprintf("%s by thread %q", verb, e.Trigger.Thread)
	if e.Trigger.At != nil {
		r.Cause += fmt.Sprint(" at ", e.Trigger.At)
	}
}

func (l *Log) addDeoptimization(uptime time.Duration, e trace.Deoptimization) {
	r := newRecord(Deopt, uptime, e.ThreadName, e.NMethod)
	switch {
	case e.Trap != nil:
		r.Cause, r.Trap = e.Trap.Describe(), convertTrap(e.Trap)
		if e.Trap.MakesNotEntrant {
			invalidation := newRecord(Invalidation, uptime, e.ThreadName, e.NMethod)
			invalidation.Cause = fmt.Sprintf("%s at %s", e.Trap.Reason, e.Trap.Site)
			l.pendingInvalidations[e.NMethod.ID] = invalidation
		}
		if e.Trap.Repeats > trace.MaxRepeats && e.Contradictions == nil {
			l.addCountedFailure(r)
			return
		}
	case e.Evicted != nil:
		r.setDependencyCause(*e.Evicted)
	case e.IsUnloaded:
		r.Cause = "the code names a class or an object that has been collected"
	default:
		r.Cause = "the VM asked for the frame, though its code is still valid"
	}
	for _, f := range e.Frames {
		r.Frames = append(r.Frames, Frame{f.Position.String(), f.Inlined, f.Reexecutes, f.Locals, f.Stack, f.Monitors})
	}
	r.Contradictions = e.Contradictions
	l.add(r)
}

func convertTrap(t *trace.Trap) *Trap {
	d := &Trap{
		Reason: t.Reason, Site: t.Site.String(), Instruction: t.Site.Instruction(), Action: t.Action,
		Failures: t.Failures, Limit: t.Limit, Repeats: t.Repeats, NotEntrant: t.MakesNotEntrant,
	}
	if g := t.Guard; g != nil {
		d.Guard, d.PC, d.Operands, d.Expected = g.ID, g.Offset, g.Operands, g.Expected
		for _, p := range g.Profile {
			d.Profile = append(d.Profile, Receiver{p.Class.String(), p.Count, p.Total})
		}
	}
	return d
}

func (l *Log) addCountedFailure(r Record) {
	key := cmp.Or(r.Trap.Guard, r.Trap.Site)
	if l.latestCounted[key] == nil {
		l.countedKeys = append(l.countedKeys, key)
	}
	r.Kind, l.latestCounted[key] = Count, &r
}

// Flush implements [trace.Renderer]. It says how often the guards that were only counted have failed.
func (l *Log) Flush() error {
	for _, key := range l.countedKeys {
		l.add(*l.latestCounted[key])
	}
	l.countedKeys = nil
	return l.err
}
