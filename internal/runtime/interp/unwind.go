package interp

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/runtime/rt"
)

// step goes on in the frame after a return, a throw or a deoptimization.
func (f *frame) step(s Step) Step {
	switch s.Action {
	case Return:
		_, _, resultSlots := f.Position()
		if resultSlots > 0 {
			f.slots[f.sp] = s.Value
		}
		f.sp += resultSlots
		f.bci += classfile.BCI(bytecode.Length(f.body.Bytes, f.bci))
	case Resume:
		if f.body.Code == nil {
			return f.callNative() // its intrinsic has faulted
		}
	case Throw:
		if !f.dispatchException() {
			if f.method.HasUnbalancedMonitors() && f.releaseOwnLocks() {
				f.t.Raise(model.IllegalMonitorStateException)
			}
			if err := f.unlock(); err != nil {
				f.t.Raise(err)
			}
			f.t.PopActivation(f.body)
			return s
		}
		if next, ok := f.tryCompiled(false); ok {
			return next
		}
	}
	return f.interpret()
}

// dispatchException moves to the handler of the pending exception (JVMS 2.10), if there is one.
func (f *frame) dispatchException() bool {
	if f.body.Code == nil {
		return false
	}
	t := f.t
	if f.profile != nil {
		f.profile.RecordTrap(f.bci, profile.Threw)
	}
	defer t.Release(t.Scope())
	exception := t.Catch(rt.ErrPending)
	for _, h := range f.body.Handlers {
		if !h.Covers(f.bci) {
			continue
		}
		if h.CatchType != 0 {
			c, err := t.Linker.ResolveClass(f.method.Version, h.CatchType)
			if err != nil {
				exception = t.Catch(err)
				continue
			}
			if !t.ClassOf(exception).IsSubtypeOf(c) {
				continue
			}
		}
		f.bci, f.sp = h.Target, f.body.MaxLocals+1
		f.slots[f.sp-1] = exception.Value()
		return true
	}
	t.Pending().Set(exception.Ref())
	return false
}

// tryCompiled continues the frame in compiled code, if there is any.
func (f *frame) tryCompiled(compile bool) (Step, bool) {
	if f.engine.JIT == nil {
		return Step{}, false
	}
	f.savePosition()
	return f.engine.JIT.Continue(f.t, compile)
}

// takeBackEdge is called for each backward branch, with the frame at its target.
func (f *frame) takeBackEdge() (Step, bool) {
	if f.t.PollRequested() || f.t.IsStopping() {
		f.savePosition()
		f.t.Yield()
		if f.t.IsStopping() {
			return Step{Action: Resume}, true
		}
	}
	if f.method.Backedges <= f.engine.LoopThreshold {
		f.method.Backedges++
		return Step{}, false
	}
	return f.tryCompiled(true)
}
