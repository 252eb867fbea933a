package rt

import (
	"math/bits"
	"runtime"
	"sync"

	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
)

// collectALot is called for each allocation under -XX:+GCALot.
func (al *Allocator) collectALot() {
	const youngEvery, fullEvery = 200, 64 * 200
	al.slowPathCount++
	switch {
	case al.slowPathCount%fullEvery == 0:
		al.thread.GC.collect(collectionRequest{kind: gc.Full})
	case al.slowPathCount%youngEvery == 0:
		al.thread.GC.collect(collectionRequest{kind: gc.Young})
	}
}

// safepointStress schedules the collections of -XX:+GCALotAtAllSafepoints. A raw reference is a
// fault of one path through Go code, so each path gets a collection the first time that it
// reaches a point where it may block, and then whenever its count of visits has doubled.
// Rare paths are tested at once, and hot ones cost little.
type safepointStress struct {
	mu              sync.Mutex
	visitCounts     map[callPath]uint
	collectionCount int
}

// A callPath is the newest return addresses of a goroutine.
type callPath [10]uintptr

// visit counts a visit of path, and returns the collection that is due, if any.
func (s *safepointStress) visit(path callPath) (kind gc.Kind, isDue bool) {
	const fullEvery = 16
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.visitCounts == nil {
		s.visitCounts = map[callPath]uint{}
	}
	s.visitCounts[path]++
	if bits.OnesCount(s.visitCounts[path]) != 1 {
		return gc.Young, false
	}
	s.collectionCount++
	if s.collectionCount%fullEvery == 0 {
		return gc.Full, true
	}
	return gc.Young, true
}

// collectAtSafepoint is the thread's StressHook. The thread may hold the compilers' lock,
// so the classes that die here are retired and recycled by the next call of finishUnloading.
func (collector Collector) collectAtSafepoint() {
	t := collector.thread
	if t.VM.outOfMemory == heap.Null { // boot has not made the classes that the collector needs
		return
	}
	var path callPath
	runtime.Callers(3, path[:]) // from the caller of MayBlock
	kind, isDue := t.VM.stress.visit(path)
	if isDue {
		hook := t.StressHook
		t.StressHook = nil
		collector.stopAndCollect(collectionRequest{kind: kind})
		t.StressHook = hook
	}
}
