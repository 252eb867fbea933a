package channels

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// The library encodes the addresses of datagrams itself, so they pass through as they are.
func (w *waiters) registerDatagrams(n rt.Natives) {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	bind := n.Of("sun/nio/ch/NativeSocketAddress")
	constant := func(name string, v uintptr) { bind(name, rt.ReturnConstant(heap.Value(v))) }
	constant("AFINET", unix.AF_INET)
	constant("AFINET6", unix.AF_INET6)
	constant("sizeofSockAddr4", unsafe.Sizeof(v4))
	constant("sizeofSockAddr6", unsafe.Sizeof(v6))
	constant("sizeofFamily", unsafe.Sizeof(v4.Family))
	constant("offsetFamily", unsafe.Offsetof(v4.Family))
	constant("offsetSin4Port", unsafe.Offsetof(v4.Port))
	constant("offsetSin4Addr", unsafe.Offsetof(v4.Addr))
	constant("offsetSin6Port", unsafe.Offsetof(v6.Port))
	constant("offsetSin6Addr", unsafe.Offsetof(v6.Addr))
	constant("offsetSin6ScopeId", unsafe.Offsetof(v6.Scope_id))
	constant("offsetSin6FlowInfo", unsafe.Offsetof(v6.Flowinfo))

	bind = n.Of("sun/nio/ch/DatagramChannelImpl")
	bind("receive0", w.receiveFrom)
	bind("send0", w.sendTo)
	bind("disconnect0", newSocketNative(func(fd int, _ rt.Args) (int, error) {
		unspecified := unix.RawSockaddrInet6{Family: unix.AF_UNSPEC}
		return toSyscallResult(unix.Syscall(unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&unspecified)), unsafe.Sizeof(unspecified)))
	}))
}

// toSyscallResult converts the results of a raw system call to a count and an error.
func toSyscallResult(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func (w *waiters) receiveFrom(t *rt.Thread, a rt.Args) (heap.Value, error) {
	fd, buffer, size, sender, connected := getFDArgument(t, a, 0), a.Long(1), a.Int(2), a.Long(3), a.Bool(4)
	n, err := w.retryWhenReady(t, fd, unix.POLLIN, func() (int, error) {
		senderSize := uint32(unix.SizeofSockaddrInet6)
		n, err := toSyscallResult(unix.Syscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(buffer), uintptr(size), unix.MSG_DONTWAIT,
			uintptr(sender), uintptr(unsafe.Pointer(&senderSize))))
		if err == unix.ECONNREFUSED && !connected {
			err = unix.EINTR // the error belongs to an earlier send: retry
		}
		return n, err
	})
	return toIOStatus(n, err, datagramError)
}

func (w *waiters) sendTo(t *rt.Thread, a rt.Args) (heap.Value, error) {
	fd, buffer, size, target, targetSize := getFDArgument(t, a, 0), a.Long(1), a.Int(2), a.Long(3), a.Int(4)
	n, err := w.retryWhenReady(t, fd, unix.POLLOUT, func() (int, error) {
		return toSyscallResult(unix.Syscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(buffer), uintptr(size), unix.MSG_DONTWAIT, uintptr(target), uintptr(targetSize)))
	})
	return toIOStatus(n, err, datagramError)
}
