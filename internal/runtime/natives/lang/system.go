package lang

import (
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerSystem(n rt.Natives, o *options.Options) {
	bind := n.Of("java/lang/System")
	bind("registerNatives", rt.NoOp)
	bind("setIn0", setStream("in"))
	bind("setOut0", setStream("out"))
	bind("setErr0", setStream("err"))
	bind("currentTimeMillis", func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Long(time.Now().UnixMilli()), nil })
	bind("nanoTime", newNanoTimeNative())
	bind("arraycopy", rt.NotNull(arraycopy, 0, 2))
	bind("identityHashCode", identityHashCode)
	bind("mapLibraryName", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return rt.Return(t.Strings.NewSymbol("lib" + t.Strings.ReadSymbol(a.Object(0)) + ".so"))
	}, 0))

	bind = n.Of("java/lang/Runtime")
	bind("availableProcessors", rt.ReturnConstant(heap.Value(o.ActiveProcessorCount)))
	bind("freeMemory", newHeapUsageNative(func(used, capacity, _ int) int { return capacity - used }))
	bind("totalMemory", newHeapUsageNative(func(_, capacity, _ int) int { return capacity }))
	bind("maxMemory", newHeapUsageNative(func(_, _, limit int) int { return limit }))
	bind("gc", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		if !o.DisableExplicitGC {
			t.GC.Collect()
		}
		return 0, nil
	})

	bind = n.Of("java/lang/Shutdown")
	bind("beforeHalt", rt.NoOp)
	bind("halt0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		status := int(a.Int(0))
		t.Blocking(func() { t.VM.Halt(status) })
		return 0, nil
	})
}

// setStream sets a field of System that is final to Java code.
func setStream(field string) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		a.Method.Class.DeclaredField(field, "").Set(0, a.Ref(0).Value())
		return 0, nil
	}
}

// newNanoTimeNative counts from the machine's boot, as on HotSpot, so processes can compare
// their readings. Only Go's own clock is read without a system call.
func newNanoTimeNative() rt.NativeFunc {
	var sinceBoot unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &sinceBoot) // cannot fail
	start := time.Now()
	return func(*rt.Thread, rt.Args) (heap.Value, error) {
		return heap.Long(sinceBoot.Nano() + int64(time.Since(start))), nil
	}
}

func newHeapUsageNative(pick func(used, capacity, limit int) int) rt.NativeFunc {
	return func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Value(pick(t.VM.Heap.Usage())), nil }
}
