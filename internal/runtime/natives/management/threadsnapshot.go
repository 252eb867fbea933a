package management

import (
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

const threadSnapshot = "jdk/internal/vm/ThreadSnapshot"

// createThreadSnapshot serves HotSpotDiagnosticMXBean.dumpThreads, which asks about
// virtual threads too. A thread that has ended gets null.
func createThreadSnapshot(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var s snapshot
	inspectThreads(t, func(all []*rt.Thread) {
		if thread := t.ThreadOf(a.Object(0)); thread != nil {
			s = request{depth: rt.MaxStackTraceDepth, monitors: true}.captureThread(newLockGraph(t, all), thread)
		}
	})
	if s.thread == heap.Null {
		return 0, nil
	}
	f := t.Fill(t.Objects.NewBoot(threadSnapshot))
	f.Set("name", t.Fields.GetObject(s.thread, "name"))
	f.Set("threadStatus", heap.Value(s.status))
	f.Set("blockerObject", s.lock)
	f.Set("blockerTypeOrdinal", blockerType(s.status))
	f.Make("stackTrace", func() (heap.Handle, error) { return newFormattedTrace(t, s.trace) })
	f.Make("locks", func() (heap.Handle, error) {
		return rt.MapArray(t, threadSnapshot+"$ThreadLock", s.monitors, func(m monitor) (heap.Handle, error) {
			lock := t.Fill(t.Objects.NewBoot(threadSnapshot + "$ThreadLock"))
			lock.Set("depth", heap.Int(m.depth))
			lock.Set("obj", m.object)
			return lock.Done()
		})
	})
	return rt.Return(f.Done())
}

// newFormattedTrace has the library decide which loaders and versions the elements show.
func newFormattedTrace(t *rt.Thread, trace []stack.Position) (heap.Handle, error) {
	const elements = "[Ljava/lang/StackTraceElement;"
	array, err := t.StackTraces.NewArray(trace)
	if err != nil {
		return heap.Null, err
	}
	return t.Object(t.CallStatic("java/lang/StackTraceElement", "of", "("+elements+")"+elements, array))
}

// blockerType is the ordinal of a ThreadSnapshot.BlockerLockType.
func blockerType(status rt.Status) heap.Value {
	const parkBlocker, waitingToLock, waitingOn = 0, 1, 2
	switch status {
	case rt.StatusBlocked:
		return waitingToLock
	case rt.StatusWaiting, rt.StatusTimedWaiting:
		return waitingOn
	}
	return parkBlocker
}
