// Package trace delivers the VM's events to the diagnostic outputs.
//
// The VM emits typed events of plain data, and every diagnostic output is a
// [Renderer] of that one stream. The emitter calls IsEnabled first, so that nothing is
// built while tracing is off:
//
//	if stream.IsEnabled(trace.KindClassLoad) {
//		stream.Emit(trace.ClassLoad{Class: class, Source: source})
//	}
//
// Each file here has the events of one subject. The renderers are the packages below:
// text (HotSpot's formats), deoptlog, history (explain and the summary), xmllog and html.
//
// Invariant: all renderers see events in the same order, one at a time.
package trace

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// Kind is a set of event kinds.
type Kind uint32

// The kinds of event. Most are named after their types.
const (
	KindClassLoad Kind = 1 << iota
	KindHierarchyAddition
	KindGC
	KindCompilation
	KindInlining // a [Compilation] with its inlining decisions
	KindNotEntrant
	KindDependencyFailure
	KindCodeInstalled
	KindDeoptimization
	KindBytecodes
	KindStart
	KindWarning
	KindLoadTrigger // a [ClassStep] that is a load
	KindClassInit   // a [ClassStep] that is a link or an initialization
	KindIR
	KindInlineCache
	KindMethodData
	KindCodeCache
	KindCompilerTimes

	// These select no events. They enable fields of other events that are expensive to build.
	KindValues
	KindSpeculations
	KindProfiles
)

// An Event is a value of one of this package's event types.
type Event interface {
	kind() Kind
	involves(Scope) bool
}

// A Scope selects the classes and methods that an output is about.
type Scope interface {
	HasClass(Class) bool
	HasMethod(Method) bool
}

// ApplicationScope selects everything that is not part of the JDK.
type ApplicationScope struct{}

// HasClass implements [Scope].
func (ApplicationScope) HasClass(c Class) bool { return c.Application }

// HasMethod implements [Scope].
func (ApplicationScope) HasMethod(m Method) bool { return m.Class.Application }

// A Renderer turns events into output. Its methods are never called concurrently.
type Renderer interface {
	// Render writes one whole record. It must not keep a listing's bytes.
	Render(uptime time.Duration, e Event)
	// Flush writes out any buffered output, and reports the first failed write.
	Flush() error
}

// A Subscription says which events a renderer receives.
type Subscription struct {
	Kinds    Kind
	Scope    Scope // nil selects everything
	Renderer Renderer
}

// A Stream fans events out to renderers. It is safe for concurrent use.
// A nil *Stream is valid, and has no kind enabled.
type Stream struct {
	enabledKinds  Kind
	subscriptions []Subscription
	start         time.Time
	mu            sync.Mutex // orders records

	numbered bool
	count    int // of the events that have been rendered
}

// NewStream returns a stream whose uptime starts now, or nil without subscriptions.
func NewStream(subscriptions ...Subscription) *Stream {
	if len(subscriptions) == 0 {
		return nil
	}
	s := &Stream{subscriptions: subscriptions, start: time.Now()}
	for _, sub := range subscriptions {
		s.enabledKinds |= sub.Kinds
	}
	return s
}

// NumberEvents gives the nth rendered event an uptime of n milliseconds, for reproducible output. It must be
// called before the first Emit.
func (s *Stream) NumberEvents() {
	if s != nil {
		s.numbered = true
	}
}

// IsEnabled reports whether any renderer takes events of one of these kinds.
func (s *Stream) IsEnabled(kinds Kind) bool { return s != nil && s.enabledKinds&kinds != 0 }

// IsEnabledForMethod is like IsEnabled for events about m alone. It lets a compiler skip
// collecting inlining decisions or listing notes that nobody will print.
func (s *Stream) IsEnabledForMethod(kinds Kind, m Method) bool {
	return s.IsEnabled(kinds) && s.IsEnabledForEvent(kinds, NotEntrant{NMethod: NMethod{Method: m}})
}

// IsEnabledForEvent is like IsEnabled for the renderers that have e in their scope.
func (s *Stream) IsEnabledForEvent(kinds Kind, e Event) bool {
	return s.IsEnabled(kinds) && slices.ContainsFunc(s.subscriptions, func(sub Subscription) bool { return sub.accepts(kinds, e) })
}

func (sub Subscription) accepts(kinds Kind, e Event) bool {
	return sub.Kinds&kinds != 0 && (sub.Scope == nil || e.involves(sub.Scope))
}

// Emit renders e before it returns.
func (s *Stream) Emit(e Event) {
	if !s.IsEnabled(e.kind()) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	uptime, count := time.Since(s.start), s.count+1
	if s.numbered {
		uptime = time.Duration(count) * time.Millisecond
	}
	for _, sub := range s.subscriptions {
		if sub.accepts(e.kind(), e) {
			s.count = count
			sub.Renderer.Render(uptime, e)
		}
	}
}

// Flush flushes every renderer once, in order, and reports the writes that failed.
func (s *Stream) Flush() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	for i, sub := range s.subscriptions {
		if !slices.ContainsFunc(s.subscriptions[:i], func(earlier Subscription) bool { return earlier.Renderer == sub.Renderer }) {
			err = errors.Join(err, sub.Renderer.Flush())
		}
	}
	return err
}
