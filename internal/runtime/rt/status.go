package rt

import (
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// Status is a value of Thread.threadStatus: a set of JVMTI's thread state bits.
type Status int32

// The statuses that the library knows.
const (
	StatusTerminated   Status = 0x002
	StatusRunnable     Status = 0x005
	StatusBlocked      Status = 0x401
	StatusWaiting      Status = 0x191
	StatusTimedWaiting Status = 0x1a1
	StatusSleeping     Status = 0x0e1
	StatusParked       Status = 0x291
	StatusTimedParked  Status = 0x2a1
)

// A Waiter blocks one thread in Object.wait, sleep, park and contended monitors, and keeps
// the state that Thread.getState and the thread bean report. That state is written by the
// thread and by the thread that notifies it. Others read it while the world is stopped.
type Waiter struct {
	thread *Thread

	// Interrupt has a value after Thread.interrupt, which may be stale.
	Interrupt chan struct{}
	// Permit is the permit of LockSupport.park.
	Permit      chan struct{}
	spinTimeout time.Duration // see AwaitPermit

	// BlockedOn is the monitor that the thread is waiting on or blocked on, if any.
	BlockedOn heap.Handle
	// Blocked covers contended monitors. Waited covers Object.wait, sleep and park.
	Blocked, Waited WaitStatistics

	status                   Status
	holderField, statusField *model.Field // holderField is nil on JDK 17
}

// WaitStatistics counts and times the waits of one kind.
type WaitStatistics struct {
	Count int64

	elapsed time.Duration
	start   time.Time // zero unless a wait is being timed
}

// Elapsed is the time spent while contention monitoring was enabled, including the current wait.
func (s *WaitStatistics) Elapsed() time.Duration {
	if s.start.IsZero() {
		return s.elapsed
	}
	return s.elapsed + time.Since(s.start)
}

// ResetElapsed restarts Elapsed at 0.
func (s *WaitStatistics) ResetElapsed() { s.elapsed, s.start = 0, time.Time{} }

func (s *WaitStatistics) stopTimer() { s.elapsed, s.start = s.Elapsed(), time.Time{} }

func (w *Waiter) startTimer(s *WaitStatistics) {
	if w.thread.VM.ContentionMonitoring.Load() {
		s.start = time.Now()
	}
}

// setStatus sets what Thread.getState reports. It makes no local handle, since the
// caller may be another thread.
func (w *Waiter) setStatus(status Status) {
	t := w.thread
	w.status = status
	fields := t.Current()
	if fields.Ref() == 0 {
		return
	}
	if w.statusField == nil {
		w.holderField = t.Fields.Find(fields, "holder")
	}
	if w.holderField != nil {
		fields = heap.Handle(fields.Ref().At(w.holderField.Offset))
	}
	if fields.Ref() == 0 {
		return
	}
	if w.statusField == nil {
		w.statusField = t.Fields.mustFind(fields, "threadStatus")
	}
	w.statusField.Set(fields.Ref(), heap.Value(status))
}

// BeginWait is part of monitor.Thread.
func (w *Waiter) BeginWait(obj heap.Handle, timed bool) {
	w.BlockedOn = obj
	w.startTimer(&w.Waited)
	if timed {
		w.setStatus(StatusTimedWaiting)
	} else {
		w.setStatus(StatusWaiting)
	}
}

// BeginContendedEnter is part of monitor.Thread.
func (w *Waiter) BeginContendedEnter(obj heap.Handle) {
	if w.status != StatusBlocked {
		w.BlockedOn = obj
		w.Blocked.Count++
		w.startTimer(&w.Blocked)
		w.setStatus(StatusBlocked)
	}
}

// EndContention is part of monitor.Thread.
func (w *Waiter) EndContention() {
	if w.BlockedOn != heap.Null {
		w.BlockedOn = heap.Null
		w.setStatus(StatusRunnable)
		w.Blocked.stopTimer()
		w.Waited.stopTimer()
	}
}
