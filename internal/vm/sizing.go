package vm

import (
	"cmp"
	"fmt"
	"math"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/container"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// applyResourceLimits derives the defaults from the limits of the machine or container. It sets
// o.ActiveProcessorCount, and returns the heap's configuration.
func applyResourceLimits(o *options.Options) (gc.Config, error) {
	machine := container.ReadMachineLimits()
	limits := machine.ApplyControlGroups()
	o.ActiveProcessorCount = cmp.Or(o.ActiveProcessorCount, limits.Processors)
	heap, err := newHeapConfig(o, limits.Memory)
	if err != nil || limits.Memory == machine.Memory {
		return heap, err
	}
	// A container is killed if its resident memory exceeds the limit. So the young generation's two semispaces get
	// at most a third of the memory that a full heap leaves.
	if budget := (limits.Memory - heap.Max) / 3; heap.Young == 0 && budget > 0 && heap.Span()-heap.Max > budget {
		heap.Young = budget / 2
	}
	// Without a memory limit, Go lets its heap, which holds the classes, grow well past the live size. The lower
	// bound of half the container's memory keeps Go from collecting continuously.
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(int64(max(limits.Memory-heap.Span(), limits.Memory/2)))
	}
	return heap, nil
}

// maxAddressableHeap returns the largest default heap that fits under ulimit -v, with address space left for
// thread stacks.
func maxAddressableHeap() int {
	const reserved = 9 * mem.GB / 4 // by Go, for code and classes, and for the JDK's image
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_AS, &limit) // cannot fail
	return (int(min(limit.Cur, math.MaxInt64)) - reserved) / 3
}

func newHeapConfig(o *options.Options, memory int) (gc.Config, error) {
	c := gc.Config{Max: int(o.MaxHeapSize), Initial: int(o.InitialHeapSize), Young: int(o.YoungSize), Poison: o.GCALot || o.GCALotAtAllSafepoints}
	c.Workers = o.ActiveProcessorCount
	if o.ReproducibleOutput {
		// Identity hashes depend on addresses, which vary with parallel copying and with the adaptive young size.
		c.Workers = 1
		c.Young = cmp.Or(c.Young, min(64*mem.MB, cmp.Or(c.Max, layout.MaxHeapSize)/3))
	}
	if c.Max == 0 {
		share := memory / 4
		if o.MaxRAMPercentage > 0 {
			share = int(float64(memory) * o.MaxRAMPercentage / 100)
		}
		c.Max = max(mem.AlignUp(min(share, maxAddressableHeap(), layout.MaxHeapSize), mem.HugePage), mem.HugePage, c.Initial)
	}
	if c.Max > layout.MaxHeapSize {
		return c, fmt.Errorf("the maximum heap size is too large: the limit is %d GB", layout.MaxHeapSize/mem.GB)
	}
	return c, nil
}
