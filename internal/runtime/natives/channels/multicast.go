package channels

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/rt"
)

func registerMulticast(bind rt.Binder) {
	bind("joinOrDrop4", newMembershipNative(encodeIPv4Request, unix.IPPROTO_IP,
		[2]int{unix.IP_DROP_MEMBERSHIP, unix.IP_ADD_MEMBERSHIP}, [2]int{unix.IP_DROP_SOURCE_MEMBERSHIP, unix.IP_ADD_SOURCE_MEMBERSHIP}))
	bind("blockOrUnblock4", newMembershipNative(encodeIPv4Request, unix.IPPROTO_IP, [2]int{}, [2]int{unix.IP_UNBLOCK_SOURCE, unix.IP_BLOCK_SOURCE}))
	bind("joinOrDrop6", newMembershipNative(encodeIPv6Request, unix.IPPROTO_IPV6,
		[2]int{unix.IPV6_DROP_MEMBERSHIP, unix.IPV6_ADD_MEMBERSHIP}, [2]int{unix.MCAST_LEAVE_SOURCE_GROUP, unix.MCAST_JOIN_SOURCE_GROUP}))
	bind("blockOrUnblock6", newMembershipNative(encodeIPv6Request, unix.IPPROTO_IPV6, [2]int{}, [2]int{unix.MCAST_UNBLOCK_SOURCE, unix.MCAST_BLOCK_SOURCE}))
	bind("setInterface4", newSocketNative(func(fd int, a rt.Args) (int, error) {
		return 0, unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, inet.IPv4(a.Int(1)).As4())
	}))
	bind("getInterface4", newSocketNative(func(fd int, _ rt.Args) (int, error) {
		address, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
		return int(binary.BigEndian.Uint32(address[:])), err
	}))
	bind("setInterface6", newSocketNative(func(fd int, a rt.Args) (int, error) {
		return 0, unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(a.Int(1)))
	}))
	bind("getInterface6", newSocketNative(func(fd int, _ rt.Args) (int, error) {
		return unix.GetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF)
	}))
}

// newMembershipNative makes a native of the form (on, descriptor, group, interface, source). Each
// pair has the options for off and for on.
func newMembershipNative(encode func(rt.Args) (request []byte, hasSource bool), level int, anySource, oneSource [2]int) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		options := anySource
		request, hasSource := encode(a)
		if hasSource {
			options = oneSource
		}
		err := unix.SetsockoptString(getFDArgument(t, a, 1), level, options[heap.Bool(a.Bool(0))], string(request))
		if err == unix.ENOPROTOOPT || err == unix.EOPNOTSUPP {
			err = unix.EAGAIN
		}
		return toIOStatus(0, err, inet.Error)
	}
}

// encodeIPv4Request is a struct ip_mreq or ip_mreq_source.
func encodeIPv4Request(a rt.Args) (request []byte, hasSource bool) {
	addresses := []int32{a.Int(2), a.Int(3)}
	hasSource = a.Int(4) != 0
	if hasSource {
		addresses = append(addresses, a.Int(4))
	}
	request, _ = binary.Append(nil, binary.BigEndian, addresses)
	return request, hasSource
}

// encodeIPv6Request is a struct ipv6_mreq or group_source_req.
func encodeIPv6Request(a rt.Args) (request []byte, hasSource bool) {
	group, link := [16]byte(a.Ref(2).Bytes()), uint32(a.Int(3))
	if a.Ref(4) == 0 {
		return binary.NativeEndian.AppendUint32(group[:], link), false
	}
	type storage struct {
		unix.RawSockaddrInet6
		_ [128 - unix.SizeofSockaddrInet6]byte
	}
	store := func(address [16]byte) storage {
		return storage{Family: unix.AF_INET6, Addr: address}
	}
	request, _ = binary.Append(nil, binary.NativeEndian, struct {
		Link, _       uint32
		Group, Source storage
	}{Link: link, Group: store(group), Source: store([16]byte(a.Ref(4).Bytes()))})
	return request, true
}
