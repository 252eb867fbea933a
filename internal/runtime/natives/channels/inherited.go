package channels

import (
	"slices"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// These serve System.inheritedChannel: a socket that the parent has made standard input.
func registerInherited(bind rt.Binder) {
	newFDNative := func(operation func(fd int, a rt.Args) (int, error)) rt.NativeFunc {
		return func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
			n, err := operation(int(a.Int(0)), a)
			return posix.Int(n), posix.IOError(err)
		}
	}
	peerOf := func(fd int) unix.Sockaddr {
		name, _ := unix.Getpeername(fd) // nil if it is not connected
		return name
	}
	bind("initIDs", rt.NoOp)
	bind("dup", newFDNative(func(fd int, _ rt.Args) (int, error) { return posix.Dup(fd) }))
	bind("dup2", newFDNative(func(fd int, a rt.Args) (int, error) { return 0, unix.Dup3(fd, int(a.Int(1)), 0) }))
	bind("close0", newFDNative(func(fd int, _ rt.Args) (int, error) { return 0, unix.Close(fd) }))
	bind("open0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, err := posix.Open(t, unix.AT_FDCWD, t.Strings.Read(a.Object(0)), int(a.Int(1)), 0)
		return posix.Int(fd), posix.IOError(err)
	})
	bind("soType0", newOptionIndexNative(unix.SO_TYPE, unix.SOCK_STREAM, unix.SOCK_DGRAM))
	bind("addressFamily", newOptionIndexNative(unix.SO_DOMAIN, unix.AF_INET, unix.AF_INET6, unix.AF_UNIX))
	bind("isConnected", newFDNative(func(fd int, _ rt.Args) (int, error) { return int(heap.Bool(peerOf(fd) != nil)), nil }))
	bind("peerPort0", newFDNative(func(fd int, _ rt.Args) (int, error) { return int(inet.Endpoint(peerOf(fd)).Port()), nil }))
	bind("inetPeerAddress0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if address := inet.Endpoint(peerOf(int(a.Int(0)))).Addr(); address.IsValid() {
			return rt.Return(inet.NewAddress(t, heap.Null, address))
		}
		return 0, nil
	})
	bind("unixPeerAddress0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return rt.Return(newPath(t, peerOf(int(a.Int(0))))) })
}

// newOptionIndexNative makes a native that returns the 1-based index of a socket option's value in
// known, or -1.
func newOptionIndexNative(option int, known ...int) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		value, err := unix.GetsockoptInt(int(a.Int(0)), unix.SOL_SOCKET, option)
		if i := slices.Index(known, value); err == nil && i >= 0 {
			return posix.Int(1 + i), nil
		}
		return heap.Int(-1), nil
	}
}
