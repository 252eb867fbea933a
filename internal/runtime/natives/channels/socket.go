package channels

import (
	"cmp"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func (w *waiters) registerSockets(n rt.Natives) {
	bind := n.Of("sun/nio/ch/Net")
	bind("initIDs", rt.NoOp)
	bind("isIPv6Available0", inet.HasIPv6)
	// How Linux behaves.
	bind("isReusePortAvailable0 shouldSetBothIPv4AndIPv6Options0 canIPv6SocketJoinIPv4Group0 canUseIPv6OptionsWithIPv4LocalAddress0",
		rt.ReturnConstant(heap.Bool(true)))
	bind("shouldShutdownWriteBeforeClose0 canJoin6WithIPv4Group0", rt.ReturnConstant(heap.Bool(false)))
	bind("isExclusiveBindAvailable", rt.ReturnConstant(heap.Int(-1)))
	bind("pollinValue", rt.ReturnConstant(unix.POLLIN))
	bind("polloutValue pollconnValue", rt.ReturnConstant(unix.POLLOUT))
	bind("pollerrValue", rt.ReturnConstant(unix.POLLERR))
	bind("pollhupValue", rt.ReturnConstant(unix.POLLHUP))
	bind("pollnvalValue", rt.ReturnConstant(unix.POLLNVAL))

	bind("socket0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, err := newSocket(a.Bool(0), a.Bool(1), a.Bool(2))
		return posix.Int(fd), inet.Error(err)
	})
	bind("bind0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := readEndpointArgument(t, a, 3, a.Bool(1))
		if err != nil {
			return 0, err
		}
		return 0, inet.Error(unix.Bind(getFDArgument(t, a, 0), name))
	})
	bind("listen", newSocketNative(func(fd int, a rt.Args) (int, error) { return 0, unix.Listen(fd, int(a.Int(1))) }))
	bind("connect0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := readEndpointArgument(t, a, 2, a.Bool(0))
		if err != nil {
			return 0, err
		}
		return toIOStatus(statusSucceeded, startConnecting(getFDArgument(t, a, 1), name), inet.Error)
	})
	bind("accept", w.accept(newInetSocketAddress))
	bind("shutdown", newSocketNative(shutDown))
	bind("localPort", newPortNative(unix.Getsockname))
	bind("remotePort", newPortNative(unix.Getpeername))
	bind("localInetAddress", newAddressNative(unix.Getsockname))
	bind("remoteInetAddress", newAddressNative(unix.Getpeername))
	bind("available", newSocketNative(func(fd int, _ rt.Args) (int, error) { return posix.Queued(fd) }))
	bind("poll", w.poll)
	bind("pollConnect", w.pollConnect)
	bind("sendOOB", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, data := getFDArgument(t, a, 0), []byte{byte(a.Int(1))}
		n, err := w.retryWhenReady(t, fd, unix.POLLOUT, func() (int, error) {
			return unix.SendmsgN(fd, data, nil, nil, unix.MSG_OOB|unix.MSG_DONTWAIT)
		})
		return toIOStatus(n, err, posix.IOError)
	})

	n.Of("sun/nio/ch/UnixAsynchronousSocketChannelImpl")("checkConnect", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, inet.Error(inet.PendingError(int(a.Int(0))))
	})
	w.registerUnixDomain(n.Of("sun/nio/ch/UnixDomainSockets"))
}

// statusSucceeded is the status of a connect or an accept that has succeeded.
const statusSucceeded = 1

// newSocketNative makes a native of an operation on a FileDescriptor that does not wait.
func newSocketNative(operation func(fd int, a rt.Args) (int, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		n, err := operation(getFDArgument(t, a, 0), a)
		return posix.Int(n), inet.Error(err)
	}
}

// newSocket returns one that for IPv6 serves IPv4 too.
func newSocket(ipv6, stream, reuseAddress bool) (int, error) {
	family, kind := unix.AF_INET, unix.SOCK_DGRAM
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	setIf := func(condition bool, level, option, value int) {
		if condition {
			_ = unix.SetsockoptInt(fd, level, option, value) // fails only where the kernel lacks the option
		}
	}
	setIf(ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
	setIf(reuseAddress, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	setIf(!stream, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0)
	setIf(!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0)
	setIf(!stream && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1)
	return fd, nil
}

// readEndpointArgument reads an InetAddress and a port.
func readEndpointArgument(t *rt.Thread, a rt.Args, i int, ipv6 bool) (unix.Sockaddr, error) {
	if name := inet.Sockaddr(inet.Address(t, a.Object(i)), int(a.Int(i+1)), ipv6); name != nil {
		return name, nil
	}
	return nil, model.Errorf(inet.SocketException, "Protocol family unavailable")
}

// startConnecting never waits. On a blocking socket it reports an interruption, on
// which the library polls for the outcome.
func startConnecting(fd int, name unix.Sockaddr) error {
	inProgress := unix.EAGAIN
	if posix.IsBlocking(fd) && posix.SetBlocking(fd, false) == nil {
		inProgress = unix.EINTR
		defer func() { _ = posix.SetBlocking(fd, true) }()
	}
	if err := unix.Connect(fd, name); err != unix.EINPROGRESS {
		return err
	}
	return inProgress
}

// accept makes a native of the form (listener, new descriptor, array for the peer's name).
func (w *waiters) accept(newName func(*rt.Thread, unix.Sockaddr) (heap.Handle, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		listener := getFDArgument(t, a, 0)
		var peer unix.Sockaddr
		fd, err := w.retryWhenReady(t, listener, unix.POLLIN, guardWithPoll(listener, unix.POLLIN, func() (fd int, err error) {
			fd, peer, err = unix.Accept4(listener, unix.SOCK_CLOEXEC)
			if err == unix.ECONNABORTED {
				err = unix.EAGAIN
			}
			return fd, err
		}))
		if err != nil {
			return toIOStatus(0, err, posix.IOError)
		}
		posix.SetFD(t, a.Object(1), fd)
		name, err := newName(t, peer)
		a.Ref(2).SetElem(0, name.Ref())
		return statusSucceeded, err
	}
}

func newInetSocketAddress(t *rt.Thread, name unix.Sockaddr) (heap.Handle, error) {
	endpoint := inet.Endpoint(name)
	address, err := inet.NewAddress(t, heap.Null, endpoint.Addr())
	if err != nil {
		return heap.Null, err
	}
	return t.Construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", address, heap.Value(endpoint.Port()))
}

// Net's SHUT constants are those of shutdown(2).
func shutDown(fd int, a rt.Args) (int, error) {
	if err := unix.Shutdown(fd, int(a.Int(1))); err != unix.ENOTCONN {
		return 0, err
	}
	return 0, nil
}

func newPortNative(end func(fd int) (unix.Sockaddr, error)) rt.NativeFunc {
	return newSocketNative(func(fd int, _ rt.Args) (int, error) {
		name, err := end(fd)
		return int(inet.Endpoint(name).Port()), err
	})
}

func newAddressNative(end func(fd int) (unix.Sockaddr, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := end(getFDArgument(t, a, 0))
		if address := inet.Endpoint(name).Addr(); address.IsValid() {
			return rt.Return(inet.NewAddress(t, heap.Null, address))
		}
		return 0, inet.Error(cmp.Or[error](err, unix.EAFNOSUPPORT))
	}
}

func (w *waiters) poll(t *rt.Thread, a rt.Args) (heap.Value, error) {
	events, err := w.await(t, getFDArgument(t, a, 0), int16(a.Int(1)), a.Long(2))
	if err == unix.EINTR {
		return 0, nil
	}
	return heap.Value(events), inet.Error(err)
}

func (w *waiters) pollConnect(t *rt.Thread, a rt.Args) (heap.Value, error) {
	fd := getFDArgument(t, a, 0)
	events, err := w.await(t, fd, unix.POLLOUT, a.Long(1))
	if events == 0 && (err == nil || err == unix.EINTR) {
		return heap.Bool(false), nil
	}
	err = cmp.Or(err, inet.PendingError(fd))
	if err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return heap.Bool(true), inet.Error(err)
}
