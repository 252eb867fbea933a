// Package safepoint stops the world.
//
// A mutator is a goroutine that may touch the Java heap. It is running, and then
// polls often, or it is blocked: it holds references only through handles and
// changes none of its frames. Stop returns once all others are blocked, and none
// runs again until the world is resumed.
package safepoint

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Poller asks a running mutator to stop.
type Poller interface {
	RequestPoll()
	ClearPoll()
	SetExclusiveMode(bool) // see TryEnterExclusiveMode
}

// World is the set of mutators.
type World struct {
	mu               sync.Mutex // held while the world is stopped
	mutators         []*Mutator
	stopping         atomic.Pointer[pause]
	exclusiveMutator atomic.Pointer[Mutator]
	previous         *pause // the last stop that has ended, or nil; guarded by mu
}

type pause struct {
	progress chan struct{} // some mutator has blocked
	done     chan struct{}

	delayedCount atomic.Int32 // mutators that have waited for done, and have not blocked since
	graceEnd     time.Time    // see awaitGracePeriod
}

// A Mutator is the safepoint state of one goroutine.
type Mutator struct {
	world      *World
	poller     Poller // nil for one that never runs for long, and only reads the heap
	running    atomic.Bool
	hasResumed atomic.Bool // since another mutator last called TryEnterExclusiveMode
	index      int         // in World.mutators

	delayedBy *pause // the stop whose delayedCount includes this mutator, or nil

	// StressHook, if set, is called wherever the running mutator could block, whether or not it does.
	StressHook func()
}

// Join adds a mutator, blocked. The caller must not be a running mutator.
func (w *World) Join(p Poller) *Mutator {
	m := &Mutator{world: w, poller: p}
	w.mu.Lock()
	defer w.mu.Unlock()
	m.index, w.mutators = len(w.mutators), append(w.mutators, m)
	return m
}

// Leave removes the mutator, which must be blocked.
func (m *Mutator) Leave() {
	w := m.world
	w.mu.Lock()
	defer w.mu.Unlock()
	w.exclusiveMutator.CompareAndSwap(m, nil)
	end := len(w.mutators) - 1
	last := w.mutators[end]
	w.mutators[m.index], last.index = last, m.index
	w.mutators = slices.Delete(w.mutators, end, end+1)
}

// Block lets the world stop without this mutator.
func (m *Mutator) Block() {
	m.running.Store(false)
	m.leaveGracePeriod()
	if s := m.world.stopping.Load(); s != nil {
		select {
		case s.progress <- struct{}{}:
		default:
		}
	}
}

// Unblock waits until the world is not stopped. Objects may have moved.
func (m *Mutator) Unblock() {
	m.resume()
	if m.mustRevokeExclusiveMode() {
		m.stopUnless(func() bool { return true }, nil) // only to revoke exclusive mode
	}
}

func (m *Mutator) resume() {
	m.hasResumed.Store(true)
	for {
		// Stop writes stopping and then reads running; we do the reverse, so one sees the other.
		m.running.Store(true)
		s := m.world.stopping.Load()
		if s == nil {
			return
		}
		m.Block()
		m.delayedBy = s
		s.delayedCount.Add(1)
		<-s.done
	}
}

// MayBlock marks a point at which the caller must be prepared for objects to move.
func (m *Mutator) MayBlock() {
	if m.StressHook != nil {
		m.StressHook()
	}
}

// Blocking runs f, which may wait but must not touch the Java heap.
func (m *Mutator) Blocking(f func()) {
	m.MayBlock()
	m.Block()
	f()
	m.Unblock()
}

// Yield stops here if the world is stopping.
func (m *Mutator) Yield() {
	m.Block()
	m.Unblock()
}

// Lock takes a lock that may be held across a safepoint; waiting counts as blocked.
func (m *Mutator) Lock(mu *sync.Mutex) {
	m.MayBlock()
	if !mu.TryLock() {
		m.Blocking(mu.Lock)
	}
}

// StopTheWorld runs f while every other mutator is blocked.
func (m *Mutator) StopTheWorld(f func()) { m.StopTheWorldUnless(func() bool { return false }, f) }

// StopTheWorldUnless is StopTheWorld for work that an earlier stop may have made
// redundant. It calls isRedundant once, and no other stop comes between that call and f.
func (m *Mutator) StopTheWorldUnless(isRedundant func() bool, f func()) {
	m.MayBlock()
	m.stopUnless(isRedundant, f)
}

func (m *Mutator) stopUnless(isRedundant func() bool, f func()) {
	w := m.world
	if !w.mu.TryLock() {
		m.Block()
		w.mu.Lock()
		m.resume()
	}
	defer w.mu.Unlock()
	switch {
	case m.mustRevokeExclusiveMode():
		m.runStopped(func() {
			w.exclusiveMutator.Swap(nil).poller.SetExclusiveMode(false)
			if !isRedundant() {
				f()
			}
		})
	case !isRedundant():
		m.runStopped(f)
	}
}

// runStopped stops the other mutators, runs f and resumes them. The caller holds World.mu.
func (m *Mutator) runStopped(f func()) {
	w := m.world
	m.leaveGracePeriod()
	if w.previous != nil {
		w.previous.awaitGracePeriod()
	}
	start := time.Now()
	s := &pause{progress: make(chan struct{}, 1), done: make(chan struct{})}
	w.stopping.Store(s)
	w.eachPoller(Poller.RequestPoll)
	for _, other := range w.mutators {
		for other != m && other.running.Load() {
			<-s.progress
		}
	}
	f()
	w.eachPoller(Poller.ClearPoll)
	w.stopping.Store(nil)
	close(s.done)
	s.startGracePeriod(start)
	w.previous = s
}

func (w *World) eachPoller(f func(Poller)) {
	for _, m := range w.mutators {
		if m.poller != nil {
			f(m.poller)
		}
	}
}
