package deopt

import (
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// UnloadCode invalidates each nmethod that references a dead class or object. Compiled code
// keeps neither alive: its constants are weak handles, which a full collection may clear.
//
// The collector calls UnloadCode before it resumes the world, so the hierarchy lock cannot be
// taken. It is not needed: a thread that holds it is blocked, and never in the middle of an update.
func (v *Invalidator) UnloadCode() {
	hasMarked := false
	for _, n := range v.Code.Cache.All() {
		if !n.ReferencesUnloadedClass() && !n.HasDeadConstant() {
			continue
		}
		if n.Mark() {
			n.IsUnloaded, hasMarked = true, true
			v.unlink(n, trace.Unloaded)
		}
	}
	if hasMarked {
		v.Threads.redirectMarkedFrames()
	}
}

// DiscardAllCode makes every nmethod not entrant and redirects its frames, before the encoding
// of references changes. The caller holds the hierarchy lock, and has stopped the world.
func (v *Invalidator) DiscardAllCode() {
	for _, n := range v.Code.Cache.All() {
		v.Code.MakeNotEntrant(n, trace.ReferencesShifted)
	}
	v.Threads.redirectFrames(func(f stack.Frame) bool {
		// The intrinsic code of a native method that has called its Go implementation only returns.
		return f.Method.Body().Code != nil || f.Safepoint.Service != nmethod.JavaCall
	})
}
