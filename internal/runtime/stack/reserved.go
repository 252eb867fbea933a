package stack

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// The reserved zone (JEP 270) lets a critical section of the library, such as taking a
// ReentrantLock, finish where the stack would overflow. The StackOverflowError is delayed
// until the outermost method with @ReservedStackAccess has returned.
//
// Generated code knows nothing of this. The zone is opened by lowering the thread's limit, and
// the return is noticed by redirecting a frame, which makes that return leave for Go:
//
//   - If the annotated method has a frame of its own, its caller is redirected.
//   - If c2 has inlined it, the frame that contains it is redirected. When control comes back
//     there, deoptimization gives it a frame of its own, and the first case applies.

const (
	reservedZoneSize = 64 * mem.KB
	// reservedSearchDepth is how many frames are searched for an annotated method. A critical
	// section is shallow, and the bound keeps the cost of an overflow independent of the stack size.
	reservedSearchDepth = 1024
)

// reservedZone is the state of an open zone. It is zero while the zone is closed.
type reservedZone struct {
	normalLimit mem.Addr
	// Exactly one of these is set.
	activationEnd mem.Addr // the End of the annotated method's frame
	inliningSP    mem.Addr // the SP of the redirected frame that has inlined that method
}

// OpenReservedZone handles a full stack. It makes space for more frames if the zone is closed
// and an annotated method is running, and returns that method, or else nil.
func (s *Stack) OpenReservedZone() *model.Method {
	if s.IsReservedZoneOpen() {
		return nil
	}
	m := s.watchAnnotatedActivation()
	if m != nil {
		s.reserved.normalLimit = s.limit
		s.setLimit(s.SP() - reservedZoneSize) // deoptimization may have left SP well below the limit
	}
	return m
}

// IsReservedZoneOpen reports whether a StackOverflowError has been delayed.
func (s *Stack) IsReservedZoneOpen() bool { return s.reserved.normalLimit != 0 }

// CloseReservedZone closes the open zone if the annotated method has ended, and reports
// whether it has. It must be called each time that control passes between frames in Go.
func (s *Stack) CloseReservedZone() bool {
	var isRunning bool
	if sp := s.reserved.inliningSP; sp == 0 {
		isRunning = s.SP() < s.reserved.activationEnd
	} else {
		isRunning = s.originalPCs[sp] != 0 || s.watchAnnotatedActivation() != nil
	}
	if !isRunning {
		s.setLimit(s.reserved.normalLimit)
		s.reserved = reservedZone{}
	}
	return !isRunning
}

// watchAnnotatedActivation finds the outermost annotated method, and makes its return pass
// through Go. It returns nil if there is none.
func (s *Stack) watchAnnotatedActivation() (annotated *model.Method) {
	var frame Frame
	depth := 0
	for f := range s.Frames {
		f.Positions(func(p Position) bool {
			if p.Method.Has(model.ReservedStackAccess) {
				annotated, frame = p.Method, f
			}
			return true
		})
		depth++
		if depth == reservedSearchDepth {
			break
		}
	}
	switch {
	case annotated == nil:
	case annotated != frame.Method:
		s.reserved.activationEnd, s.reserved.inliningSP = 0, frame.SP
		s.Redirect(frame)
	default:
		s.reserved.activationEnd, s.reserved.inliningSP = frame.End(), 0
		if pc := mem.Addr(frame.End().U64()); pc != s.Entry && pc != s.Interpreted {
			s.Redirect(s.FrameAt(frame.End()))
		}
	}
	return annotated
}

// setLimit is for the running thread. A poll that has been requested stays so.
func (s *Stack) setLimit(limit mem.Addr) {
	(s.Base + layout.ThreadLimit).Atomic64().CompareAndSwap(uint64(s.limit), uint64(limit))
	s.limit = limit
}
