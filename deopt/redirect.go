package deopt

import (
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// Threads returns all Java threads. Its methods walk their stacks, so the world must be stopped.
type Threads func() []*rt.Thread

// redirectFrames patches the return address of each compiled frame that isSelected accepts, so
// that control goes to the deoptimize stub instead of returning into the frame's code:
//
//	before:  | pc in call | frame of call | pc in main | frame of main |
//	after:   | deoptimize | frame of call | pc in main | frame of main |
//
// The stack keeps the original pc, by which the frame's safepoint is still found. The code
// itself is not modified. redirectFrames returns all nmethods that have a frame, selected or not.
func (threads Threads) redirectFrames(isSelected func(stack.Frame) bool) (isActive map[*nmethod.Nmethod]bool) {
	isActive = map[*nmethod.Nmethod]bool{}
	for _, t := range threads() {
		for f := range t.Frames {
			if f.Code == nil {
				continue
			}
			isActive[f.Code] = true
			if isSelected(f) {
				t.Redirect(f)
			}
		}
	}
	return isActive
}

// redirectMarkedFrames is redirectFrames for the nmethods that are marked for deoptimization.
func (threads Threads) redirectMarkedFrames() (isActive map[*nmethod.Nmethod]bool) {
	return threads.redirectFrames(func(f stack.Frame) bool { return f.Code.IsMarked() })
}

// FindActiveCode returns the nmethods that have a frame on some stack.
func (threads Threads) FindActiveCode() map[*nmethod.Nmethod]bool {
	return threads.redirectFrames(func(stack.Frame) bool { return false })
}

// DeoptimizeScopedAccesses is called with the world stopped, when a shared arena is closed. c2 may
// have hoisted the test that the arena is open out of a loop, but never across a Java call.
func (v *Invalidator) DeoptimizeScopedAccesses() {
	v.Threads.redirectFrames(func(f stack.Frame) bool {
		return f.IsOptimized() && f.Code.HasScopedAccess && f.Safepoint.Service != nmethod.JavaCall
	})
}
