// Package deopt takes threads out of compiled code whose speculation has failed.
//
// A speculation fails in one of two ways:
//
//   - A dependency breaks, for example because Bar is loaded. The [Invalidator] stops the world,
//     makes the dependent nmethods not entrant (invalidate.go), and patches the return address
//     of each of their frames (redirect.go).
//   - A guard fails, and the code calls an uncommon trap. The [TrapPolicy] counts the trap, and
//     decides whether the nmethod is made not entrant (traps.go).
//
// In both cases the [Deoptimizer] then replaces the compiled frame by interpreter frames
// (frames.go), and allocates the objects that c2 had scalar-replaced (objects.go). A thread
// deoptimizes only its own newest frame; a redirected frame waits until control returns to it.
package deopt

import (
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// Deoptimizer transfers compiled frames to the interpreter.
//
// The frame f that its methods take is the newest Java frame of t. They may collect. If there is no
// memory for the scalar-replaced objects, f is popped, and the error is to be thrown in its caller.
type Deoptimizer struct {
	Code   *nmethod.Manager
	Traps  TrapPolicy
	Events *trace.Stream
	Heap   describe.Heap // decodes references for Events
	// OnRecompile is called, under the hierarchy lock, when a trap at site has made c2's code for root not entrant.
	OnRecompile func(root *model.Method, site stack.Position)
}

// Deoptimize transfers a frame in which no guard has failed, such as a redirected one.
// It returns how the interpreter resumes the innermost method.
func (d *Deoptimizer) Deoptimize(t *rt.Thread, f stack.Frame) (nmethod.Resume, error) {
	return f.GetResume(), d.deoptimize(t, f, nil)
}

// HandleTrap transfers a frame that has called an uncommon trap. The interpreter then
// executes the instruction whose guard has failed.
func (d *Deoptimizer) HandleTrap(t *rt.Thread, f stack.Frame) error {
	return d.deoptimize(t, f, d.Traps.recordUncommonTrap(f, t.PrepareFastThrow))
}

// HandleException transfers a frame whose code can neither catch nor propagate the pending exception.
func (d *Deoptimizer) HandleException(t *rt.Thread, f stack.Frame) error {
	return d.deoptimize(t, f, d.Traps.recordUnhandledException(f))
}

// deoptimize rebuilds f, and applies the action of failed, which is nil if no speculation of f has failed.
func (d *Deoptimizer) deoptimize(t *rt.Thread, f stack.Frame, failed *trap) error {
	defer t.Release(t.Scope())
	event := d.describeFrame(t, f, failed)
	objects, err := rebuildFrames(t, f)
	if event != nil && err == nil {
		d.traceDeoptimization(t, event, objects)
	}
	if failed != nil && failed.makesNotEntrant() && f.Code.IsEntrant() {
		d.Code.Lock(t.Mutator)
		defer d.Code.Unlock()
		d.Code.MakeNotEntrant(f.Code, trace.Trapped)
		if f.IsOptimized() {
			d.OnRecompile(f.Method, stack.Position{Method: f.Safepoint.State.Method, BCI: f.Safepoint.BCI})
		}
	}
	return err
}
