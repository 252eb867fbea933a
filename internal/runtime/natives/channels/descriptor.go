package channels

import (
	"math"
	"sync"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerDescriptors(n rt.Natives) {
	bind := n.Of("sun/nio/ch/IOUtil")
	bind("initIDs", rt.NoOp)
	bind("iovMax", rt.ReturnConstant(1024))
	bind("writevMax", rt.ReturnConstant(math.MaxInt32))
	bind("fdLimit", func(*rt.Thread, rt.Args) (heap.Value, error) {
		var limit unix.Rlimit
		err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
		return heap.Value(min(limit.Max, math.MaxInt32)), posix.IOError(err)
	})
	bind("fdVal", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return posix.Int(getFDArgument(t, a, 0)), nil })
	bind("setfdVal", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		posix.SetFD(t, a.Object(0), int(a.Int(1)))
		return 0, nil
	})
	bind("configureBlocking", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, posix.IOError(posix.SetBlocking(getFDArgument(t, a, 0), a.Bool(1)))
	})
	bind("makePipe", makePipe)
	bind("write1", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, data := int(a.Int(0)), []byte{byte(a.Int(1))}
		n, err := posix.Call(t, func() (int, error) { return unix.Write(fd, data) })
		return toIOStatus(n, err, posix.IOError)
	})
	bind("drain1", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		n, err := discardBytes(int(a.Int(0)), 1)
		return posix.Int(n), err
	})
	bind("drain", drain)

	getShutdownSocket := sync.OnceValues(newShutdownSocket)
	bind = n.Of("sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl", "sun/nio/ch/UnixDispatcher", "sun/nio/ch/DatagramDispatcher")
	bind("init", func(*rt.Thread, rt.Args) (heap.Value, error) {
		_, err := getShutdownSocket() // now, since closing must work when descriptors have run out
		return 0, posix.IOError(err)
	})
	bind("preClose0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		shutdownFD, _ := getShutdownSocket()
		return 0, replaceFD(t, getFDArgument(t, a, 0), shutdownFD)
	})
	bind("dup0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, replaceFD(t, getFDArgument(t, a, 1), getFDArgument(t, a, 0))
	})
	bind("close0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, closeFD(t, getFDArgument(t, a, 0)) })
	bind("closeIntFD", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, closeFD(t, int(a.Int(0))) })
}

// makePipe returns the end to read from in the upper half of a long.
func makePipe(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	flags := unix.O_CLOEXEC
	if blocking := a.Bool(0); !blocking {
		flags |= unix.O_NONBLOCK
	}
	var fds [2]int
	err := unix.Pipe2(fds[:], flags)
	return heap.Value(fds[0]<<32 | fds[1]), posix.IOError(err)
}

// discardBytes reads at most limit bytes from a descriptor in non-blocking mode.
func discardBytes(fd, limit int) (int, error) {
	n, err := unix.Read(fd, make([]byte, limit))
	if err == unix.EAGAIN {
		return 0, nil
	}
	return n, posix.IOError(err)
}

// drain discards all there is, and reports whether there was any.
func drain(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	const step = 32
	for total := 0; ; total += step {
		if n, err := discardBytes(int(a.Int(0)), step); n < step {
			return heap.Bool(total+n > 0), err
		}
	}
}

// newShutdownSocket returns a socket on which reads find the end, and writes fail.
func newShutdownSocket() (int, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	return fds[0], unix.Close(fds[1])
}

// replaceFD makes fd name the file of another descriptor.
func replaceFD(t *rt.Thread, fd, with int) error {
	return posix.IOError(posix.Do(t, func() error { return unix.Dup3(with, fd, unix.O_CLOEXEC) }))
}

// closeFD does nothing for a descriptor that is closed already.
func closeFD(t *rt.Thread, fd int) error {
	if fd < 0 {
		return nil
	}
	return posix.IOError(posix.Close(t, fd))
}
