package rt

import (
	"slices"
	"sync"
	"time"

	"gvm/internal/memory/gc"
)

// referenceThreads defers the start of the library's threads that process references. They race with
// the program for compile ids, classes and addresses. With -XX:+ReproducibleOutput they therefore
// start only when a reference is pending and another thread may be waiting for it.
type referenceThreads struct {
	mu              sync.Mutex
	deferred        []func()
	isStarted       bool
	hasOtherThreads bool // the program has started a thread, which may be waiting
}

// referenceThreadDelay is how long their start is deferred without -XX:+ReproducibleOutput, unless a
// reference is pending sooner. The shortest runs exit before it, and never start them.
const referenceThreadDelay = 25 * time.Millisecond

// startGoroutine runs work on a new goroutine for t. If t is a reference thread, the start may be
// deferred.
func (vm *Runtime) startGoroutine(t *Thread, work func()) {
	h, run := &vm.referenceThreads, func() { vm.Supervise(t, work) }
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isStarted || !t.Daemon || !slices.Contains([]string{"Reference Handler", "Finalizer", "Common-Cleaner"}, t.Name()) {
		h.hasOtherThreads = true
		go run()
		return
	}
	h.deferred = append(h.deferred, run)
	if len(h.deferred) == 1 && !vm.Reproducible {
		time.AfterFunc(referenceThreadDelay, func() { h.start(true) })
	}
}

// startReferenceThreads starts the deferred threads if a reference is pending. With
// -XX:+ReproducibleOutput it also requires that urgent is set or that the program has started a
// thread.
func (vm *Runtime) startReferenceThreads(urgent bool) {
	if vm.Heap.References.Pending().Ref() != 0 {
		vm.referenceThreads.start(urgent || !vm.Reproducible)
	}
}

func (h *referenceThreads) start(urgent bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if urgent || h.hasOtherThreads {
		for _, run := range h.deferred {
			go run()
		}
		h.deferred, h.isStarted = nil, true
	}
}

// isUrgent reports whether collection number id must start the reference threads. That is so after a
// full collection, and after 64 collections, when the program may be polling a ReferenceQueue.
func isUrgent(id int, r gc.Result) bool { return r.Full || id >= 64 }
