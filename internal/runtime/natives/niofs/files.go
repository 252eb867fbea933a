package niofs

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerFiles(bind rt.Binder) {
	bind("getcwd", newBytesNative(func(args) (string, error) { return unix.Getwd() }))
	bind("readlink0", newBytesNative(func(a args) (string, error) { return posix.Readlink(a.path(0)) }))
	bind("realpath0", newBytesNative(func(a args) (string, error) { return posix.RealPath(a.path(0)) }))
	bind("strerror", newBytesNative(func(a args) (string, error) { return posix.Strerror(unix.Errno(a.Int(0))), nil }))

	bind("dup", newIntNative(func(a args) (int, error) { return posix.Dup(a.int(0)) }))
	bind("open0", newIntNative(func(a args) (int, error) { return unix.Open(a.path(0), a.int(1)|unix.O_CLOEXEC, a.mode(2)) }))
	bind("openat0", newIntNative(func(a args) (int, error) {
		return unix.Openat(a.int(0), a.path(1), a.int(2)|unix.O_CLOEXEC, a.mode(3))
	}))
	bind("close0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, toUnixException(t, posix.Close(t, int(a.Int(0))))
	})
	bind("read read0", newIntNative(func(a args) (int, error) { return unix.Read(a.int(0), a.buffer(1)) }))
	bind("write write0", newIntNative(func(a args) (int, error) { return unix.Write(a.int(0), a.buffer(1)) }))

	bind("link0", newVoidNative(func(a args) error { return unix.Link(a.path(0), a.path(1)) }))
	bind("symlink0", newVoidNative(func(a args) error { return unix.Symlink(a.path(0), a.path(1)) }))
	bind("unlink0", newVoidNative(func(a args) error { return unix.Unlink(a.path(0)) }))
	bind("unlinkat0", newVoidNative(func(a args) error { return unix.Unlinkat(a.int(0), a.path(1), a.int(2)) }))
	bind("rename0", newVoidNative(func(a args) error { return unix.Rename(a.path(0), a.path(1)) }))
	bind("renameat0", newVoidNative(func(a args) error { return unix.Renameat(a.int(0), a.path(1), a.int(2), a.path(3)) }))
	bind("mknod0", newVoidNative(func(a args) error { return unix.Mknod(a.path(0), a.mode(1), int(a.Long(2))) }))
	bind("mkdir0", newVoidNative(func(a args) error { return unix.Mkdir(a.path(0), a.mode(1)) }))
	bind("rmdir0", newVoidNative(func(a args) error { return unix.Rmdir(a.path(0)) }))

	bind("access0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return throwOrReturn(t, a, checkAccess(t, a.Long(0), uint32(a.Int(1))))
	})
	bind("exists0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(checkAccess(t, a.Long(0), unix.F_OK) == nil), nil
	})
}

func checkAccess(t *rt.Thread, pathAddress int64, mode uint32) error {
	return posix.Do(t, func() error { return unix.Access(posix.CString(pathAddress), mode) })
}
