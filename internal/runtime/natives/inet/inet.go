// Package inet implements the natives of java.net: addresses, host names and network
// interfaces. Sockets are in package channels.
//
// Go's package net would bring in cgo, so this one makes its own system calls.
package inet

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	bind := n.Of("java/net/InetAddress", "java/net/InetAddressImplFactory")
	bind("isIPv4Available", func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Bool(hasFamily(unix.AF_INET)), nil })
	bind("isIPv6Supported", HasIPv6)
	n.Of("java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address", "java/net/DatagramPacket")("init", rt.NoOp)
	// False: gvm reads no desktop's proxy settings.
	n.Of("sun/net/spi/DefaultProxySelector")("init", rt.ReturnConstant(heap.Bool(false)))
	// Null: there is no domain to search but what resolv.conf names.
	n.Of("sun/net/dns/ResolverConfigurationImpl")("fallbackDomain0", rt.ReturnConstant(0))
	bind = n.Of("sun/net/PortConfig")
	bind("getLower0", ephemeralPortBound(0))
	bind("getUpper0", ephemeralPortBound(1))
	registerHosts(n)
	registerInterfaces(n.Of("java/net/NetworkInterface"))
}

// SocketException is java.net.SocketException.
const SocketException model.Throwable = "java/net/SocketException"

// Error returns the SocketException for a system error, or nil for nil.
func Error(err error) error {
	switch err {
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		return posix.Error("java/net/ConnectException", err)
	case unix.EHOSTUNREACH:
		return posix.Error("java/net/NoRouteToHostException", err)
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		return posix.Error("java/net/BindException", err)
	case unix.EPROTO:
		return posix.Error("java/net/ProtocolException", err)
	}
	return posix.Error(SocketException, err)
}

// ephemeralPortBound makes a native that returns one end of the range, or -1 if it is unknown.
func ephemeralPortBound(end int) rt.NativeFunc {
	return func(*rt.Thread, rt.Args) (heap.Value, error) {
		bounds := [2]int32{-1, -1}
		text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
		_, _ = fmt.Sscan(string(text), &bounds[0], &bounds[1])
		return heap.Int(bounds[end]), nil
	}
}

func hasFamily(family int) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	return err == nil && unix.Close(fd) == nil
}

// HasIPv6 is the native that reports whether the host has IPv6, and java.net.preferIPv4Stack is not set.
func HasIPv6(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	name, err := t.Strings.New("java.net.preferIPv4Stack")
	if err != nil {
		return 0, err
	}
	// Not by System.getProperty, which a security manager would check.
	system, err := t.BootClass("java/lang/System")
	if err != nil {
		return 0, err
	}
	properties := t.Handle(system.DeclaredField("props", "").Get(0).Ref())
	value, err := t.Object(t.CallVirtual(properties, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", name))
	return heap.Bool(!strings.EqualFold(t.Strings.Read(value), "true") && hasIPv6Address()), err
}

// PendingError returns the outcome of a connect that has finished in the background.
func PendingError(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err == nil && errno != 0 {
		return unix.Errno(errno)
	}
	return err
}
