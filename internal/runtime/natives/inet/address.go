package inet

import (
	"encoding/binary"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// Address returns the value of an InetAddress. The zone, if any, is a scope's number.
func Address(t *rt.Thread, address heap.Handle) netip.Addr {
	if t.Fields.Find(address, "holder6") == nil {
		return IPv4(t.Fields.Get(t.Fields.GetObject(address, "holder"), "address").Int())
	}
	holder := t.Fields.GetObject(address, "holder6")
	return withScope([16]byte(t.Fields.Get(holder, "ipaddress").Ref().Bytes()), uint32(t.Fields.Get(holder, "scope_id").Int()))
}

// IPv4 returns an address that Java holds as an int.
func IPv4(address int32) netip.Addr {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(address))))
}

func withScope(address [16]byte, scope uint32) netip.Addr {
	if scope == 0 {
		return netip.AddrFrom16(address)
	}
	return netip.AddrFrom16(address).WithZone(strconv.Itoa(int(scope)))
}

func scopeOf(address netip.Addr) uint32 {
	scope, _ := strconv.Atoi(address.Zone())
	return uint32(scope)
}

// NewAddress returns an InetAddress. Its host name may be null.
func NewAddress(t *rt.Thread, hostName heap.Handle, address netip.Addr) (heap.Handle, error) {
	address = address.Unmap()
	bytes, err := t.Objects.NewBytes(address.AsSlice())
	switch {
	case err != nil:
		return heap.Null, err
	case address.Is4():
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;[B)V", hostName, bytes)
	case scopeOf(address) == 0:
		return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[B)V", hostName, bytes)
	}
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", hostName, bytes, heap.Value(scopeOf(address)))
}

// Sockaddr returns an endpoint as a socket of the given kind names it, or nil if it cannot.
func Sockaddr(address netip.Addr, port int, ipv6 bool) unix.Sockaddr {
	switch {
	case ipv6 && address.IsUnspecified():
		return &unix.SockaddrInet6{Port: port}
	case ipv6:
		return &unix.SockaddrInet6{Addr: address.As16(), Port: port, ZoneId: scopeOf(address)}
	case address.Is4():
		return &unix.SockaddrInet4{Addr: address.As4(), Port: port}
	}
	return nil
}

// Endpoint is the reverse of Sockaddr. That of another family is not valid.
func Endpoint(name unix.Sockaddr) netip.AddrPort {
	switch name := name.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(name.Addr), uint16(name.Port))
	case *unix.SockaddrInet6:
		return netip.AddrPortFrom(withScope(name.Addr, name.ZoneId), uint16(name.Port))
	}
	return netip.AddrPort{}
}
