package channels

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerMapping(n rt.Natives) {
	pageSize := rt.ReturnConstant(heap.Value(os.Getpagesize()))

	bind := n.Of("sun/nio/ch/UnixFileDispatcherImpl")
	bind("allocationGranularity0", pageSize)
	bind("map0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return mapFile(getFDArgument(t, a, 0), a) })
	bind("unmap0", unmap)

	bind = n.Of("sun/nio/ch/FileChannelImpl")
	bind("initIDs", pageSize)
	bind("map0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return mapFile(posix.FD(t, t.Fields.GetObject(a.Object(0), "fd")), a)
	})
	bind("unmap0", unmap)

	bind = n.Of("java/nio/MappedMemoryUtils")
	bind("registerNatives", rt.NoOp)
	bind("isLoaded0", isLoaded)
	bind("load0", newMadviseNative(unix.MADV_WILLNEED))
	bind("unload0", newMadviseNative(unix.MADV_DONTNEED))
	bind("force0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		pages := posix.Memory(a.Long(1), int(a.Long(2)))
		return 0, posix.IOError(posix.Do(t, func() error { return unix.Msync(pages, unix.MS_SYNC) }))
	})
}

func mapFile(fd int, a rt.Args) (heap.Value, error) {
	const readOnly, private = 0, 2
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch a.Int(1) {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous := a.Bool(4); synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	p, err := unix.MmapPtr(fd, a.Long(2), nil, uintptr(a.Long(3)), protection, flags)
	if err == unix.ENOMEM {
		return 0, model.Errorf(model.OutOfMemoryError, "Map failed") // the library collects, and tries again
	}
	return heap.Value(uintptr(p)), posix.IOError(err)
}

func unmap(t *rt.Thread, a rt.Args) (heap.Value, error) {
	return 0, posix.IOError(posix.Do(t, func() error { return unix.MunmapPtr(mem.Addr(a.Long(0)).Pointer(), uintptr(a.Long(1))) }))
}

func newMadviseNative(advice int) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, posix.IOError(posix.Do(t, func() error { return unix.Madvise(posix.Memory(a.Long(0), int(a.Long(1))), advice) }))
	}
}

func isLoaded(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	pages := make([]byte, a.Long(2))
	_, err := toSyscallResult(unix.Syscall(unix.SYS_MINCORE, uintptr(a.Long(0)), uintptr(a.Long(1)), uintptr(unsafe.Pointer(unsafe.SliceData(pages)))))
	return heap.Bool(!slices.ContainsFunc(pages, func(state byte) bool { return state&1 == 0 })), posix.IOError(err)
}
