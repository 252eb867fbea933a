// Package monitor implements synchronized, wait and notify.
//
// One bit of an object's mark word says that it is locked, and the owner's lock
// stack says by whom. That is all an uncontended lock needs, in Go or in generated
// code. Threads that must wait queue in a side table, and set a flag so that the
// owner knows to wake one; the queue goes away with its last thread.
//
// Generated code unlocks with no atomic instruction, and then reads the flag. That could miss
// a thread that is just parking, so the parking thread orders the accesses of both threads with mem.FenceAll.
package monitor

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
)

// Thread is what monitors need of a thread.
type Thread interface {
	Locks() []stack.Lock
	GrowLocks(n int) bool
	HashSeed() uint32
	// Park runs wait, during which the world may stop.
	Park(wait func())

	// BeginWait records that the thread is in Object.wait on obj.
	BeginWait(obj heap.Handle, timed bool)
	// BeginContendedEnter records that the thread is blocked until it can lock obj. For a
	// thread in Object.wait, the notifying thread calls it. A repeated call has no effect.
	BeginContendedEnter(obj heap.Handle)
	// EndContention records that the thread has locked the object of those calls.
	EndContention()
}

// Table holds the queues of the monitors that have any.
type Table struct {
	Contended mem.Region // see layout.Space

	mu     sync.Mutex // never held across a safepoint
	queues map[int32][]*queue
}

type queue struct {
	entering, waiting []*waiter
	contended         bool // the next unlock must wake a thread
}

type waiter struct {
	thread Thread
	obj    heap.Handle
	wake   chan struct{}
}

// getObject returns the monitor's object, from the handle of any thread in the queue.
func (q *queue) getObject() heap.Ref {
	if len(q.entering) > 0 {
		return q.entering[0].obj.Ref()
	}
	return q.waiting[0].obj.Ref()
}

func getMarkWord(obj heap.Ref) *atomic.Uint32 { return obj.At(layout.ObjectMark).Atomic32() }

// getContentionFlag returns the count of contended monitors that share the contention index of obj.
func (tb *Table) getContentionFlag(obj heap.Ref) *uint8 {
	return (tb.Contended.Start + mem.Addr(obj.At(layout.ContentionIndex).U16())).At[uint8]()
}

// updateQueue runs f on the queue of obj, under the lock.
func (tb *Table) updateQueue(t Thread, obj heap.Ref, f func(*queue)) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	hash := installHashLocked(t, obj)
	bucket, q := tb.queues[hash], &queue{}
	if i := slices.IndexFunc(bucket, func(q *queue) bool { return q.getObject() == obj }); i >= 0 {
		q = bucket[i]
		bucket = slices.Delete(bucket, i, i+1)
	}
	wasContended := q.contended
	f(q)
	q.contended = q.contended && len(q.entering) > 0
	if q.contended && !wasContended {
		*tb.getContentionFlag(obj)++
	} else if wasContended && !q.contended {
		*tb.getContentionFlag(obj)--
	}
	if len(q.entering)+len(q.waiting) > 0 {
		bucket = append(bucket, q)
	}
	if tb.queues == nil {
		tb.queues = map[int32][]*queue{}
	}
	tb.queues[hash] = bucket
	if len(bucket) == 0 {
		delete(tb.queues, hash)
	}
}

func findNewestLock(locks []stack.Lock, obj heap.Ref) int {
	i := len(locks) - 1
	for i >= 0 && locks[i].Object != obj {
		i--
	}
	return i
}

// Holds reports whether t has locked obj.
func Holds(t Thread, obj heap.Ref) bool { return findNewestLock(t.Locks(), obj) >= 0 }

// Enter locks obj.
func (tb *Table) Enter(t Thread, obj heap.Handle) error {
	var entry stack.Lock
	if !tryLock(obj.Ref()) {
		if Holds(t, obj.Ref()) {
			entry.Recursive = 1
		} else {
			tb.acquire(t, obj, false)
		}
	}
	if !t.GrowLocks(1) {
		if entry.Recursive == 0 {
			tb.release(t, obj.Ref())
		}
		return model.StackOverflowError
	}
	locks := t.Locks()
	entry.Object = obj.Ref()
	locks[len(locks)-1] = entry
	return nil
}

func tryLock(obj heap.Ref) bool { return getMarkWord(obj).Or(layout.MarkLocked)&layout.MarkLocked == 0 }

// acquire waits for the lock of obj. Waking a thread clears the contention flag, so that only one
// thread competes at a time. A thread that was woken sets the flag again for the remaining ones.
func (tb *Table) acquire(t Thread, obj heap.Handle, woken bool) {
	var self *waiter
	for {
		if tryLock(obj.Ref()) {
			break
		}
		self, woken = &waiter{t, obj, make(chan struct{}, 1)}, true
		tb.updateQueue(t, obj.Ref(), func(q *queue) { q.entering, q.contended = append(q.entering, self), true })
		mem.FenceAll()
		if tryLock(obj.Ref()) {
			break
		}
		t.BeginContendedEnter(obj)
		t.Park(func() { <-self.wake })
	}
	if woken {
		tb.updateQueue(t, obj.Ref(), func(q *queue) { q.entering, q.contended = removeWaiter(q.entering, self), true })
		t.EndContention()
	}
}

func removeWaiter(list []*waiter, p *waiter) []*waiter {
	if i := slices.Index(list, p); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

var errNotOwner = model.Errorf(model.IllegalMonitorStateException, "current thread is not owner")

// Exit unlocks obj, which need not be the newest lock. It never blocks.
func (tb *Table) Exit(t Thread, obj heap.Ref) error {
	locks := t.Locks()
	i := findNewestLock(locks, obj)
	if i < 0 {
		return errNotOwner
	}
	recursive := locks[i].Recursive != 0
	copy(locks[i:], locks[i+1:])
	t.GrowLocks(-1)
	if !recursive {
		tb.release(t, obj)
	}
	return nil
}

func (tb *Table) release(t Thread, obj heap.Ref) {
	getMarkWord(obj).And(^uint32(layout.MarkLocked))
	mem.AfterAtomic()
	if *tb.getContentionFlag(obj) != 0 {
		tb.Wake(t, obj)
	}
}

// Wake lets one thread compete for a lock that has just been released.
func (tb *Table) Wake(t Thread, obj heap.Ref) {
	tb.updateQueue(t, obj, func(q *queue) {
		if q.contended {
			q.entering[0].wake <- struct{}{}
			q.entering, q.contended = q.entering[1:], false
		}
	})
}

// Wait is Object.wait, with no time limit if timeout is 0. It reports whether the
// thread was notified, rather than timed out or interrupted.
func (tb *Table) Wait(t Thread, obj heap.Handle, timeout time.Duration, interrupt <-chan struct{}) (notified bool, err error) {
	if !Holds(t, obj.Ref()) {
		return false, errNotOwner
	}
	t.BeginWait(obj, timeout > 0) // before the release, after which a notifying thread changes the status
	self := &waiter{t, obj, make(chan struct{}, 1)}
	tb.updateQueue(t, obj.Ref(), func(q *queue) {
		q.waiting = append(q.waiting, self)
		getMarkWord(obj.Ref()).Or(layout.MarkWaitedOn)
	})
	tb.release(t, obj.Ref())

	var expired <-chan time.Time
	if timeout > 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	t.Park(func() {
		select {
		case <-self.wake:
		case <-interrupt:
		case <-expired:
		}
	})
	tb.updateQueue(t, obj.Ref(), func(q *queue) {
		notified = !slices.Contains(q.waiting, self)
		q.waiting, q.entering = removeWaiter(q.waiting, self), removeWaiter(q.entering, self)
	})
	tb.acquire(t, obj, true)
	return notified, nil
}

// Notify moves one waiting thread, or all, to the queue for the lock.
func (tb *Table) Notify(t Thread, obj heap.Ref, all bool) error {
	if !Holds(t, obj) {
		return errNotOwner
	}
	if getMarkWord(obj).Load()&layout.MarkWaitedOn != 0 {
		tb.updateQueue(t, obj, func(q *queue) {
			n := len(q.waiting)
			if !all {
				n = min(n, 1)
			}
			for _, waiter := range q.waiting[:n] {
				waiter.thread.BeginContendedEnter(waiter.obj)
			}
			q.entering, q.waiting, q.contended = append(q.entering, q.waiting[:n]...), q.waiting[n:], true
			if len(q.waiting) == 0 {
				getMarkWord(obj).And(^uint32(layout.MarkWaitedOn))
			}
		})
	}
	return nil
}
