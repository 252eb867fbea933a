package runtimecalls

import (
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// Throw passes the pending exception to the newest frame, which is compiled.
func (x *Executor) Throw(t *rt.Thread) interp.Step {
	next, stub := x.unwindFrame(t, t.FrameAt(t.SP()))
	if stub != 0 {
		return x.runCode(t, stub)
	}
	return next
}

// unwindFrame passes the pending exception to f. It pops f, enters its compiled handler, or deoptimizes
// it. The first two are added to the exception cache, so that generated code repeats them without Go.
// The results are those of handleRuntimeCall.
func (x *Executor) unwindFrame(t *rt.Thread, f stack.Frame) (next interp.Step, stub mem.Addr) {
	point := f.Safepoint
	switch {
	case !f.IsOptimized() && len(f.Method.Body().Handlers) == 0 && !f.Method.IsSynchronized():
		x.Profiles.Of(f.Method).RecordTrap(point.BCI, profile.Threw)
		fallthrough
	case f.IsOptimized() && point.Unwinds:
		x.Target.CacheException(f.PC, mem.Addr(f.Code.FrameSize))
		t.Pop(f)
	case f.IsOptimized() && !f.IsRedirected() && point.Handler != 0:
		exception := t.Pending().Value()
		t.ClearPending()
		t.SetSP(f.SP)
		handler := f.Code.Code.Start + mem.Addr(point.Handler)
		x.Target.CacheException(f.PC, handler)
		return interp.Step{}, x.prepareResume(t, handler, exception)
	default:
		if err := x.Deoptimizer.HandleException(t, f); err != nil {
			t.Raise(err)
		}
	}
	return interp.Step{Action: interp.Throw}, 0
}

// throwInCaller throws lockErr in the caller of a synchronized method that could not take its lock. That
// method is the innermost of f. It has not begun, so it has no lock to release and none of its handlers apply.
func (x *Executor) throwInCaller(t *rt.Thread, f stack.Frame, lockErr error) interp.Step {
	t.Raise(lockErr)
	if _, err := x.Deoptimizer.Deoptimize(t, f); err != nil {
		return interp.Throwing(t, err)
	}
	_, callee := t.Activation()
	t.PopActivation(callee.Body())
	return interp.Step{Action: interp.Throw}
}
