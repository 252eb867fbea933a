package rt

import "gvm/internal/memory/heap"

// Stop is Thread.stop: it makes the thread of obj throw exception asynchronously. Compiled code does
// not check for that, so the thread's newest frame is deoptimized, and the thread enters no compiled
// code until it has thrown.
func (t *Thread) Stop(obj, exception heap.Handle) error {
	if obj.Ref() == t.Current().Ref() {
		return t.Throw(exception)
	}
	t.StopTheWorld(func() {
		target := t.ThreadOf(obj)
		if target == nil || target.IsStopping() {
			return
		}
		target.stopping = t.VM.Heap.GlobalHandles.New(heap.Strong, exception.Ref())
		for newest := range target.Frames {
			if newest.Code != nil {
				target.Redirect(newest)
			}
			break
		}
		t.Fields.Set(obj, "interrupted", heap.Bool(true))
		target.WakeForInterrupt()
	})
	return nil
}

// IsStopping reports whether the thread must throw what TakeStop returns.
func (t *Thread) IsStopping() bool { return t.stopping != heap.Null }

// TakeStop returns the error that throws the exception given to Stop.
func (t *Thread) TakeStop() error {
	handle := t.stopping
	t.stopping = heap.Null
	defer t.VM.Heap.GlobalHandles.Free(handle)
	return t.Throw(handle)
}
