package niofs

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/mem"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerCopying(n rt.Natives) {
	copyAll := newVoidNative(func(a args) error { return copyFile(a.int(0), a.int(1), mem.Addr(a.Long(2))) })
	n.Of("sun/nio/fs/UnixCopyFile")("transfer", copyAll)

	// This is for a file that claims to be empty, as those in /proc do.
	n.Of("sun/nio/fs/UnixFileSystem")("bufferedCopy0", newVoidNative(func(a args) error { return copyFile(a.int(0), a.int(1), mem.Addr(a.Long(4))) }))

	bind := n.Of("sun/nio/fs/LinuxNativeDispatcher")
	bind("init", rt.NoOp)
	bind("directCopy0", copyAll)
	bind("posix_fadvise", newIntNative(func(a args) (int, error) {
		return int(posix.Errno(unix.Fadvise(a.int(0), a.Long(1), a.Long(2), a.int(3)))), nil
	}))
}

// copyFile copies the rest of src to dst, unless the int at cancelled becomes non-zero.
func copyFile(dst, src int, cancelled mem.Addr) error {
	const step = mem.MB
	var buffer []byte // only for files that the kernel cannot copy itself
	for cancelled == 0 || cancelled.Atomic32().Load() == 0 {
		n, err := unix.Sendfile(dst, src, nil, step)
		if err == unix.EINVAL || err == unix.ENOSYS {
			if buffer == nil {
				buffer = make([]byte, step)
			}
			n, err = copyThrough(buffer, dst, src)
		}
		if n <= 0 {
			return err
		}
	}
	return unix.ECANCELED
}

func copyThrough(buffer []byte, dst, src int) (int, error) {
	n, err := unix.Read(src, buffer)
	for done := 0; done < n; {
		written, err := unix.Write(dst, buffer[done:n])
		if err != nil {
			return 0, err
		}
		done += written
	}
	return n, err
}
