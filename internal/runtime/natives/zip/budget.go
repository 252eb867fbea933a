package zip

import (
	"sync"

	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// minGrowth is the least by which the memory of streams grows between two collections.
const minGrowth = 64 * mem.MB

// A memoryBudget starts a collection when streams have taken much of Go's heap. One
// that is never ended is freed by a cleaner, and its Java object is too small to fill
// the Java heap in time.
type memoryBudget struct {
	mu     sync.Mutex
	used   int // bytes
	lowest int // the least value of used since the last collection that the budget started
}

func (b *memoryBudget) add(delta int) {
	if delta == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used += delta
	b.lowest = min(b.lowest, b.used)
}

// collectIfExceeded waits until used has doubled, and has grown by the size of the
// Java heap's content, so that collections cost a constant time for each byte.
func (b *memoryBudget) collectIfExceeded(t *rt.Thread) {
	b.mu.Lock()
	growth := b.used - b.lowest
	isExceeded := growth > max(minGrowth, b.lowest) && growth > getHeapUsed(t)
	if isExceeded {
		b.lowest = b.used
	}
	b.mu.Unlock()
	if isExceeded {
		t.GC.CollectForCleaners()
	}
}

func getHeapUsed(t *rt.Thread) int {
	used, _, _ := t.VM.Heap.Usage()
	return used
}
