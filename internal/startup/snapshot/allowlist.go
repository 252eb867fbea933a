package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// A nativeAllowlist rejects native calls outside the allowlist while a snapshot is created.
type nativeAllowlist struct {
	violation     error // the first rejected call, or nil
	deferredCalls []deferredCall
}

// A deferredCall is a call of a native whose effect is outside the heap. Each run repeats it after the
// restore.
type deferredCall struct {
	method   model.MethodID
	receiver heap.Handle
	args     []heap.Value // primitives
}

func (c deferredCall) invoke(t *rt.Thread) error {
	var args []rt.Arg
	if c.receiver != heap.Null {
		defer t.VM.Heap.GlobalHandles.Free(c.receiver)
		args = append(args, c.receiver)
	}
	for _, v := range c.args {
		args = append(args, v)
	}
	_, err := t.Call(t.Registry.Method(c.method), args...)
	return err
}

// newNativeAllowlist wraps the natives of a VM that has not started.
func newNativeAllowlist(natives rt.Natives) *nativeAllowlist {
	s := &nativeAllowlist{}
	for class, list := range natives {
		for i, native := range list {
			name, _, _ := strings.Cut(native.Name, "(")
			list[i].Func = s.wrap(class, name, native.Func)
		}
	}
	return s
}

func (s *nativeAllowlist) wrap(class, name string, f rt.NativeFunc) rt.NativeFunc {
	switch class + "." + name {
	case "java/lang/Thread.start0", "jdk/internal/misc/Signal.handle0":
		return s.deferCall
	case "jdk/internal/misc/CDS.getRandomSeedForDumping":
		return rt.ReturnConstant(1) // for the library not to read the clock; see reseed
	case "java/io/UnixFileSystem.canonicalize0", "java/io/UnixFileSystem.getBooleanAttributes0":
		return s.allowPlaceholderPaths(f)
	}
	if isAllowed(class, name) {
		return f
	}
	return s.rejectCall
}

// isAllowed reports whether a native reads only the VM and its Config, and changes
// only what a snapshot holds.
func isAllowed(class, name string) bool {
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	switch class {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/Double", "java/lang/Float", "java/lang/Math", "java/lang/Module",
		"java/lang/StrictMath", "java/lang/String", "java/lang/StringUTF16", "java/lang/Throwable",
		"java/lang/invoke/MethodHandleNatives", "java/lang/reflect/Array", "java/security/AccessController",
		"java/util/concurrent/atomic/AtomicLong", "jdk/internal/loader/BootLoader", "jdk/internal/loader/NativeLibraries",
		"jdk/internal/misc/CDS", "jdk/internal/misc/PreviewFeatures", "jdk/internal/reflect/Reflection",
		"jdk/internal/reflect/ConstantPool", "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
		"jdk/internal/reflect/NativeConstructorAccessorImpl",
		"jdk/internal/reflect/NativeMethodAccessorImpl", "jdk/internal/util/SystemProps$Raw", "jdk/internal/vm/ContinuationSupport":
		return true
	case "java/io/FileDescriptor":
		return isOneOf("initIDs getHandle getAppend")
	case "jdk/internal/jimage/NativeImageBuffer", "sun/nio/fs/UnixNativeDispatcher":
		return isOneOf("getNativeMap init getcwd") // the classes that keep their results are discarded; see preinitializer
	case "java/lang/Object":
		return !isOneOf("wait wait0")
	case "java/lang/Runtime":
		return isOneOf("availableProcessors maxMemory")
	case "java/lang/System":
		return !isOneOf("currentTimeMillis nanoTime")
	case "java/lang/Thread":
		return isOneOf("registerNatives currentThread currentCarrierThread holdsLock getNextThreadIdOffset setPriority0 ensureMaterializedForStackWalk")
	case "java/lang/ref/Finalizer", "java/lang/ref/PhantomReference", "java/lang/ref/Reference":
		return !isOneOf("waitForReferencePendingList")
	case "jdk/internal/misc/Signal":
		return isOneOf("findSignal0")
	case "jdk/internal/misc/Unsafe":
		return !isOneOf("allocateMemory0 reallocateMemory0 freeMemory0 getLoadAverage0 park unpark")
	case "jdk/internal/misc/VM":
		return isOneOf("initialize")
	case "jdk/internal/perf/Perf":
		return isOneOf("registerNatives createLong")
	}
	return isOneOf("registerNatives initIDs")
}

func (s *nativeAllowlist) rejectCall(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	s.recordViolation(fmt.Errorf("boot calls %s", a.Method))
	return 0, s.violation
}

// recordViolation records violation, unless it is nil or there is an earlier one.
func (s *nativeAllowlist) recordViolation(violation error) {
	s.violation = cmp.Or(s.violation, violation)
}

func (s *nativeAllowlist) deferCall(t *rt.Thread, a rt.Args) (heap.Value, error) {
	c := deferredCall{method: a.Method.ID}
	for i := range a.Method.Body().Params {
		if i == 0 && !a.Method.IsStatic() {
			c.receiver = t.VM.Heap.GlobalHandles.New(heap.Strong, a.Ref(0))
		} else {
			c.args = append(c.args, a.Value(i))
		}
	}
	s.deferredCalls = append(s.deferredCalls, c)
	return 0, nil
}

// allowPlaceholderPaths allows f only for paths that contain the placeholder, which boot uses as its
// class path. The objects built from the results are discarded.
func (s *nativeAllowlist) allowPlaceholderPaths(f rt.NativeFunc) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		path := a.Object(1)
		if t.IsInstance(path, "java/io/File") {
			path = t.Fields.GetObject(path, "path")
		}
		if !strings.Contains(t.Strings.Read(path), placeholder) {
			return s.rejectCall(t, a)
		}
		return f(t, a)
	}
}
