package rt

import (
	"cmp"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
)

// MaxThreads is the most Java threads that can be alive at once.
const MaxThreads = 50_000

// ThreadTable holds the live threads.
type ThreadTable struct {
	mu             sync.Mutex
	byID           map[int64]*Thread
	lastID         int64
	nonDaemonCount int // live non-daemon threads
	hashSeed       uint32
	nonDaemonExit  condition

	startedCount, platformCount, peakCount int // platform threads: started in total, alive now, and the maximum alive
	terminatedAllocatedBytes               int // bytes
}

// add gives t its ID. It returns false if there are MaxThreads threads already.
func (l *ThreadTable) add(t *Thread) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID == nil {
		l.byID = map[int64]*Thread{}
		debug.SetMaxThreads(2 * MaxThreads)
	}
	if len(l.byID) == MaxThreads {
		return false
	}
	l.lastID++
	t.ID, l.byID[l.lastID] = l.lastID, t
	if !t.virtual {
		l.startedCount++
		l.platformCount++
		l.peakCount = max(l.peakCount, l.platformCount)
	}
	(t.Base + layout.ThreadID).SetU32(uint32(t.ID))
	(t.Base + layout.ThreadHashSeed).SetU32(l.hashSeed)
	if !t.Daemon {
		l.nonDaemonCount++
	}
	l.addSchedulerSlots()
	return true
}

// addSchedulerSlots gives each thread that may be running a slot of Go's scheduler,
// since generated code keeps its slot. The library's own daemons mostly sleep.
func (l *ThreadTable) addSchedulerSlots() {
	const idleDaemonCount, maxSlots = 4, 128
	slots, busy := runtime.GOMAXPROCS(0), len(l.byID)
	if l.nonDaemonCount <= 1 {
		busy -= idleDaemonCount
	}
	if busy > slots && slots < maxSlots {
		runtime.GOMAXPROCS(2 * len(l.byID))
	}
}

func (l *ThreadTable) remove(t *Thread) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byID, t.ID)
	if !t.virtual {
		l.platformCount--
	}
	l.terminatedAllocatedBytes += t.Allocator.GetAllocatedBytes()
	if !t.Daemon {
		l.nonDaemonCount--
		l.nonDaemonExit.broadcast()
	}
}

// advanceHashSeed keeps new objects from getting the hashes of those that had their
// addresses before. The world must be stopped.
func (l *ThreadTable) advanceHashSeed() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hashSeed = l.hashSeed*layout.HashMultiplier + 1<<20 + 1
	for _, t := range l.byID {
		(t.Base + layout.ThreadHashSeed).SetU32(l.hashSeed)
	}
}

// List returns the live threads, oldest first.
func (l *ThreadTable) List() []*Thread {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.byID), func(a, b *Thread) int { return cmp.Compare(a.ID, b.ID) })
}

// ThreadOf returns the thread of a java.lang.Thread, or nil if it is not alive.
// Its stack is safe to read only while the world is stopped.
func (t *Thread) ThreadOf(obj heap.Handle) *Thread {
	id := t.Fields.Get(obj, "eetop").Long()
	t.VM.Threads.mu.Lock()
	defer t.VM.Threads.mu.Unlock()
	return t.VM.Threads.byID[id]
}

// AwaitNonDaemonThreads waits until t is the only non-daemon thread.
func (t *Thread) AwaitNonDaemonThreads() {
	l := &t.VM.Threads
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.nonDaemonCount > 1 {
		t.await(&l.nonDaemonExit, &l.mu)
	}
}

// ThreadCounts counts the threads that are not virtual.
type ThreadCounts struct{ Started, Live, Daemons, Peak int }

// GetCounts returns the present counts.
func (l *ThreadTable) GetCounts() ThreadCounts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return ThreadCounts{Started: l.startedCount, Live: l.platformCount, Daemons: l.platformCount - l.nonDaemonCount, Peak: l.peakCount}
}

// ResetPeak sets ThreadCounts.Peak to the number of live threads.
func (l *ThreadTable) ResetPeak() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peakCount = l.platformCount
}

// TotalAllocatedBytes returns the size of all that any thread has ever allocated.
func (t *Thread) TotalAllocatedBytes() (total int) {
	l := &t.VM.Threads
	t.StopTheWorld(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		total = l.terminatedAllocatedBytes
		for _, other := range l.byID {
			total += other.Allocator.GetAllocatedBytes()
		}
	})
	return total
}
