package stack

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
)

// Lock is an entry of the lock stack.
type Lock struct {
	Object    heap.Ref
	Recursive uint32
}

// Locks returns the monitors that the thread holds, oldest first.
func (s *Stack) Locks() []Lock {
	n := int(s.Word(layout.ThreadLockTop)-s.locks) / layout.LockSize
	return (*[1 << 28]Lock)((s.locks + layout.LockSize).Pointer())[:n:n]
}

// GrowLocks adds n entries to the lock stack, or removes -n. It fails if the stack is full.
func (s *Stack) GrowLocks(n int) bool {
	top := s.Word(layout.ThreadLockTop).Plus(n * layout.LockSize)
	if n > 0 && top > s.Word(layout.ThreadLockEnd) {
		return false
	}
	s.SetWord(layout.ThreadLockTop, top)
	return true
}

// WithLockReserve runs lock with space beyond the end of the lock stack. Deoptimization
// takes the locks that compiled code has elided, and must not fail when that stack is full.
func (s *Stack) WithLockReserve(lock func()) {
	end := s.Word(layout.ThreadLockEnd)
	s.SetWord(layout.ThreadLockEnd, s.lockReserve.End-layout.LockSize)
	lock()
	s.SetWord(layout.ThreadLockEnd, end)
}
