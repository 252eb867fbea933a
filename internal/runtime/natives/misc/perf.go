package misc

import (
	"encoding/binary"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// The library counts a few things for jstat. Here the counters work, but no other
// process can see them.
func registerPerf(n rt.Natives) {
	start := time.Now()
	bind := n.Of("jdk/internal/perf/Perf")
	bind("registerNatives", rt.NoOp)
	bind("createLong", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return newCounter(t, binary.NativeEndian.AppendUint64(nil, uint64(a.Long(4))))
	})
	bind("createByteArray", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		content := make([]byte, max(a.Int(5), 0))
		copy(content, a.Ref(4).Bytes())
		return newCounter(t, content)
	}, 4))
	bind("highResCounter", func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Value(time.Since(start)), nil })
	bind("highResFrequency", rt.ReturnConstant(heap.Value(time.Second)))
}

func newCounter(t *rt.Thread, content []byte) (heap.Value, error) {
	block, err := t.Registry.Alloc(len(content))
	if err != nil {
		return 0, err
	}
	copy(block.Slice[byte](len(content)), content)
	return rt.Return(t.Objects.NewDirectBuffer(block, len(content)))
}
