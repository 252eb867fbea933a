package management

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const threadClass = "java/lang/Thread"

// unknown is the value reported for a thread that is not alive.
const unknown = -1

// threads is the state of the ThreadMXBean.
type threads struct {
	noCPUTime, noAllocation atomic.Bool // the program has disabled the measurement
	pinned                  sync.Map    // a thread's id to its getCPUTimes when it was pinned
}

func (b *threads) register(n rt.Natives, bindVM rt.Binder) {
	bindVM("getTotalThreadCount", newMetricNative(func(vm *rt.Runtime) int { return vm.Threads.GetCounts().Started }))
	bindVM("getLiveThreadCount", newMetricNative(func(vm *rt.Runtime) int { return vm.Threads.GetCounts().Live }))
	bindVM("getDaemonThreadCount", newMetricNative(func(vm *rt.Runtime) int { return vm.Threads.GetCounts().Daemons }))
	bindVM("getPeakThreadCount", newMetricNative(func(vm *rt.Runtime) int { return vm.Threads.GetCounts().Peak }))
	bindVM("isThreadContentionMonitoringEnabled", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return heap.Bool(t.VM.ContentionMonitoring.Load()), nil
	})
	bindVM("isThreadCpuTimeEnabled", newEnabledGetter(&b.noCPUTime))
	bindVM("isThreadAllocatedMemoryEnabled", newEnabledGetter(&b.noAllocation))

	n.Of(threadSnapshot)("create", createThreadSnapshot)

	bind := n.Of("sun/management/ThreadImpl")
	bind("setThreadCpuTimeEnabled0", newEnabledSetter(&b.noCPUTime))
	bind("setThreadAllocatedMemoryEnabled0", newEnabledSetter(&b.noAllocation))
	bind("setThreadContentionMonitoringEnabled0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		t.VM.ContentionMonitoring.Store(a.Bool(0))
		return 0, nil
	})
	bind("resetContentionTimes0", resetContentionTimes)
	bind("resetPeakThreadCount0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		t.VM.Threads.ResetPeak()
		return 0, nil
	})
	bind("getThreads", selectThreads(func(_ *rt.Thread, all []*rt.Thread) []*rt.Thread { return all }))
	bind("findMonitorDeadlockedThreads0", selectThreads(func(t *rt.Thread, all []*rt.Thread) []*rt.Thread { return findDeadlocked(t, all, false) }))
	bind("findDeadlockedThreads0", selectThreads(func(t *rt.Thread, all []*rt.Thread) []*rt.Thread { return findDeadlocked(t, all, true) }))
	bind("getThreadInfo1", getThreadInfo)
	bind("dumpThreads0", dumpThreads)

	// The library asks only about the current thread, as declareSupport has told it to.
	bind("getThreadTotalCpuTime0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Value(b.getCPUTimes(t).total), nil })
	bind("getThreadUserCpuTime0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Value(b.getCPUTimes(t).user), nil })
	bind("getThreadTotalCpuTime1", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return fillDurations(a.Ref(1), b.getCPUTimes(t).total)
	})
	bind("getThreadUserCpuTime1", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return fillDurations(a.Ref(1), b.getCPUTimes(t).user)
	})
	bind("getTotalThreadAllocatedMemory", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Value(t.TotalAllocatedBytes()), nil })
	bind("getThreadAllocatedMemory0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if current := a.Long(0) == 0; current {
			return heap.Value(t.Allocator.GetAllocatedBytes()), nil
		}
		return heap.Long(getAllocatedBytes(t, []int64{a.Long(0)})[0]), nil
	})
	bind("getThreadAllocatedMemory1", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		sizes := getAllocatedBytes(t, copyLongs(a.Ref(0)))
		copy(heap.Elements[int64](a.Ref(1)), sizes)
		return 0, nil
	})
}

func newEnabledGetter(off *atomic.Bool) rt.NativeFunc {
	return func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Bool(!off.Load()), nil }
}

func newEnabledSetter(off *atomic.Bool) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		off.Store(!a.Bool(0))
		return 0, nil
	}
}

// resetContentionTimes resets the times of all threads, which is all that the library asks for.
func resetContentionTimes(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	inspectThreads(t, func(all []*rt.Thread) {
		for _, thread := range all {
			thread.Blocked.ResetElapsed()
			thread.Waited.ResetElapsed()
		}
	})
	return 0, nil
}

// fillDurations sets each element of a long[] to d, in nanoseconds.
func fillDurations(array heap.Ref, d time.Duration) (heap.Value, error) {
	elements := heap.Elements[int64](array)
	for i := range elements {
		elements[i] = int64(d)
	}
	return 0, nil
}

func copyLongs(array heap.Ref) []int64 { return slices.Clone(heap.Elements[int64](array)) }

// inspectThreads runs f on the live threads while the world is stopped.
func inspectThreads(t *rt.Thread, f func(all []*rt.Thread)) {
	t.StopTheWorld(func() { f(getLiveThreads(t)) })
}

// getLiveThreads returns the threads whose java.lang.Thread is constructed, started and
// not terminated. The world must be stopped.
func getLiveThreads(t *rt.Thread) []*rt.Thread {
	defer t.Release(t.Scope())
	return slices.DeleteFunc(t.VM.Threads.List(), func(other *rt.Thread) bool {
		obj := other.Current()
		return obj.Ref() == 0 || t.ThreadOf(obj) == nil || t.ThreadFields(obj) == heap.Null || getStatus(t, other) == 0
	})
}

// filterPlatformThreads are the only ones that the bean reports.
func filterPlatformThreads(t *rt.Thread, all []*rt.Thread) []*rt.Thread {
	return slices.DeleteFunc(all, func(other *rt.Thread) bool { return t.IsVirtual(other.Current()) })
}

// findByIDs returns the thread for each Thread.getId, or nil in its place.
func findByIDs(t *rt.Thread, all []*rt.Thread, ids []int64) (found []*rt.Thread) {
	byID := map[int64]*rt.Thread{}
	for _, other := range all {
		byID[t.Fields.Get(other.Current(), "tid").Long()] = other
	}
	for _, id := range ids {
		found = append(found, byID[id])
	}
	return found
}

// selectThreads makes a native that returns a Thread[], or null for none.
func selectThreads(choose func(t *rt.Thread, all []*rt.Thread) []*rt.Thread) rt.NativeFunc {
	return func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		var selected []heap.Handle
		inspectThreads(t, func(all []*rt.Thread) {
			for _, other := range filterPlatformThreads(t, choose(t, all)) {
				selected = append(selected, t.Handle(other.Current().Ref()))
			}
		})
		if len(selected) == 0 {
			return 0, nil
		}
		return rt.Return(t.Objects.NewArrayFrom(threadClass, selected))
	}
}

func getAllocatedBytes(t *rt.Thread, ids []int64) []int64 {
	sizes := slices.Repeat([]int64{unknown}, len(ids))
	inspectThreads(t, func(all []*rt.Thread) {
		for i, other := range findByIDs(t, filterPlatformThreads(t, all), ids) {
			if other != nil {
				sizes[i] = int64(other.Allocator.GetAllocatedBytes())
			}
		}
	})
	return sizes
}
