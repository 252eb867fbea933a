package management

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

const flagClass = "com/sun/management/internal/Flag"

// An optionValue makes the Boolean, Long, Double or String that is a VM option's value.
type optionValue func(t *rt.Thread) (heap.Handle, error)

func boolValue(b bool) optionValue {
	return func(t *rt.Thread) (heap.Handle, error) { return t.Objects.Box(classfile.Boolean, heap.Bool(b)) }
}

func longValue[T int | uint64](n T) optionValue {
	return func(t *rt.Thread) (heap.Handle, error) { return t.Objects.Box(classfile.Long, heap.Long(int64(n))) }
}

func doubleValue(x float64) optionValue {
	return func(t *rt.Thread) (heap.Handle, error) { return t.Objects.Box(classfile.Double, heap.Double(x)) }
}

func stringValue(s string) optionValue {
	return func(t *rt.Thread) (heap.Handle, error) { return t.Strings.New(s) }
}

// listVMOptions returns the options that HotSpotDiagnosticMXBean reports. Each value describes
// what the VM does, so that of an ignored flag does not depend on the command line.
func listVMOptions(vm *rt.Runtime, o *options.Options) map[string]optionValue {
	const defaultAutoBoxCacheMax, defaultMaxRAMPercentage = 127, 25
	_, _, maxHeapSize := vm.Heap.Usage()
	autoBoxCacheMax, _ := strconv.Atoi(o.Properties[options.IntegerCacheProperty]) // 0 if it is not set
	codeCacheSize := 0
	if vm.Frames.Code != nil {
		codeCacheSize = vm.Frames.Code.Size()
	}
	values := map[string]optionValue{
		"ObjectAlignmentInBytes": longValue(layout.ObjectAlign),
		"MaxJavaStackTraceDepth": longValue(rt.MaxStackTraceDepth),
		"MaxHeapSize":            longValue(maxHeapSize),
		"InitialHeapSize":        longValue(o.InitialHeapSize),
		"MaxRAMPercentage":       doubleValue(cmp.Or(o.MaxRAMPercentage, defaultMaxRAMPercentage)),
		"MaxMetaspaceSize":       longValue(vm.Registry.Metadata.Size()),
		"MaxDirectMemorySize":    longValue(o.MaxDirectMemorySize),
		"ThreadStackSize":        longValue(vm.StackSize / mem.KB),
		"ReservedCodeCacheSize":  longValue(codeCacheSize),
		"AutoBoxCacheMax":        longValue(max(autoBoxCacheMax, defaultAutoBoxCacheMax)),
		"ActiveProcessorCount":   longValue(o.ActiveProcessorCount),
		"ErrorFile":              stringValue(o.ErrorFile),
		"OnOutOfMemoryError":     stringValue(o.OnOutOfMemoryError),
		"HeapDumpPath":           stringValue(""),

		"BackgroundCompilation":          boolValue(o.BackgroundCompilation),
		"TieredStopAtLevel":              longValue(o.TieredStopAtLevel),
		"CompileThresholdScaling":        doubleValue(o.CompileThresholdScaling),
		"PerMethodRecompilationCutoff":   longValue(o.PerMethodRecompilationCutoff),
		"PerBytecodeRecompilationCutoff": longValue(o.PerBytecodeRecompilationCutoff),
	}
	for _, name := range []string{"UseCompressedOops", "UseCompressedClassPointers", "UseCompactObjectHeaders", "CompactStrings", "UseTLAB", "UseContainerSupport"} {
		values[name] = boolValue(true)
	}
	for _, name := range []string{
		"UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "ExplicitGCInvokesConcurrent", "UseStringDeduplication",
		"UseLargePages", "UseNUMA", "AlwaysPreTouch", "HeapDumpOnOutOfMemoryError", "UseBiasedLocking", "UsePerfData", "EnableJVMCI", "UseJVMCICompiler",
	} {
		values[name] = boolValue(false)
	}
	for name, on := range o.BooleanFlags() {
		values[name] = boolValue(on)
	}
	return values
}

func registerVMOptions(n rt.Natives, o *options.Options) {
	n.Of("com/sun/management/internal/HotSpotDiagnostic")("dumpHeap0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		return 0, model.Errorf(model.UnsupportedOperationException, "gvm does not write heap dumps")
	})
	bind := n.Of(flagClass)
	bind("initialize", rt.NoOp)
	bind("getInternalFlagCount", newMetricNative(func(vm *rt.Runtime) int { return len(listVMOptions(vm, o)) }))
	bind("getFlags", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return getFlags(t, o, a.Object(0), a.Object(1)) })
}

// getFlags fills the array flags with the options in the array names, or with all if that is
// null, and returns how many exist.
func getFlags(t *rt.Thread, o *options.Options, names, flags heap.Handle) (heap.Value, error) {
	values := listVMOptions(t.VM, o)
	requested := slices.Sorted(maps.Keys(values))
	if names != heap.Null {
		requested = make([]string, names.Ref().Len())
		for i := range requested {
			requested[i] = t.Strings.Read(t.Handle(names.Ref().Elem(i)))
		}
	}
	count := 0
	for _, name := range requested {
		if values[name] == nil || count == flags.Ref().Len() {
			continue
		}
		flag, err := newFlag(t, name, values[name], findOrigin(o, name))
		if err != nil {
			return 0, err
		}
		flags.Ref().SetElem(count, flag.Ref())
		count++
	}
	return heap.Value(count), nil
}

// findOrigin returns the name of a VMOption.Origin.
func findOrigin(o *options.Options, name string) string {
	switch {
	case o.IsSpecified(name) || name == "ThreadStackSize" && o.StackSize != 0:
		return "VM_CREATION"
	case name == "MaxHeapSize" || name == "ActiveProcessorCount":
		return "ERGONOMIC"
	}
	return "DEFAULT"
}

func newFlag(t *rt.Thread, name string, value optionValue, origin string) (heap.Handle, error) {
	origins, err := t.BootClass("com/sun/management/VMOption$Origin")
	if err != nil {
		return heap.Null, err
	}
	f := t.Fill(t.Objects.NewBoot(flagClass))
	f.String("name", name)
	f.Make("value", func() (heap.Handle, error) { return value(t) })
	f.Set("origin", origins.DeclaredField(origin, "").Get(0))
	f.Set("external", heap.Bool(true))
	return f.Done()
}
