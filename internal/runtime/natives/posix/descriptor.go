package posix

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// Open opens a file, which waits if it is a named pipe.
func Open(t *rt.Thread, dir int, path string, flags int, mode uint32) (int, error) {
	return Call(t, func() (int, error) { return unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode) })
}

// Close closes fd, which waits if it is a socket that lingers, or a large file to write back
// or free. It does not try again after EINTR, since Linux has released fd by then.
func Close(t *rt.Thread, fd int) (err error) {
	t.Blocking(func() { err = unix.Close(fd) })
	return err
}

// FD returns the number in a java.io.FileDescriptor, which is -1 once it is closed.
func FD(t *rt.Thread, descriptor heap.Handle) int {
	if descriptor.Ref() == 0 {
		return -1
	}
	return int(t.Fields.Get(descriptor, "fd").Int())
}

// SetFD sets the number in a java.io.FileDescriptor.
func SetFD(t *rt.Thread, descriptor heap.Handle, fd int) {
	t.Fields.Set(descriptor, "fd", Int(fd))
}

// IsType reports whether the file is of a type such as S_IFDIR.
func IsType(st *unix.Stat_t, fileType uint32) bool { return st.Mode&unix.S_IFMT == fileType }

// Size returns the length of a file or block device.
func Size(fd int) (int64, error) {
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil || !IsType(&st, unix.S_IFBLK) {
		return st.Size, err
	}
	size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	return int64(size), err
}

// IsStream reports whether the file is a terminal, pipe or socket, which has no position.
func IsStream(st *unix.Stat_t) bool {
	return IsType(st, unix.S_IFCHR) || IsType(st, unix.S_IFIFO) || IsType(st, unix.S_IFSOCK)
}

// Queued returns how many bytes wait in a terminal, pipe or socket.
func Queued(fd int) (int, error) {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int(n), err
}

// Available returns how many bytes can be read without waiting, at most what an int holds.
func Available(fd int) (int, error) {
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return 0, err
	}
	if IsStream(&st) {
		if n, err := Queued(fd); err == nil {
			return n, nil
		}
	}
	position, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	if err != nil {
		return 0, err
	}
	size, err := Size(fd)
	return int(min(max(size-position, 0), 1<<31-1)), err
}

// SetBlocking sets whether operations on a descriptor wait.
func SetBlocking(fd int, blocking bool) error { return unix.SetNonblock(fd, !blocking) }

// IsBlocking reports whether operations on a descriptor wait.
func IsBlocking(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}

// Dup returns a new descriptor for the same file.
func Dup(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0) }

// IsTerminal reports whether fd is a terminal.
func IsTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}
