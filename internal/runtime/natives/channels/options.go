package channels

import (
	"cmp"
	"math"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerOptions(n rt.Natives) {
	bind := n.Of("sun/nio/ch/Net")
	bind("getIntOption0", newSocketNative(func(fd int, a rt.Args) (int, error) { return option{int(a.Int(2)), int(a.Int(3))}.get(fd) }))
	bind("setIntOption0", newSocketNative(func(fd int, a rt.Args) (int, error) {
		return 0, option{int(a.Int(2)), int(a.Int(3))}.set(fd, int(a.Int(4)))
	}))

	bind = n.Of("jdk/net/LinuxSocketOptions")
	bind("keepAliveOptionsSupported0 quickAckSupported0 incomingNapiIdSupported0", rt.ReturnConstant(heap.Bool(true)))
	// Update releases of JDK 17 differ in the case of one letter.
	option{unix.SOL_TCP, unix.TCP_KEEPCNT}.register(bind, "getTcpKeepAliveProbes0 getTcpkeepAliveProbes0", "setTcpKeepAliveProbes0 setTcpkeepAliveProbes0")
	option{unix.SOL_TCP, unix.TCP_KEEPIDLE}.register(bind, "getTcpKeepAliveTime0", "setTcpKeepAliveTime0")
	option{unix.SOL_TCP, unix.TCP_KEEPINTVL}.register(bind, "getTcpKeepAliveIntvl0", "setTcpKeepAliveIntvl0")
	option{unix.SOL_TCP, unix.TCP_QUICKACK}.register(bind, "getQuickAck0", "setQuickAck0")
	bind("getIncomingNapiId0", option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}.getter)
	bind("getSoPeerCred0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		peer, err := unix.GetsockoptUcred(int(a.Int(0)), unix.SOL_SOCKET, unix.SO_PEERCRED)
		if err == nil && peer.Uid == math.MaxUint32 {
			err = unix.ENOTCONN
		}
		return heap.Value(peer.Uid)<<32 | heap.Value(peer.Gid), posix.Error(inet.SocketException, err)
	})
	bind("getIpDontFragment0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		mode, err := mtuDiscovery(a.Bool(1)).get(int(a.Int(0)))
		return heap.Bool(mode == unix.IP_PMTUDISC_DO), inet.Error(err)
	})
	bind("setIpDontFragment0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, mode := int(a.Int(0)), unix.IP_PMTUDISC_DONT
		if a.Bool(1) {
			mode = unix.IP_PMTUDISC_DO
		}
		// An IPv6 socket serves IPv4 too.
		return 0, inet.Error(cmp.Or(mtuDiscovery(a.Bool(2)).set(fd, mode), mtuDiscovery(false).set(fd, mode)))
	})
}

// option is a socket option that Java sees as an int.
type option struct{ level, name int }

func mtuDiscovery(ipv6 bool) option {
	if ipv6 {
		return option{unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}
	}
	return option{unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}
}

func (o option) get(fd int) (int, error) {
	switch o {
	case option{unix.SOL_SOCKET, unix.SO_LINGER}:
		linger, err := unix.GetsockoptLinger(fd, o.level, o.name)
		if linger.Onoff == 0 {
			return -1, err
		}
		return int(linger.Linger), err
	case option{unix.SOL_SOCKET, unix.SO_SNDBUF}, option{unix.SOL_SOCKET, unix.SO_RCVBUF}:
		size, err := unix.GetsockoptInt(fd, o.level, o.name)
		return size / 2, err // Linux doubles what is asked for
	}
	return unix.GetsockoptInt(fd, o.level, o.name)
}

func (o option) set(fd, value int) error {
	if o == (option{unix.SOL_SOCKET, unix.SO_LINGER}) {
		return unix.SetsockoptLinger(fd, o.level, o.name, &unix.Linger{Onoff: heap.Bool(value >= 0).Int(), Linger: int32(max(value, 0))})
	}
	return unix.SetsockoptInt(fd, o.level, o.name, value)
}

func (o option) getter(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	value, err := o.get(int(a.Int(0)))
	return posix.Int(value), inet.Error(err)
}

func (o option) register(bind rt.Binder, getters, setters string) {
	bind(getters, o.getter)
	bind(setters, func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, inet.Error(o.set(int(a.Int(0)), int(a.Int(1))))
	})
}
