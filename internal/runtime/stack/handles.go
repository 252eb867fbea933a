package stack

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Current is the thread's java.lang.Thread.
func (s *Stack) Current() heap.Handle { return heap.Handle(s.Base + layout.ThreadCurrent) }

// Pending is the exception being thrown.
func (s *Stack) Pending() heap.Handle { return heap.Handle(s.Base + layout.ThreadPending) }

// handlesPerSegment is the capacity of one segment of local handles.
const handlesPerSegment = handlesSize / layout.RefSize

// localHandles is a stack of handles. The first segment is part of the thread's mapping.
// Further segments are mapped on demand, so a handle never moves and there is no limit.
type localHandles struct {
	count    int
	first    mem.Addr
	overflow []mem.Region
}

// getAddress returns the address of the handle at index.
func (l *localHandles) getAddress(index int) mem.Addr {
	if index < handlesPerSegment {
		return l.first.Plus(index * layout.RefSize)
	}
	return l.overflow[index/handlesPerSegment-1].Start.Plus(index % handlesPerSegment * layout.RefSize)
}

func (l *localHandles) addSegment() {
	segment, err := mem.Map(handlesSize)
	if err != nil {
		panic("stack: cannot map a segment of local handles: " + err.Error())
	}
	l.overflow = append(l.overflow, segment)
}

// unmapOverflow frees all segments but the first, which must hold every handle in use.
func (l *localHandles) unmapOverflow() {
	for _, segment := range l.overflow {
		segment.Unmap()
	}
	l.overflow = nil
}

// visitAll calls visit with the address of every handle in use.
func (l *localHandles) visitAll(visit func(mem.Addr)) {
	for index := range l.count {
		visit(l.getAddress(index))
	}
}

// Handle returns a local handle of r. It lasts until the native method returns,
// or until an enclosing Scope is released.
func (s *Stack) Handle(r heap.Ref) heap.Handle {
	if r == 0 {
		return heap.Null
	}
	l := &s.handles
	if l.count == (1+len(l.overflow))*handlesPerSegment {
		l.addSegment()
	}
	h := heap.Handle(l.getAddress(l.count))
	l.count++
	h.Set(r)
	return h
}

// Scope is the number of local handles that exist.
type Scope int

// Scope returns the current scope, for `defer t.Release(t.Scope())`.
func (s *Stack) Scope() Scope { return Scope(s.handles.count) }

// Release ends the local handles made since the scope began.
func (s *Stack) Release(scope Scope) {
	s.handles.count = int(scope)
	if s.handles.overflow != nil && scope < handlesPerSegment/2 {
		s.handles.unmapOverflow()
	}
}
