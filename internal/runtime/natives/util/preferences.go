package util

import (
	"golang.org/x/sys/unix"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerPreferences(bind rt.Binder) {
	bind("chmod", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(posix.Errno(unix.Chmod(t.Strings.Read(a.Object(0)), uint32(a.Int(1))))), nil
	})
	bind("lockFile0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, err := lockFile(t.Strings.Read(a.Object(0)), uint32(a.Int(1)), a.Bool(2))
		return rt.Return(rt.NewPrimitiveArray(t, classfile.Int, []int32{int32(fd), int32(posix.Errno(err))}))
	})
	bind("unlockFile0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(posix.Errno(unix.Close(int(a.Int(0))))), nil
	})
}

// lockFile returns a descriptor that holds the lock until it is closed, or 0.
func lockFile(name string, mode uint32, shared bool) (int, error) {
	flags, lock := unix.O_WRONLY|unix.O_CREAT, unix.Flock_t{Type: unix.F_WRLCK}
	if shared {
		flags, lock = unix.O_RDONLY, unix.Flock_t{Type: unix.F_RDLCK}
	}
	fd, err := unix.Open(name, flags|unix.O_CLOEXEC, mode)
	if err != nil {
		return 0, err
	}
	if err := unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &lock); err != nil {
		unix.Close(fd)
		return 0, err
	}
	return fd, nil
}
