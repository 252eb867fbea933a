// Package management implements the natives behind java.lang.management's beans.
//
// What gvm does not measure it declares unsupported, through the flags that the
// library has for that.
package management

import (
	"os"
	"slices"
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/trace"
)

// Register binds the package's natives.
func Register(n rt.Natives, o *options.Options) {
	bind := n.Of("sun/management/VMManagementImpl")
	start := time.Now()
	registerRuntime(bind, o, start)
	registerVMOptions(n, o)
	registerVerbosity(n, o, trace.KindClassLoad, "-verbose:class", "ClassLoadingImpl", "VerboseClass")
	registerVerbosity(n, o, trace.KindGC, "-verbose:gc", "MemoryImpl", "VerboseGC")
	new(threads).register(n, bind)
	(&memory{start: start, initialHeapSize: int(o.InitialHeapSize)}).register(n)
	new(system).register(n)

	// RMI, which serves the beans remotely, collects now and then if nothing else does.
	n.Of("sun/rmi/transport/GC")("maxObjectInspectionAge", newMetricNative(func(vm *rt.Runtime) int64 {
		_, full := vm.Collections.GetTotals()
		return min(time.Since(start), time.Since(full.LastEnd)).Milliseconds()
	}))
}

// newMetricNative makes a native that reports a number.
func newMetricNative[T ~int | ~int64 | ~uint64](get func(vm *rt.Runtime) T) rt.NativeFunc {
	return func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Value(get(t.VM)), nil }
}

func registerRuntime(bind rt.Binder, o *options.Options, start time.Time) {
	const interfaceVersion = "4.0" // of HotSpot's jmm.h
	bind("getVersion0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(t.Strings.New(interfaceVersion)) })
	bind("initOptionalSupportFields", declareSupport)
	bind("endAOTRecording", rt.ReturnConstant(heap.Bool(false))) // none is ever in progress
	bind("getProcessId", rt.ReturnConstant(heap.Value(os.Getpid())))
	bind("getAvailableProcessors", rt.ReturnConstant(heap.Value(o.ActiveProcessorCount)))
	bind("getVmArguments0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(t.Strings.NewArray(o.VMArgs)) })
	bind("getStartupTime", rt.ReturnConstant(heap.Long(start.UnixMilli())))
	bind("getUptime0", newMetricNative(func(*rt.Runtime) int64 { return time.Since(start).Milliseconds() }))
	bind("getTotalCompileTime", newMetricNative(func(vm *rt.Runtime) int64 { return time.Duration(vm.CompileTime.Load()).Milliseconds() }))
	bind("getUnloadedClassCount", newMetricNative(func(vm *rt.Runtime) int { return vm.Collections.GetHistory().UnloadedClasses }))
	bind("getTotalClassCount", newMetricNative(func(vm *rt.Runtime) int {
		count := vm.Collections.GetHistory().UnloadedClasses
		for c := range vm.Registry.EachClass {
			if c.File != nil {
				count++
			}
		}
		return count
	}))
}

// registerVerbosity binds a bean's switch for a log. The logged events are fixed at start-up.
func registerVerbosity(n rt.Natives, o *options.Options, kind trace.Kind, flag, bean, property string) {
	on := slices.ContainsFunc(o.Logs, func(l options.Log) bool { return l.Kinds&kind != 0 && l.Output == options.Stdout })
	n.Of("sun/management/VMManagementImpl")("get"+property, rt.ReturnConstant(heap.Bool(on)))
	n.Of("sun/management/"+bean)("set"+property, func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		if requested := a.Bool(a.Last()); requested != on {
			return 0, model.Errorf(model.UnsupportedOperationException, "gvm cannot switch %s while it runs; use the command line", flag)
		}
		return 0, nil
	})
}

func declareSupport(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	for _, name := range []string{
		"currentThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport", "threadAllocatedMemorySupport",
		"threadContentionMonitoringSupport", "compTimeMonitoringSupport",
	} {
		a.Method.Class.DeclaredField(name, "Z").Set(0, heap.Bool(true))
	}
	return 0, nil
}
