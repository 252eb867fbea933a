package nmethod

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/mem"
)

// A Mapping makes code executable, and returns a writable view of the same memory.
type Mapping func(code mem.Region) ([]byte, error)

const (
	executable = unix.PROT_READ | unix.PROT_EXEC
	writable   = unix.PROT_READ | unix.PROT_WRITE
)

// MapFile is the default Mapping. It also works under emulators.
func MapFile(code mem.Region) ([]byte, error) {
	fd, err := unix.MemfdCreate("gvm code cache", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	if err := unix.Ftruncate(fd, int64(code.Size())); err != nil {
		return nil, err
	}
	if _, err := unix.MmapPtr(fd, 0, code.Start.Pointer(), uintptr(code.Size()), executable, unix.MAP_SHARED|unix.MAP_FIXED); err != nil {
		return nil, err
	}
	return unix.Mmap(fd, 0, code.Size(), writable, unix.MAP_SHARED)
}

// MapAnonymous is the Mapping for perf, which reads a perf map only for code that is in no file.
func MapAnonymous(code mem.Region) ([]byte, error) {
	const flags = unix.MAP_SHARED | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE | unix.MAP_FIXED
	size := uintptr(code.Size())
	first, err := unix.MmapPtr(-1, 0, code.Start.Pointer(), size, executable, flags)
	if err != nil {
		return nil, err
	}
	// mremap with an old size of 0 creates a second view of a shared mapping.
	second, err := unix.MremapPtr(first, 0, nil, size, unix.MREMAP_MAYMOVE)
	if err != nil {
		return nil, err
	}
	view := unsafe.Slice((*byte)(second), size)
	return view, unix.Mprotect(view, writable)
}
