package channels

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// A selector is woken through a descriptor that the library itself registers.
func registerSelectors(n rt.Natives) {
	var event unix.EpollEvent
	bind := n.Of("sun/nio/ch/EPoll")
	bind("eventSize", rt.ReturnConstant(heap.Value(unsafe.Sizeof(event))))
	bind("eventsOffset", rt.ReturnConstant(heap.Value(unsafe.Offsetof(event.Events))))
	bind("dataOffset", rt.ReturnConstant(heap.Value(unsafe.Offsetof(event.Fd))))
	bind("create", func(*rt.Thread, rt.Args) (heap.Value, error) {
		fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		return posix.Int(fd), posix.IOError(err)
	})
	bind("ctl", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		err := unix.EpollCtl(int(a.Int(0)), int(a.Int(1)), int(a.Int(2)), &unix.EpollEvent{Events: uint32(a.Int(3)), Fd: a.Int(2)})
		return heap.Value(posix.Errno(err)), nil
	})
	bind("wait", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		epoll, events, millis := int(a.Int(0)), viewStructs[unix.EpollEvent](a.Long(1), a.Int(2)), int(a.Int(3))
		return waitOnce(t, func() (int, error) { return unix.EpollWait(epoll, events, millis) })
	})

	n.Of("sun/nio/ch/PollSelectorImpl")("poll", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fds, millis := viewStructs[unix.PollFd](a.Long(0), a.Int(1)), int(a.Int(2))
		return waitOnce(t, func() (int, error) { return unix.Poll(fds, millis) })
	})

	bind = n.Of("sun/nio/ch/EventFD")
	bind("eventfd0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		fd, err := newEventFD()
		return posix.Int(fd), posix.IOError(err)
	})
	bind("set0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		const written = 8
		return toIOStatus(written, signalEventFD(int(a.Int(0))), posix.IOError)
	})
}

// viewStructs views an array that the library has allocated outside the heap.
func viewStructs[T unix.EpollEvent | unix.PollFd](address int64, n int32) []T {
	return unsafe.Slice((*T)(mem.Addr(address).Pointer()), n)
}

// waitOnce leaves it to the library to try again, since that knows how much time is left.
func waitOnce(t *rt.Thread, wait func() (int, error)) (heap.Value, error) {
	var n int
	var err error
	t.Blocking(func() { n, err = wait() })
	return toIOStatus(n, err, posix.IOError)
}
