package management

import (
	"cmp"
	"iter"
	"math"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// snapshot is what a ThreadInfo is made from. Its thread is Null if no thread has the requested id.
type snapshot struct {
	thread, lock, lockOwner heap.Handle
	status                  rt.Status
	isInNative              bool
	blocked, waited         waitTotals
	trace                   []stack.Position
	monitors                []monitor
	synchronizers           []heap.Handle
}

// waitTotals describes a thread's waits of one kind.
type waitTotals struct {
	count  int64
	millis int64 // -1 unless contention monitoring is enabled
}

func readWaitTotals(vm *rt.Runtime, s *rt.WaitStatistics) waitTotals {
	if vm.ContentionMonitoring.Load() {
		return waitTotals{s.Count, s.Elapsed().Milliseconds()}
	}
	return waitTotals{s.Count, -1}
}

// request says which threads to describe, and how fully.
type request struct {
	ids                     []int64 // nil for all
	depth                   int
	monitors, synchronizers bool
}

func (r request) captureAll(t *rt.Thread) (snapshots []snapshot) {
	if r.synchronizers {
		t.GC.InspectHeap(func(objects iter.Seq[heap.Ref]) {
			snapshots = r.captureStopped(t, getLiveThreads(t), findOwnedSynchronizers(t, objects))
		})
	} else {
		inspectThreads(t, func(all []*rt.Thread) { snapshots = r.captureStopped(t, all, nil) })
	}
	return snapshots
}

// captureStopped describes the requested threads among all. The world must be stopped.
func (r request) captureStopped(t *rt.Thread, all []*rt.Thread, synchronizers map[*rt.Thread][]heap.Handle) []snapshot {
	g := newLockGraph(t, all)
	selected := filterPlatformThreads(t, all)
	if r.ids != nil {
		selected = findByIDs(t, selected, r.ids)
	}
	snapshots := make([]snapshot, len(selected))
	for i, thread := range selected {
		if thread != nil {
			snapshots[i] = r.captureThread(g, thread)
			snapshots[i].synchronizers = synchronizers[thread]
		}
	}
	return snapshots
}

func (r request) captureThread(g lockGraph, thread *rt.Thread) snapshot {
	t := g.t
	s := snapshot{
		thread: t.Handle(thread.Current().Ref()), status: getStatus(t, thread),
		blocked: readWaitTotals(t.VM, &thread.Blocked), waited: readWaitTotals(t.VM, &thread.Waited), trace: t.StackTraces.Capture(thread, r.depth),
	}
	s.isInNative = thread != t && s.status == rt.StatusRunnable && isInNativeMethod(thread)
	lock, owner := g.getAwaitedLock(thread)
	switch {
	case owner != nil:
		s.lock, s.lockOwner = lock, t.Handle(owner.Current().Ref())
	case s.status == rt.StatusBlocked: // the monitor is free, and the thread has yet to wake
		s.status = rt.StatusRunnable
	default:
		s.lock = lock
	}
	if r.monitors {
		s.monitors = listMonitors(t, thread, len(s.trace))
	}
	return s
}

func isInNativeMethod(thread *rt.Thread) bool {
	for newest := range thread.Positions {
		return newest.Method.IsNative()
	}
	return false
}

func (s snapshot) newThreadInfo(t *rt.Thread) (_ heap.Handle, err error) {
	if s.thread == heap.Null {
		return heap.Null, nil
	}
	const inNativeFlag = 0x400000
	state := heap.Value(s.status)
	if s.isInNative {
		state |= inNativeFlag
	}
	args := []rt.Arg{s.thread, state, s.lock, s.lockOwner, heap.Long(s.blocked.count), heap.Long(s.blocked.millis), heap.Long(s.waited.count), heap.Long(s.waited.millis)}
	add := func(array heap.Handle, failure error) { args, err = append(args, array), cmp.Or(err, failure) }
	add(t.StackTraces.NewArray(s.trace))
	monitors, depths := make([]heap.Handle, len(s.monitors)), make([]int32, len(s.monitors))
	for i, m := range s.monitors {
		monitors[i], depths[i] = m.object, m.depth
	}
	add(t.Objects.NewArrayFrom("java/lang/Object", monitors))
	add(rt.NewPrimitiveArray(t, classfile.Int, depths))
	add(t.Objects.NewArrayFrom("java/lang/Object", s.synchronizers))
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(threadInfo,
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V", args...)
}

const threadInfo = "java/lang/management/ThreadInfo"

func (r request) newThreadInfos(t *rt.Thread) (heap.Handle, error) {
	if r.depth < 0 {
		r.depth = math.MaxInt32
	}
	return rt.MapArray(t, threadInfo, r.captureAll(t), func(s snapshot) (heap.Handle, error) { return s.newThreadInfo(t) })
}

func getThreadInfo(t *rt.Thread, a rt.Args) (heap.Value, error) {
	infos, err := request{ids: copyLongs(a.Ref(0)), depth: int(a.Int(1))}.newThreadInfos(t)
	for i := 0; err == nil && i < a.Ref(2).Len(); i++ {
		a.Ref(2).SetElem(i, infos.Ref().Elem(i))
	}
	return 0, err
}

func dumpThreads(t *rt.Thread, a rt.Args) (heap.Value, error) {
	r := request{monitors: a.Bool(1), synchronizers: a.Bool(2), depth: int(a.Int(3))}
	if a.Ref(0) != 0 {
		r.ids = copyLongs(a.Ref(0))
	}
	return rt.Return(r.newThreadInfos(t))
}
