package rt

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/loader"
)

// A class is unloaded in three steps.
//
//  1. A full collection finds its group dead. removeDeadClasses removes it from the registry, and the code that names it is retired.
//  2. finishUnloading tells the Speculator, which removes it from the hierarchy. That
//     takes the compilers' lock, and so cannot be done while the world is stopped.
//  3. recycle frees its metadata and ids, once no compilation from before step 2 is running.

// Unloader holds the classes that are between those steps.
type Unloader struct {
	// The footprint of the classes that survived the last full collection, and the metadata
	// in use then. Both are in bytes.
	survivorFootprint, survivorMetadata atomic.Int64

	// dead holds the classes between steps 1 and 2. It changes only while the world is
	// stopped, or in a running thread that holds finishMu.
	dead    map[*model.Class]bool
	hasDead atomic.Bool

	finishMu         sync.Mutex // held during steps 2 and 3, across safepoints
	retired          []*model.Class
	retiredFootprint int // of dead and retired

	mu           sync.Mutex
	epoch        int         // how many classes have ever passed step 2
	readerCounts map[int]int // of the compilations in progress, by the epoch in which they began
}

const (
	// minUnloadingInterval is the least growth of the classes' footprint that starts a collection.
	minUnloadingInterval = 32 * mem.MB
	// minRecycledFootprint is the least that is worth a pass over all profiles.
	minRecycledFootprint = 2 * mem.MB
)

// isDue reports whether classes have grown enough for a full collection. They take far
// more memory outside the Java heap than in it, so one cannot wait until that is full. The
// interval grows with the cost of a collection, and shrinks as the metadata space fills.
func (u *Unloader) isDue(registry *model.Registry, javaHeap *gc.Heap) bool {
	metadata := registry.Metadata
	survivors := int(u.survivorFootprint.Load())
	growth := registry.GetFootprint() - survivors
	if growth < mem.MB {
		return false
	}
	usedSize := metadata.GetUsedSize()
	return growth > max(minUnloadingInterval, survivors, javaHeap.GetLiveSize()/8) ||
		usedSize-int(u.survivorMetadata.Load()) > max(mem.MB, metadata.Size()-usedSize)
}

// UnloadIfDue collects if unloadable classes have taken much memory since the last full collection.
func (collector Collector) UnloadIfDue() {
	vm := collector.thread.VM
	isDue := func() bool { return vm.Unloader.isDue(vm.Registry, vm.Heap) }
	if isDue() {
		collector.collect(collectionRequest{kind: gc.Full, isRedundant: func() bool { return !isDue() }})
	} else {
		collector.finishUnloading(recycleIfWorthwhile) // of the classes that collectAtSafepoint has left
	}
}

// RetryAfterUnloading calls allocate. While that fails for lack of metadata or global handles, it unloads
// classes and tries again; the last time, also classes that only soft references keep loaded.
func (collector Collector) RetryAfterUnloading(allocate func() error) error {
	err := allocate()
	for kind := gc.Full; kind <= gc.FullClearSoft && (err == model.ErrNoMetadata || err == model.ErrNoGlobalHandles); kind++ {
		collector.stopAndCollect(collectionRequest{kind: kind})
		collector.finishUnloading(recycleAll)
		err = allocate()
	}
	return err
}

// removeDeadClasses is step 1 for the classes in deadGroups. It returns the number of classes
// that it has removed, without array classes.
func (u *Unloader) removeDeadClasses(system *loader.System, records *recordTable, deadGroups []heap.Group) (classCount int) {
	registry := system.Registry
	if len(deadGroups) > 0 {
		isDeadGroup := map[heap.Group]bool{}
		for _, g := range deadGroups {
			isDeadGroup[g] = true
		}
		for c := range registry.EachMaterializedClass {
			if !isDeadGroup[c.Group] {
				continue
			}
			u.addDead(c)
			system.RemoveInitializationFailure(c)
			registry.Remove(c)
			if !c.IsArray() {
				classCount++
			}
		}
		isDead := func(l *model.Loader) bool { return isDeadGroup[l.Group] }
		system.RemoveDeadConstraints(isDead)
		records.removeDead(isDead)
		registry.GlobalHandles.FreeGroups(deadGroups)
	}
	u.survivorFootprint.Store(int64(registry.GetFootprint()))
	u.survivorMetadata.Store(int64(registry.Metadata.GetUsedSize()))
	return classCount
}

func (u *Unloader) addDead(c *model.Class) {
	if u.dead == nil {
		u.dead = map[*model.Class]bool{}
	}
	u.dead[c] = true
	u.hasDead.Store(true)
	u.retiredFootprint += c.GetFootprint()
}

// recyclePolicy says when finishUnloading frees the metadata of unloaded classes.
type recyclePolicy uint8

const (
	recycleIfWorthwhile recyclePolicy = iota
	recycleAll                        // even if that means waiting for compilations
)

// finishUnloading is step 2, and perhaps step 3. The caller must not hold the compilers' lock.
func (collector Collector) finishUnloading(policy recyclePolicy) {
	t := collector.thread
	u := &t.VM.Unloader
	if policy == recycleIfWorthwhile && !u.hasDead.Load() {
		return
	}
	t.Lock(&u.finishMu)
	defer u.finishMu.Unlock()
	if dead := u.dead; len(dead) > 0 {
		u.dead = nil
		u.hasDead.Store(false)
		t.VM.Speculator.RemoveUnloadedClasses(t, dead)
		// Sorted, so that addresses and ids are reused in the same order in every run.
		u.retired = append(u.retired, slices.SortedFunc(maps.Keys(dead), func(a, b *model.Class) int { return int(a.ID) - int(b.ID) })...)
		u.advanceEpoch(len(dead))
	}
	for policy == recycleAll && u.countPinned() > 0 {
		t.Blocking(func() { time.Sleep(time.Millisecond) })
	}
	if policy == recycleAll || u.retiredFootprint >= minRecycledFootprint || t.VM.GCALotAtAllSafepoints {
		collector.recycle()
	}
}

// recycle is step 3 for the retired classes that no compilation can know. The caller holds Unloader.finishMu.
func (collector Collector) recycle() {
	t := collector.thread
	u := &t.VM.Unloader
	count := len(u.retired) - u.countPinned()
	if count == 0 {
		return
	}
	t.VM.Speculator.RecycleClasses(t, func() { t.Registry.Recycle(u.retired[:count]) })
	u.retired = slices.Delete(u.retired, 0, count)
	if len(u.retired) == 0 {
		u.retiredFootprint = 0
	}
	u.survivorMetadata.Store(int64(t.Registry.Metadata.GetUsedSize()))
}

func (u *Unloader) advanceEpoch(classCount int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.epoch += classCount
}

// countPinned returns how many classes at the end of retired a compilation in progress may know.
func (u *Unloader) countPinned() int {
	u.mu.Lock()
	defer u.mu.Unlock()
	oldest := u.epoch
	for epoch := range u.readerCounts {
		oldest = min(oldest, epoch)
	}
	return u.epoch - oldest
}

// PinMetadata is for a compiler, which reads the tables of classes while it is blocked and
// does not keep them loaded. Until it calls unpin, no class that it can find is recycled.
func (u *Unloader) PinMetadata() (unpin func()) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.readerCounts == nil {
		u.readerCounts = map[int]int{}
	}
	epoch := u.epoch
	u.readerCounts[epoch]++
	return func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.readerCounts[epoch]--
		if u.readerCounts[epoch] == 0 {
			delete(u.readerCounts, epoch)
		}
	}
}
