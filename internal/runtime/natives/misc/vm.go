package misc

import (
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerVM(n rt.Natives, o *options.Options) {
	bind := n.Of("jdk/internal/misc/VM")
	bind("initialize", rt.NoOp)
	bind("latestUserDefinedLoader0", latestUserDefinedLoader)
	bind("getuid", newIDNative(unix.Getuid))
	bind("geteuid", newIDNative(unix.Geteuid))
	bind("getgid", newIDNative(unix.Getgid))
	bind("getegid", newIDNative(unix.Getegid))
	bind("getNanoTimeAdjustment", getNanoTimeAdjustment)
	bind("getRuntimeArguments", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(t.Strings.NewArray(o.VMArgs)) })

	// There is no class data archive to read or to write.
	bind = n.Of("jdk/internal/misc/CDS")
	bind("isDumpingClassList0 isDumpingArchive0 isSharingEnabled0 getCDSConfigStatus needsClassInitBarrier0", rt.ReturnConstant(0))
	// Unless it is 0, this replaces the clock as the salt of Set.of and Map.of.
	bind("getRandomSeedForDumping", rt.ReturnConstant(heap.Bool(o.ReproducibleOutput)))
	bind("initializeFromArchive", rt.NoOp)

	n.Of("jdk/internal/misc/PreviewFeatures")("isPreviewEnabled", rt.ReturnConstant(heap.Bool(o.EnablePreview)))
	n.Of("jdk/internal/vm/ForeignLinkerSupport")("isSupported0", rt.ReturnConstant(heap.Bool(false)))
	n.Of("jdk/internal/vm/VMSupport")("getVMTemporaryDirectory", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return rt.Return(t.Strings.New(temporaryDirectory))
	})

	// The Vector API runs its fallbacks in Java, on vectors of the least size.
	bind = n.Of("jdk/internal/vm/vector/VectorSupport")
	bind("registerNatives", rt.NoOp)
	bind("getMaxLaneCount", rt.ReturnConstant(heap.Int(-1)))
	bind("getCPUFeatures", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(t.Strings.New("")) })
}

func newIDNative(get func() int) rt.NativeFunc {
	return func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Value(get()), nil }
}

func latestUserDefinedLoader(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	for c := range t.Callers(0) {
		if !c.Loader.Privileged && !c.Loader.Reflective {
			return c.Loader.Object.Value(), nil
		}
	}
	return 0, nil
}

// getNanoTimeAdjustment returns the nanoseconds since a given second, or -1 if that is too far off.
func getNanoTimeAdjustment(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	now := time.Now()
	seconds := now.Unix() - a.Long(0)
	if seconds >= 1<<32 || seconds <= -1<<32 {
		return heap.Long(-1), nil
	}
	return heap.Long(seconds*int64(time.Second) + int64(now.Nanosecond())), nil
}
