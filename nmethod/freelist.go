package nmethod

import (
	"cmp"
	"slices"

	"gvm/internal/memory/mem"
)

// A freeList is the free blocks of the code cache, sorted by address. No two are adjacent.
type freeList []mem.Region

// allocate returns size bytes from the first block that fits, which keeps the number of resident pages low.
func (l *freeList) allocate(size int) (mem.Region, bool) {
	i := slices.IndexFunc(*l, func(r mem.Region) bool { return r.Size() >= size })
	if i < 0 {
		return mem.Region{}, false
	}
	r := (*l)[i].Cut(size)
	if (*l)[i].Size() == 0 {
		*l = slices.Delete(*l, i, i+1)
	}
	return r, true
}

// release adds r to the list, and coalesces it with adjacent blocks.
func (l *freeList) release(r mem.Region) {
	free := *l
	first, _ := slices.BinarySearchFunc(free, r.Start, func(r mem.Region, a mem.Addr) int { return cmp.Compare(r.Start, a) })
	end := first
	if first > 0 && free[first-1].End == r.Start {
		first--
		r.Start = free[first].Start
	}
	if end < len(free) && free[end].Start == r.End {
		r.End = free[end].End
		end++
	}
	*l = slices.Replace(free, first, end, r)
}
