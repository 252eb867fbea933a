package misc

import (
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/natives/reflect"
	"gvm/internal/runtime/rt"
)

const unsafeClass = "jdk/internal/misc/Unsafe"

// registerUnsafe binds the natives of Unsafe that concern classes and threads.
// Argument 0 of each is the Unsafe itself.
func registerUnsafe(n rt.Natives) {
	bind := n.Of(unsafeClass)
	bind("registerNatives", rt.NoOp)
	bind("objectFieldOffset0", newFieldOffsetNative(false))
	bind("staticFieldOffset0", newFieldOffsetNative(true))
	bind("staticFieldBase0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		_, err := newFieldOffsetNative(true)(t, a)
		return reflect.FieldOf(t, a.Object(1)).Class.Mirror.Value(), err
	})
	bind("objectFieldOffset1 knownObjectFieldOffset0", getNamedFieldOffset)
	bind("arrayBaseOffset0", newArrayClassNative(func(*model.Class) int { return layout.ArrayData }))
	bind("arrayIndexScale0", newArrayClassNative(func(c *model.Class) int { return 1 << c.Log2ElementSize() }))
	bind("shouldBeInitialized0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(!t.Mirrors.GetClass(a.Object(1)).IsInitialized()), nil
	})
	bind("ensureClassInitialized0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, t.Initialize(t.Mirrors.GetClass(a.Object(1)))
	})
	bind("allocateInstance", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return rt.Return(reflect.Instantiate(t, t.Mirrors.GetClass(a.Object(1))))
	}, 1))
	bind("throwException", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.Throw(a.Object(1)) }, 1))
	bind("park", park)
	bind("unpark", unpark)
	bind("getLoadAverage0", getLoadAverage)
}

func newFieldOffsetNative(static bool) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		f := reflect.FieldOf(t, a.Object(1))
		if f.IsStatic() != static {
			return 0, model.IllegalArgumentException
		}
		return t.ExposeField(f), nil
	}
}

func getNamedFieldOffset(t *rt.Thread, a rt.Args) (heap.Value, error) {
	name := t.Strings.ReadSymbol(a.Object(2))
	if f := t.Mirrors.GetClass(a.Object(1)).DeclaredField(name, ""); f != nil {
		return t.ExposeField(f), nil
	}
	return 0, &model.Error{Class: model.InternalError, Message: name}
}

func newArrayClassNative(f func(*model.Class) int) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c := t.Mirrors.GetClass(a.Object(1))
		if !c.IsArray() {
			return 0, model.Errorf(model.IllegalArgumentException, "%s is not an array class", c)
		}
		return heap.Value(f(c)), nil
	}
}

// park waits until a time in milliseconds since the epoch, or for some nanoseconds,
// or with no limit if those are 0. An interrupt gives the permit too.
func park(t *rt.Thread, a rt.Args) (heap.Value, error) {
	t.Waited.Count++
	select {
	case <-t.Permit:
		return 0, nil
	default:
	}
	absolute, when := a.Bool(1), a.Long(2)
	timeout := rt.Duration(when, time.Nanosecond)
	if absolute {
		timeout = rt.Duration(max(when, 0), time.Millisecond) - time.Duration(time.Now().UnixNano())
	}
	switch {
	case t.Fields.Get(t.Current(), "interrupted").Bool():
	case !absolute && when == 0:
		t.BlockingAs(rt.StatusParked, t.AwaitPermit)
	case timeout > 0:
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		t.BlockingAs(rt.StatusTimedParked, func() {
			select {
			case <-t.Permit:
			case <-timer.C:
			}
		})
	}
	return 0, nil
}

func unpark(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if t.IsInstance(a.Object(1), "java/lang/Thread") {
		if target := t.ThreadOf(a.Object(1)); target != nil {
			rt.Wake(target.Permit)
		}
	}
	return 0, nil
}

func getLoadAverage(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return heap.Int(-1), nil
	}
	for i := range a.Int(2) {
		heap.Elements[float64](a.Ref(1))[i] = float64(info.Loads[i]) / (1 << unix.SI_LOAD_SHIFT)
	}
	return a.Value(2), nil
}
