package broker

import (
	"slices"
	"sync"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
)

// A request is a c2 compilation that has not started.
type request struct {
	method       *model.Method
	osr          classfile.BCI
	blocking     bool
	mirror       heap.Handle // of the method's class; prevents its unloading
	initialCount uint32      // countExecutions when the request was made
}

// queue holds the requests for the background compiler, whose goroutine exits when it is empty.
type queue struct {
	mu        sync.Mutex
	requests  []request
	hasWorker bool
}

func (b *Broker) enqueue(r request) {
	q := &b.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.requests = append(q.requests, r)
	if !q.hasWorker {
		q.hasWorker = true
		go b.VM.Supervise(nil, b.drainQueue)
	}
}

func (b *Broker) drainQueue() {
	self := b.VM.World.Join(nil)
	defer self.Leave()
	for {
		r, ok := b.dequeue()
		if !ok {
			return
		}
		b.runRequest(self, r)
	}
}

// dequeue removes the request whose method has been executed most since the request was made.
// If the queue is empty it returns false, and the worker must exit.
func (b *Broker) dequeue() (request, bool) {
	q := &b.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.requests) == 0 {
		q.hasWorker = false
		return request{}, false
	}
	bestIndex, maxCount := 0, uint32(0)
	for i, r := range q.requests {
		if count := b.countExecutions(r.method) - r.initialCount; count > maxCount {
			bestIndex, maxCount = i, count
		}
	}
	r := q.requests[bestIndex]
	q.requests = slices.Delete(q.requests, bestIndex, bestIndex+1)
	return r, true
}

// countExecutions returns the sum of the calls and loop iterations in the profile of m.
func (b *Broker) countExecutions(m *model.Method) uint32 {
	p := b.Profiles.Of(m)
	return p.Counter(profile.Invocations) + p.Counter(profile.Backedges)
}
