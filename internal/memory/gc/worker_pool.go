package gc

import (
	"slices"
	"sync"
	"sync/atomic"

	"gvm/internal/memory/mem"
)

// A workerPool balances the work of one young collection. Each worker has its own stack of slots, and
// publishes the older half when another worker is idle.
type workerPool struct {
	idleCount atomic.Int32 // waiting workers minus published batches

	mu        sync.Mutex
	changed   sync.Cond
	batches   [][]mem.Addr
	busyCount int
}

// runInParallel runs work for each worker at once, the first on this goroutine.
func runInParallel(workers []*scavenger, work func(*scavenger)) {
	var others sync.WaitGroup
	for _, s := range workers[1:] {
		others.Go(func() { work(s) })
	}
	work(workers[0])
	others.Wait()
}

func newWorkerPool(workers int) *workerPool {
	g := &workerPool{busyCount: workers}
	g.changed.L = &g.mu
	return g
}

// drain has a worker copy until no worker has any slots left.
func (g *workerPool) drain(s *scavenger) {
	s.pool = g
	for {
		s.drain()
		s.work = append(s.work, g.takeBatch()...)
		if len(s.work) == 0 {
			break
		}
	}
	s.pool = nil
}

// shareWork publishes half of work if another worker is idle, and returns the rest.
func (g *workerPool) shareWork(work []mem.Addr) []mem.Addr {
	const minSharedSlots = 32
	if len(work) < minSharedSlots || g.idleCount.Load() <= 0 {
		return work
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.batches = append(g.batches, slices.Clone(work[:len(work)/2]))
	g.idleCount.Add(-1)
	g.changed.Signal()
	return slices.Delete(work, 0, len(work)/2)
}

// takeBatch waits for more work. It returns nil once no worker has any.
func (g *workerPool) takeBatch() (batch []mem.Addr) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.idleCount.Add(1)
	g.busyCount--
	for len(g.batches) == 0 {
		if g.busyCount == 0 {
			g.changed.Broadcast()
			return nil
		}
		g.changed.Wait()
	}
	g.busyCount++
	batch, g.batches = g.batches[0], g.batches[1:]
	return batch
}
