package channels

import (
	"math"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func (w *waiters) registerFiles(n rt.Natives) {
	bind := fileDispatchers(n)
	bind("init0", rt.NoOp)
	bind("force0", newFileNative(force))
	bind("seek0", newFileNative(seek))
	bind("truncate0", newFileNative(func(fd int, a rt.Args) (int64, error) { return 0, unix.Ftruncate(fd, a.Long(1)) }))
	bind("size0", newFileNative(func(fd int, _ rt.Args) (int64, error) { return posix.Size(fd) }))
	bind("available0", newFileNative(func(fd int, _ rt.Args) (int64, error) {
		n, err := posix.Available(fd)
		return int64(n), err
	}))
	bind("isOther0", newFileNative(isOther))
	bind("setDirect0", newFileNative(setDirect))
	bind("lock0", w.lock)
	bind("release0", newFileNative(func(fd int, a rt.Args) (int64, error) { return 0, setLock(fd, unix.F_UNLCK, a.Long(1), a.Long(2)) }))
	bind("canTransferToFromOverlappedMap0", rt.ReturnConstant(heap.Bool(true)))
	bind("transferTo0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return sendFile(t, getFDArgument(t, a, 3), getFDArgument(t, a, 0), a.Long(1), a.Long(2))
	})
	bind("transferFrom0", transferFrom)

	bind = n.Of("sun/nio/ch/FileChannelImpl")
	bind("maxDirectTransferSize0", rt.ReturnConstant(math.MaxInt32&^0xfff)) // the limit of sendfile
	bind("transferTo0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return sendFile(t, getFDArgument(t, a, 4), getFDArgument(t, a, 1), a.Long(2), a.Long(3))
	})

	bind = n.Of("sun/nio/ch/FileKey")
	bind("initIDs", rt.NoOp)
	bind("init", initFileKey)
}

// newFileNative makes a native of an operation on a FileDescriptor, whose other arguments are primitives.
func newFileNative(operation func(fd int, a rt.Args) (int64, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd := getFDArgument(t, a, 0)
		n, err := posix.Call(t, func() (int64, error) { return operation(fd, a) })
		return heap.Long(n), posix.IOError(err)
	}
}

func force(fd int, a rt.Args) (int64, error) {
	if metadataToo := a.Bool(1); metadataToo {
		return 0, unix.Fsync(fd)
	}
	return 0, unix.Fdatasync(fd)
}

// seek only reports the position if the new one is negative.
func seek(fd int, a rt.Args) (int64, error) {
	if a.Long(1) < 0 {
		return unix.Seek(fd, 0, unix.SEEK_CUR)
	}
	return unix.Seek(fd, a.Long(1), unix.SEEK_SET)
}

func isOther(fd int, _ rt.Args) (int64, error) {
	var st unix.Stat_t
	err := unix.Fstat(fd, &st)
	return heap.Bool(posix.IsStream(&st) || posix.IsType(&st, unix.S_IFBLK)).Long(), err
}

// setDirect bypasses the page cache, and returns the alignment that this asks of transfers.
func setDirect(fd int, _ rt.Args) (int64, error) {
	var fs unix.Statfs_t
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
	}
	if err == nil {
		err = unix.Fstatfs(fd, &fs)
	}
	return fs.Frsize, err
}

// lock never waits in the kernel, where nothing could wake it. It pauses and
// reports an interruption, on which the library tries again.
func (w *waiters) lock(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const noLock, locked, interrupted = -1, 0, 2
	blocking, kind := a.Bool(1), int16(unix.F_WRLCK)
	if shared := a.Bool(4); shared {
		kind = unix.F_RDLCK
	}
	switch err := setLock(getFDArgument(t, a, 0), kind, a.Long(2), a.Long(3)); {
	case err != unix.EAGAIN && err != unix.EACCES:
		return locked, posix.IOError(err)
	case !blocking:
		return heap.Int(noLock), nil
	}
	_, _ = w.await(t, -1, 0, retryMillis)
	return interrupted, nil
}

func setLock(fd int, kind int16, position, size int64) error {
	if size == math.MaxInt64 {
		size = 0 // to the end, however far the file grows
	}
	return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &unix.Flock_t{Type: kind, Start: position, Len: size})
}

// sendFile declines a blocking pipe or socket, on which the kernel would wait; the
// library then writes from a mapping.
func sendFile(t *rt.Thread, dst, src int, position, count int64) (heap.Value, error) {
	var st unix.Stat_t
	if unix.Fstat(dst, &st) == nil && posix.IsStream(&st) && posix.IsBlocking(dst) {
		return heap.Long(statusUnsupportedCase), nil
	}
	return copyInKernel(t, func() (int, error) { return unix.Sendfile(dst, src, &position, int(count)) })
}

func transferFrom(t *rt.Thread, a rt.Args) (heap.Value, error) {
	src, dst, position, count := getFDArgument(t, a, 0), getFDArgument(t, a, 1), a.Long(2), a.Long(3)
	return copyInKernel(t, func() (int, error) { return unix.CopyFileRange(src, nil, dst, &position, int(count), 0) })
}

func copyInKernel(t *rt.Thread, call func() (int, error)) (heap.Value, error) {
	n, err := posix.Call(t, call)
	switch err {
	case unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP, unix.EBADF: // the last is for a file in append mode
		return heap.Long(statusUnsupportedCase), nil
	}
	return toIOStatus(n, err, posix.IOError)
}

// initFileKey fills in the receiver, or where it is static, an array.
func initFileKey(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var st unix.Stat_t
	if a.Method.IsStatic() {
		err := unix.Fstat(getFDArgument(t, a, 0), &st)
		copy(heap.Elements[uint64](a.Ref(1)), []uint64{st.Dev, st.Ino})
		return 0, posix.IOError(err)
	}
	err := unix.Fstat(getFDArgument(t, a, 1), &st)
	t.Fields.Set(a.Object(0), "st_dev", heap.Value(st.Dev))
	t.Fields.Set(a.Object(0), "st_ino", heap.Value(st.Ino))
	return 0, posix.IOError(err)
}
