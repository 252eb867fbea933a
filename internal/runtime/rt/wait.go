package rt

import (
	"runtime"
	"sync"
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/monitor"
)

// Park is Blocking for a wait that the program has requested. It first starts the reference threads if
// references are pending, since the program may be waiting for them.
func (w *Waiter) Park(wait func()) {
	w.thread.VM.startReferenceThreads(true)
	w.thread.Blocking(wait)
}

// BlockingAs is Park for a sleep or LockSupport.park, with the status to show meanwhile.
// The caller counts the wait in t.Waited.
func (w *Waiter) BlockingAs(status Status, wait func()) {
	w.startTimer(&w.Waited)
	w.setStatus(status)
	w.Park(wait)
	w.setStatus(StatusRunnable)
	w.Waited.stopTimer()
}

// Wait is Object.wait, with no time limit if timeout is 0.
func (w *Waiter) Wait(obj heap.Handle, timeout time.Duration) error {
	t := w.thread
	w.Waited.Count++
	if monitor.Holds(t, obj.Ref()) && w.TakeInterrupt() {
		return model.InterruptedException
	}
	notified, err := t.VM.Monitors.Wait(t, obj, timeout, w.Interrupt)
	if err == nil && !notified && w.TakeInterrupt() {
		return model.InterruptedException
	}
	return err
}

// TakeInterrupt reports whether the thread is interrupted, and clears that.
func (w *Waiter) TakeInterrupt() bool {
	t := w.thread
	select {
	case <-w.Interrupt:
	default:
	}
	interrupted := t.Fields.Get(t.Current(), "interrupted").Bool()
	if interrupted {
		t.Fields.Set(t.Current(), "interrupted", heap.Bool(false))
	}
	return interrupted
}

// WakeForInterrupt wakes a thread whose interrupted field has been set, however it waits.
func (w *Waiter) WakeForInterrupt() {
	Wake(w.Interrupt)
	Wake(w.Permit)
}

// Wake sends to a channel of capacity one without blocking. It does nothing if c is full.
func Wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Duration is n units, or about a century if that is less.
func Duration(n int64, unit time.Duration) time.Duration {
	const maxDuration = time.Duration(1 << 62)
	return min(time.Duration(n), maxDuration/unit) * unit
}

// A condition is a condition variable whose waiters count as blocked for safepoints. The zero value is
// ready to use. The caller holds the mutex that guards the condition.
type condition struct{ changed chan struct{} }

func (s *condition) broadcast() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// await releases mu until the next broadcast.
func (t *Thread) await(s *condition, mu *sync.Mutex) {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	changed := s.changed
	mu.Unlock()
	t.Blocking(func() { <-changed })
	mu.Lock()
}

// AwaitPermit takes the permit of LockSupport.park. Waking an idle processor takes tens of
// microseconds, so it first spins for spinTimeout. That timeout doubles after a short wait, and
// shrinks after a long one.
func (w *Waiter) AwaitPermit() {
	const minSpinTimeout, maxSpinTimeout = 2 * time.Microsecond, 64 * time.Microsecond
	start := time.Now()
	for len(w.Permit) == 0 && time.Since(start) < w.spinTimeout {
		runtime.Gosched()
	}
	<-w.Permit
	if time.Since(start) < 2*maxSpinTimeout {
		w.spinTimeout = min(max(2*w.spinTimeout, minSpinTimeout), maxSpinTimeout)
	} else {
		w.spinTimeout /= 4
	}
}
