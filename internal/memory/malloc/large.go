package malloc

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/mem"
)

// mapLargeBlock returns the payload of a new block of size bytes, or 0. Unlike mem.Map
// it lets the kernel reject a size that the machine could never hold, as libc does.
func mapLargeBlock(size int) mem.Addr {
	size = mem.AlignUp(headerSize+size, headerSize)
	start, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return 0
	}
	return initLargeBlock(start, size)
}

// remapLargeBlock changes the payload of b to size bytes without copying it. It returns
// the payload's new address, or 0 if b is unchanged.
func remapLargeBlock(b block, size int) mem.Addr {
	size = mem.AlignUp(headerSize+size, headerSize)
	start, err := unix.MremapPtr(mem.Addr(b).Pointer(), uintptr(b.size()), nil, uintptr(size), unix.MREMAP_MAYMOVE)
	if err != nil {
		return 0
	}
	return initLargeBlock(start, size)
}

func initLargeBlock(start unsafe.Pointer, size int) mem.Addr {
	b := block(uintptr(start))
	b.setHeader(size, largeFlag)
	return b.payload()
}
