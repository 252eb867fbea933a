package interp

import (
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/stack"
	"slices"
)

func (f *frame) lock() error {
	lock := f.method.Class.Mirror
	if !f.method.IsStatic() {
		lock = heap.Handle(f.Slot(0))
	}
	err := f.t.VM.Monitors.Enter(f.t, lock)
	if err == nil {
		f.Lock().Set(lock.Ref())
	}
	return err
}

// unlock releases the lock of a synchronized method before its frame is popped.
func (f *frame) unlock() error {
	if !f.method.IsSynchronized() || f.Lock().Ref() == 0 {
		return nil
	}
	lock := f.Lock().Ref()
	f.Lock().Set(0)
	return f.t.VM.Monitors.Exit(f.t, lock)
}

func (f *frame) executeMonitorOp(op bc.Op) error {
	if err := checkNotNull(f.top()); err != nil {
		return err
	}
	f.sp--
	if op == bc.Monitorenter {
		return f.t.VM.Monitors.Enter(f.t, heap.Handle(f.Slot(f.sp)))
	}
	obj := f.slots[f.sp].Ref()
	if f.method.HasUnbalancedMonitors() && !slices.ContainsFunc(f.getOwnLocks(), func(l stack.Lock) bool { return l.Object == obj }) {
		return model.IllegalMonitorStateException
	}
	return f.t.VM.Monitors.Exit(f.t, obj)
}

// getOwnLocks returns the locks taken by the instructions of this frame, whose method
// HasUnbalancedMonitors.
func (f *frame) getOwnLocks() []stack.Lock {
	locks := f.t.Locks()
	return locks[min(f.t.CallerLockCounts[len(f.t.CallerLockCounts)-1], len(locks)):]
}

// releaseOwnLocks releases those locks before the frame is popped, and reports whether there were any.
func (f *frame) releaseOwnLocks() bool {
	own := slices.Clone(f.getOwnLocks())
	for _, l := range slices.Backward(own) {
		_ = f.t.VM.Monitors.Exit(f.t, l.Object) // it is held
	}
	f.t.CallerLockCounts = f.t.CallerLockCounts[:len(f.t.CallerLockCounts)-1]
	return len(own) > 0
}
