package lang

import (
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/monitor"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// A virtual thread is an ordinary one here, since goroutines are cheap: told that
// there are no continuations, the library falls back to BoundVirtualThread.
func registerThread(n rt.Natives) {
	n.Of("jdk/internal/vm/ContinuationSupport")("isSupported0", rt.ReturnConstant(heap.Bool(false)))
	n.Of("jdk/internal/vm/Continuation")("registerNatives pin unpin", rt.NoOp)

	bind := n.Of("java/lang/Thread")
	bind("registerNatives", rt.NoOp)
	bind("currentThread currentCarrierThread", currentThread)
	bind("start0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.Start(a.Object(0)) })
	bind("yield yield0", yield)
	bind("sleep", sleep(time.Millisecond))
	bind("sleep0 sleepNanos0", sleep(time.Nanosecond))
	bind("stop0", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.Stop(a.Object(0), a.Object(1)) }, 1))
	bind("resume0", rt.NoOp) // stop calls it; gvm lacks suspend0, so there is none to resume
	bind("interrupt0", interrupt)
	bind("clearInterruptEvent", rt.NoOp)
	bind("holdsLock", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) { return heap.Bool(monitor.Holds(t, a.Ref(0))), nil }, 0))
	bind("getThreads", getThreads)
	bind("dumpThreads", dumpThreads)
	bind("getStackTrace0", getStackTrace)
	bind("getNextThreadIdOffset", newThreadIDCounter)
	bind("setPriority0", setPriority)
	bind("setNativeName", rt.NoOp) // a goroutine has no thread of its own to name
}

func currentThread(t *rt.Thread, _ rt.Args) (heap.Value, error) { return t.Current().Value(), nil }

func yield(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	t.Blocking(func() {
		runtime.Gosched()
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // the thread that is awaited may have a slot but no core
	})
	return 0, nil
}

func sleep(unit time.Duration) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if a.Long(0) < 0 {
			return 0, errNegativeTimeout
		}
		if !t.TakeInterrupt() && sleepFor(t, rt.Duration(a.Long(0), unit)) {
			return 0, nil
		}
		if t.IsVirtual(t.Current()) {
			return 0, model.InterruptedException
		}
		return 0, model.Errorf(model.InterruptedException, "sleep interrupted")
	}
}

// sleepFor reports whether duration has passed without an interrupt.
func sleepFor(t *rt.Thread, duration time.Duration) bool {
	t.Waited.Count++
	timer := time.NewTimer(duration)
	defer timer.Stop()
	for expired := false; !expired; {
		t.BlockingAs(rt.StatusSleeping, func() {
			select {
			case <-timer.C:
				expired = true
			case <-t.Interrupt:
			}
		})
		if t.TakeInterrupt() {
			return false
		}
	}
	return true
}

// interrupt wakes a thread whose interrupted field the library has set.
func interrupt(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if target := t.ThreadOf(a.Object(0)); target != nil {
		target.WakeForInterrupt()
	}
	return 0, nil
}

// setPriority only records the priority, as HotSpot does on Linux.
func setPriority(t *rt.Thread, a rt.Args) (heap.Value, error) {
	t.Fields.Set(t.ThreadFields(a.Object(0)), "priority", a.Value(1))
	return 0, nil
}

func getThreads(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var alive []heap.Handle
	t.StopTheWorld(func() {
		for _, other := range t.VM.Threads.List() {
			obj := t.Handle(other.Current().Ref())
			if obj != heap.Null && t.ThreadOf(obj) != nil && t.ThreadFields(obj) != heap.Null && !t.IsVirtual(obj) {
				alive = append(alive, obj)
			}
		}
	})
	return rt.Return(t.Objects.NewArrayFrom(a.Method.Class.Name, alive))
}

// dumpThreads returns the whole stack traces of a Thread[], all from one moment.
func dumpThreads(t *rt.Thread, a rt.Args) (heap.Value, error) {
	threads := make([]heap.Handle, a.Ref(0).Len())
	for i := range threads {
		threads[i] = t.Handle(a.Ref(0).Elem(i))
	}
	traces := captureTraces(t, threads, math.MaxInt)
	return rt.Return(rt.MapArray(t, "[L"+stackTraceElement+";", traces, func(trace threadTrace) (heap.Handle, error) { return trace.newArray(t) }))
}

func getStackTrace(t *rt.Thread, a rt.Args) (heap.Value, error) {
	return rt.Return(captureTraces(t, []heap.Handle{a.Object(0)}, rt.MaxStackTraceDepth)[0].newArray(t))
}

type threadTrace struct {
	isAlive   bool
	positions []stack.Position
}

func captureTraces(t *rt.Thread, threads []heap.Handle, maxDepth int) []threadTrace {
	traces := make([]threadTrace, len(threads))
	t.StopTheWorld(func() {
		for i, obj := range threads {
			if target := t.ThreadOf(obj); target != nil {
				traces[i] = threadTrace{true, t.StackTraces.Capture(target, maxDepth)}
			}
		}
	})
	return traces
}

// newArray returns a StackTraceElement[], or null if the thread was not alive.
func (trace threadTrace) newArray(t *rt.Thread) (heap.Handle, error) {
	if !trace.isAlive {
		return heap.Null, nil
	}
	return t.StackTraces.NewArray(trace.positions)
}

// newThreadIDCounter is called once, when only the main thread has an id.
func newThreadIDCounter(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	counter, err := t.Registry.Alloc(8)
	if err == nil {
		counter.SetU64(uint64(t.Fields.Get(t.Current(), "tid")) + 1)
	}
	return heap.Value(counter), err
}
