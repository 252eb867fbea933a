package mem

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func newTestPool(t *testing.T, size int) *Pool {
	region, err := Map(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(region.Unmap)
	return NewPool(region)
}

// TestPoolRandomOperations checks that blocks are zeroed and disjoint, and that the pool
// is one block again once all are freed.
func TestPoolRandomOperations(t *testing.T) {
	const poolSize = 1 * MB
	pool, random := newTestPool(t, poolSize), rand.New(rand.NewPCG(1, 2))
	var blocks []Region
	usedSize, failureCount := 0, 0
	freeBlockAt := func(index int) {
		block := blocks[index]
		if slices.Min(block.Start.Slice[byte](block.Size())) != 1 {
			t.Fatalf("block %+v has been overwritten", block)
		}
		pool.Free(block)
		blocks, usedSize = slices.Delete(blocks, index, index+1), usedSize-block.Size()
	}
	for range 20_000 {
		if len(blocks) > 0 && random.IntN(5) < 2 {
			freeBlockAt(random.IntN(len(blocks)))
			continue
		}
		size := 1 + random.IntN(1<<random.IntN(14))
		block, ok := pool.Alloc(size)
		if !ok {
			failureCount++
			continue
		}
		data := block.Start.Slice[byte](block.Size())
		if block.Size() != AlignUp(size, 8) || block.Start%8 != 0 || slices.Max(data) != 0 {
			t.Fatalf("Alloc(%d) returned %+v, which is misaligned or not zero", size, block)
		}
		for i := range data {
			data[i] = 1
		}
		blocks, usedSize = append(blocks, block), usedSize+block.Size()
		if pool.GetUsedSize() != usedSize {
			t.Fatalf("GetUsedSize is %d, expected %d", pool.GetUsedSize(), usedSize)
		}
	}
	if failureCount == 0 {
		t.Error("the pool was never full")
	}
	for len(blocks) > 0 {
		freeBlockAt(random.IntN(len(blocks)))
	}
	whole, _ := pool.Alloc(poolSize)
	if whole != pool.Region {
		t.Errorf("Alloc(%d) of the empty pool returned %+v, expected %+v", poolSize, whole, pool.Region)
	}
}

func TestPoolCoalescesFreeBlockWithUnusedEnd(t *testing.T) {
	pool := newTestPool(t, 64*KB)
	first, _ := pool.Alloc(40 * KB)
	pool.Free(first)
	second, ok := pool.Alloc(60 * KB)
	if !ok || second.Start != first.Start {
		t.Errorf("Alloc returned %+v, %t; expected a block at %#x", second, ok, first.Start)
	}
}
