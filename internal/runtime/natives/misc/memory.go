package misc

import (
	"math/bits"
	"slices"
	"time"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/malloc"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// registerMemory binds Unsafe's allocation and its bulk operations.
func registerMemory(n rt.Natives, memory *malloc.Heap) {
	bind := n.Of(unsafeClass)
	bind("allocateMemory0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(memory.Alloc(int(a.Long(1)))), nil
	})
	bind("reallocateMemory0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(memory.Realloc(mem.Addr(a.Long(1)), int(a.Long(2)))), nil
	})
	bind("freeMemory0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		memory.Free(mem.Addr(a.Long(1)))
		return 0, nil
	})
	bind("setMemory0", newBulkNative(setMemory))
	bind("copyMemory0", newBulkNative(copyMemory))
	bind("copySwapMemory0", newBulkNative(copySwapMemory))

	bind = n.Of("jdk/internal/misc/ScopedMemoryAccess")
	bind("registerNatives", rt.NoOp)
	bind("closeScope0", closeScope)
}

// newBulkNative makes a native of an operation that finds its addresses again for each chunk, since objects may move between two.
func newBulkNative(f func(*rt.Thread, rt.Args) error) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, f(t, a) }
}

// runInChunks calls f, guarded against faults, with the offset and size of each chunk of totalSize bytes.
func runInChunks(t *rt.Thread, totalSize int64, direction rt.Direction, f func(offset, size int)) error {
	for offset, size := range t.Chunks(int(totalSize), 0, direction) {
		err := runWithFaultGuard(func() { f(offset, size) })
		if err != nil {
			return err
		}
	}
	return nil
}

func setMemory(t *rt.Thread, a rt.Args) error {
	value := byte(a.Int(4))
	return runInChunks(t, a.Long(3), rt.Ascending, func(offset, size int) {
		target := getAddress(a, 1).Plus(offset).Slice[byte](size)
		if value == 0 {
			clear(target)
			return
		}
		for i := range target {
			target[i] = value
		}
	})
}

// copyMemory moves the widest units that the addresses and the size allow, each whole.
func copyMemory(t *rt.Thread, a rt.Args) error {
	src, dst, direction := getAddress(a, 1), getAddress(a, 3), rt.Ascending
	if src < dst {
		direction = rt.Descending
	}
	log2 := uint8(bits.TrailingZeros(uint(src) | uint(dst) | uint(a.Long(5)) | 8))
	return runInChunks(t, a.Long(5), direction, func(offset, size int) {
		mem.CopyElements(getAddress(a, 3).Plus(offset), getAddress(a, 1).Plus(offset), size>>log2, log2)
	})
}

func copySwapMemory(t *rt.Thread, a rt.Args) error {
	err := copyMemory(t, a)
	if err != nil {
		return err
	}
	return runInChunks(t, a.Long(5), rt.Ascending, func(offset, size int) {
		for element := range slices.Chunk(getAddress(a, 3).Plus(offset).Slice[byte](size), int(a.Long(6))) {
			slices.Reverse(element)
		}
	})
}

// closeScope returns once no thread is in the middle of an access to shared memory
// that has just been marked closed. Any later access will see the mark.
func closeScope(t *rt.Thread, a rt.Args) (heap.Value, error) {
	isAccessing := func(other *rt.Thread) bool {
		for p, local := range other.Locals {
			if m := p.Method; m.Has(model.Scoped) && holdsArgument(m, local, a.Ref(1)) {
				return true
			}
		}
		return false
	}
	for {
		var busy bool
		t.StopTheWorld(func() {
			busy = slices.ContainsFunc(t.VM.Threads.List(), isAccessing)
			t.VM.Speculator.DeoptimizeScopedAccesses()
		})
		if !busy {
			return heap.Bool(true), nil
		}
		t.Blocking(func() { time.Sleep(50 * time.Microsecond) })
	}
}

func holdsArgument(m *model.Method, local func(slot int) heap.Value, obj heap.Ref) bool {
	slot := 0
	for _, kind := range m.Body().Params {
		if kind == classfile.Reference && local(slot).Ref() == obj {
			return true
		}
		slot += kind.Slots()
	}
	return false
}
