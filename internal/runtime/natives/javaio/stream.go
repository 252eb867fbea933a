package javaio

import (
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerStreams(n rt.Natives) {
	bind := n.Of("java/io/FileInputStream")
	bind("initIDs", rt.NoOp)
	bind("open0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, open(t, a, unix.O_RDONLY) })
	bind("read0", readByte)
	bind("readBytes", readBytes)
	bind("length0", newFileNative(getLength))
	bind("position0", newFileNative(getPosition))
	bind("skip0", newFileNative(skip))
	bind("available0", newFileNative(func(fd int, _ rt.Args) (int64, error) {
		n, err := posix.Available(fd)
		return int64(n), err
	}))
	bind("isRegularFile0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		var st unix.Stat_t
		return heap.Bool(unix.Fstat(posix.FD(t, a.Object(1)), &st) == nil && posix.IsType(&st, unix.S_IFREG)), nil
	})

	bind = n.Of("java/io/FileOutputStream")
	bind("initIDs", rt.NoOp)
	bind("open0", openOutput)
	bind("write", writeByte)
	bind("writeBytes", writeBytes)

	bind = n.Of("java/io/RandomAccessFile")
	bind("initIDs", rt.NoOp)
	bind("open0", openRandomAccess)
	bind("read0", readByte)
	bind("readBytes readBytes0", readBytes)
	bind("write0", writeByte)
	bind("writeBytes writeBytes0", writeBytes)
	bind("getFilePointer", newFileNative(getPosition))
	bind("seek0", newFileNative(func(fd int, a rt.Args) (int64, error) { return unix.Seek(fd, a.Long(1), unix.SEEK_SET) }))
	bind("length length0", newFileNative(getLength))
	bind("setLength setLength0", newFileNative(setLength))
}

func openOutput(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if appending := a.Bool(2); appending {
		return 0, open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
	}
	return 0, open(t, a, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
}

func openRandomAccess(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const readOnly, sync, dataSync = 1, 4, 8
	flags := unix.O_RDWR | unix.O_CREAT
	switch mode := a.Int(2); {
	case mode&readOnly != 0:
		flags = unix.O_RDONLY
	case mode&sync != 0:
		flags |= unix.O_SYNC
	case mode&dataSync != 0:
		flags |= unix.O_DSYNC
	}
	return 0, open(t, a, flags)
}

// open opens the path in argument 1 for the receiver.
func open(t *rt.Thread, a rt.Args, flags int) error {
	if a.Ref(1) == 0 {
		return model.NullPointerException
	}
	path := t.Strings.Read(a.Object(1))
	for len(path) > 1 && strings.HasSuffix(path, "/") {
		path = path[:len(path)-1]
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, flags, 0o666)
	if st := new(unix.Stat_t); err == nil && unix.Fstat(fd, st) == nil && posix.IsType(st, unix.S_IFDIR) {
		unix.Close(fd)
		err = unix.EISDIR
	}
	if err != nil {
		return model.Errorf("java/io/FileNotFoundException", "%s (%s)", path, posix.Strerror(err))
	}
	descriptor := t.Fields.GetObject(a.Object(0), "fd")
	posix.SetFD(t, descriptor, fd)
	t.Fields.Set(descriptor, "append", heap.Bool(flags&unix.O_APPEND != 0))
	return nil
}

// receiverFD returns the descriptor of the receiver, if that is open.
func receiverFD(t *rt.Thread, a rt.Args) (int, error) {
	fd := posix.FD(t, t.Fields.GetObject(a.Object(0), "fd"))
	if fd < 0 {
		return fd, model.Errorf(posix.IOException, "Stream Closed")
	}
	return fd, nil
}

// newFileNative makes a native of an operation on the receiver's descriptor, whose other arguments are primitives.
func newFileNative(operation func(fd int, a rt.Args) (int64, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, err := receiverFD(t, a)
		if err != nil {
			return 0, err
		}
		n, err := posix.Call(t, func() (int64, error) { return operation(fd, a) })
		return heap.Long(n), posix.IOError(err)
	}
}

func getLength(fd int, _ rt.Args) (int64, error)   { return posix.Size(fd) }
func getPosition(fd int, _ rt.Args) (int64, error) { return unix.Seek(fd, 0, unix.SEEK_CUR) }

func skip(fd int, a rt.Args) (int64, error) {
	_, err := unix.Seek(fd, a.Long(1), unix.SEEK_CUR)
	return a.Long(1), err
}

func setLength(fd int, a rt.Args) (int64, error) {
	if err := unix.Ftruncate(fd, a.Long(1)); err != nil {
		return 0, err
	}
	if at, err := getPosition(fd, a); err != nil || at <= a.Long(1) {
		return 0, err
	}
	return unix.Seek(fd, 0, unix.SEEK_END)
}
