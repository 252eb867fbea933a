package misc

import (
	"runtime/debug"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// registerAccess binds Unsafe's loads and stores. Each takes an object and an
// offset, or null and an address.
func registerAccess(n rt.Natives) {
	bind := n.Of(unsafeClass)
	for _, name := range []string{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference"} {
		bind("get"+name, newAccessNative(get))
		bind("get"+name+"Volatile", newAccessNative(getVolatile))
		bind("put"+name, newAccessNative(put))
		bind("put"+name+"Volatile", newAccessNative(putVolatile))
	}
	for _, name := range []string{"Int", "Long", "Reference"} {
		bind("compareAndSet"+name, newAccessNative(compareAndSet))
		bind("compareAndExchange"+name, newAccessNative(compareAndExchange))
	}
	bind("loadFence storeFence fullFence", func(*rt.Thread, rt.Args) (heap.Value, error) {
		mem.Fence()
		return 0, nil
	})
	n.Of("java/util/concurrent/atomic/AtomicLong")("VMSupportsCS8", rt.ReturnConstant(heap.Bool(true)))
}

// getAddress reads an object and an offset from the arguments that start at first.
func getAddress(a rt.Args, first int) mem.Addr {
	offset := int(a.Long(first + 1))
	if offset >= layout.StaticOffset {
		return mem.Addr(offset - layout.StaticOffset)
	}
	return a.Ref(first).At(offset)
}

func newAccessNative(f func(at mem.Addr, a rt.Args) heap.Value) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (v heap.Value, err error) {
		if a.Ref(1) != 0 {
			return f(getAddress(a, 1), a), nil
		}
		err = runWithFaultGuard(func() { v = f(getAddress(a, 1), a) })
		return v, err
	}
}

// runWithFaultGuard runs f, which touches memory that may be a mapped file since truncated.
func runWithFaultGuard(f func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil { // f can panic in no other way
			err = model.Errorf(model.InternalError, "a fault occurred in an unsafe memory access operation")
		}
	}()
	f()
	return nil
}

func get(at mem.Addr, a rt.Args) heap.Value {
	kind := a.Method.Body().Result
	if kind == classfile.Boolean {
		return heap.Bool(at.U8() != 0)
	}
	return heap.Load(at, kind)
}

func getVolatile(at mem.Addr, a rt.Args) heap.Value {
	defer mem.Acquire()
	return get(at, a)
}

func operandKind(a rt.Args) classfile.Kind { return a.Method.Body().Params[3] }

func put(at mem.Addr, a rt.Args) heap.Value {
	heap.Store(at, operandKind(a), a.Value(3))
	return 0
}

func putVolatile(at mem.Addr, a rt.Args) heap.Value {
	heap.StoreVolatile(at, operandKind(a), a.Value(3))
	return 0
}

func compareAndSet(at mem.Addr, a rt.Args) heap.Value {
	defer mem.AfterAtomic()
	kind, expected, v := operandKind(a), a.Value(3), a.Value(4)
	if kind == classfile.Long {
		return heap.Bool(at.Atomic64().CompareAndSwap(uint64(expected), uint64(v)))
	}
	if kind == classfile.Reference {
		heap.MarkCardsDirty(at, layout.RefSize)
	}
	return heap.Bool(at.Atomic32().CompareAndSwap(uint32(expected), uint32(v)))
}

func compareAndExchange(at mem.Addr, a rt.Args) heap.Value {
	kind, expected := operandKind(a), a.Value(3)
	if kind != classfile.Long {
		expected = heap.Int(expected.Int())
	}
	for !compareAndSet(at, a).Bool() {
		if witness := heap.LoadVolatile(at, kind); witness != expected {
			return witness
		}
	}
	return expected
}
