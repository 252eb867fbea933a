package javaio

import (
	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerDescriptors(n rt.Natives) {
	bind := n.Of("java/io/FileDescriptor")
	bind("initIDs", rt.NoOp)
	bind("getHandle", rt.ReturnConstant(heap.Long(-1))) // only Windows has handles
	bind("getAppend", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		flags, err := unix.FcntlInt(uintptr(a.Int(0)), unix.F_GETFL, 0)
		return heap.Bool(err == nil && flags&unix.O_APPEND != 0), nil
	})
	bind("sync sync0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd := posix.FD(t, a.Object(0))
		if posix.Do(t, func() error { return unix.Fsync(fd) }) != nil {
			return 0, model.Errorf("java/io/SyncFailedException", "sync failed")
		}
		return 0, nil
	})
	bind("close0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd := posix.FD(t, a.Object(0))
		posix.SetFD(t, a.Object(0), -1)
		return 0, closeFile(t, fd)
	})
	n.Of("java/io/FileCleanable")("cleanupClose0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, closeFile(t, int(a.Int(0)))
	})
}

// closeFile points a standard stream at /dev/null, so that no later file takes its number.
func closeFile(t *rt.Thread, fd int) error {
	if fd < 0 {
		return nil
	}
	if fd > unix.Stderr {
		return posix.IOError(posix.Close(t, fd))
	}
	null, err := unix.Open("/dev/null", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return posix.IOError(err)
	}
	defer unix.Close(null)
	return posix.IOError(unix.Dup3(null, fd, 0))
}
