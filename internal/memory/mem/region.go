package mem

import (
	"fmt"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Sizes, in bytes.
const (
	KB       = 1 << 10
	MB       = 1 << 20
	GB       = 1 << 30
	HugePage = 2 * MB
)

// Region is a range of addresses.
type Region struct{ Start, End Addr }

// Size is the region's length in bytes.
func (r Region) Size() int { return int(r.End - r.Start) }

// Contains reports whether a lies in the region.
func (r Region) Contains(a Addr) bool { return a-r.Start < r.End-r.Start }

// Cut removes the first size bytes from r and returns them.
func (r *Region) Cut(size int) Region {
	head := Region{r.Start, r.Start.Plus(size)}
	r.Start = head.End
	return head
}

// WholePages returns the largest part of data that can be given to the kernel's calls.
func WholePages(data []byte) Region {
	page := Addr(unix.Getpagesize())
	start := (Of(data) + page - 1) &^ (page - 1)
	return Region{start, max(start, Of(data).Plus(len(data))&^(page-1))}
}

const anonymous = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE

// Map returns size zeroed bytes at any address. Pages cost nothing until touched.
func Map(size int) (Region, error) { return mapAt(0, size, anonymous) }

// MapBetween is Map at the lowest free address from low on, ending at or below high.
func MapBetween(low, high Addr, size int) (Region, error) {
	var err error = unix.ENOMEM
	for at := low; at.Plus(size) <= high; at += 64 * MB {
		var r Region
		r, err = mapAt(at, size, anonymous|unix.MAP_FIXED_NOREPLACE)
		if err != unix.EEXIST {
			return r, err
		}
	}
	return Region{}, fmt.Errorf("no free range of %d MB below %#x: %w", size/MB, high, err)
}

func mapAt(at Addr, size, flags int) (Region, error) {
	p, err := unix.MmapPtr(-1, 0, at.Pointer(), uintptr(size), unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		return Region{}, err
	}
	return Region{Addr(p), Addr(p).Plus(size)}, nil
}

// Unmap removes the mapping.
func (r Region) Unmap() { _ = unix.MunmapPtr(r.Start.Pointer(), uintptr(r.Size())) }

// Release returns the pages to the kernel; they read as zero afterwards.
func (r Region) Release() { r.advise(unix.MADV_DONTNEED) }

// Populate gets the pages at once, which is cheaper than a fault for each. It is a
// hint, which an old kernel ignores.
func (r Region) Populate() { r.advise(unix.MADV_POPULATE_WRITE) }

// PreferHugePages is a hint, which a kernel without them ignores.
func (r Region) PreferHugePages() { r.advise(unix.MADV_HUGEPAGE) }

func (r Region) advise(advice int) { _ = unix.Madvise(r.Start.Slice[byte](r.Size()), advice) }

// Protect makes every access to the region fault, or allows access again.
func (r Region) Protect(isInaccessible bool) {
	prot := unix.PROT_READ | unix.PROT_WRITE
	if isInaccessible {
		prot = unix.PROT_NONE
	}
	_ = unix.Mprotect(r.Start.Slice[byte](r.Size()), prot)
}

// Arena hands out zeroed memory from a region. It is safe for concurrent use.
type Arena struct {
	Region
	used atomic.Int64
}

// Alloc returns size bytes aligned to 8, or false when the arena is full.
func (a *Arena) Alloc(size int) (Addr, bool) {
	n := int64(AlignUp(size, 8))
	end := a.used.Add(n)
	if end > int64(a.Size()) {
		a.used.Add(-n)
		return 0, false
	}
	// A fresh page that is first read faults twice, and interrupts the other processors.
	if page := int64(4 * KB); (end-1)/page != (end-n-1)/page {
		prefaultPages(a.Start + Addr(end-8))
	}
	return a.Start + Addr(end-n), true
}

// Used is the number of bytes handed out.
func (a *Arena) Used() int { return int(a.used.Load()) }
