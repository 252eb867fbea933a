package inet

import (
	"encoding/binary"
	"net/netip"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// link is a network interface.
type link struct {
	index    int32
	name     string
	flags    uint32
	mtu      uint32
	hardware []byte
	bindings []binding
}

// binding is one of an interface's addresses.
type binding struct {
	address, broadcast netip.Addr
	prefixLength       uint8
}

func hasIPv6Address() bool {
	addresses, _ := os.ReadFile("/proc/net/if_inet6")
	return len(addresses) > 0 && hasFamily(unix.AF_INET6)
}

// listBoundLinks returns the interfaces that have an address, in HotSpot's order: last first.
func listBoundLinks() ([]link, error) {
	var links []link
	err := visitNetlinkTable(unix.RTM_GETLINK, func(header []byte, attributes map[uint16][]byte) {
		l := link{name: unix.ByteSliceToString(attributes[unix.IFLA_IFNAME]), hardware: attributes[unix.IFLA_ADDRESS]}
		var info unix.IfInfomsg
		_, _ = binary.Decode(header, binary.NativeEndian, &info)
		_, _ = binary.Decode(attributes[unix.IFLA_MTU], binary.NativeEndian, &l.mtu) // else it is 0
		l.index, l.flags = info.Index, info.Flags
		links = append(links, l)
	})
	if err != nil {
		return nil, err
	}
	err = visitNetlinkTable(unix.RTM_GETADDR, func(header []byte, attributes map[uint16][]byte) {
		var info unix.IfAddrmsg
		_, _ = binary.Decode(header, binary.NativeEndian, &info)
		b := binding{prefixLength: info.Prefixlen}
		b.broadcast, _ = netip.AddrFromSlice(attributes[unix.IFA_BROADCAST])
		b.address, _ = netip.AddrFromSlice(attributes[unix.IFA_LOCAL])
		if !b.address.IsValid() {
			b.address, _ = netip.AddrFromSlice(attributes[unix.IFA_ADDRESS])
		}
		if b.address.Is6() {
			b.address = withScope(b.address.As16(), info.Index)
		}
		if i := slices.IndexFunc(links, func(l link) bool { return l.index == int32(info.Index) }); i >= 0 && b.address.IsValid() {
			links[i].bindings = slices.Insert(links[i].bindings, 0, b)
		}
	})
	slices.Reverse(links)
	return slices.DeleteFunc(links, func(l link) bool { return len(l.bindings) == 0 }), err
}

// visitNetlinkTable visits the entries of one of the kernel's tables: see rtnetlink(7).
func visitNetlinkTable(table int, visit func(header []byte, attributes map[uint16][]byte)) error {
	dump, err := syscall.NetlinkRIB(table, unix.AF_UNSPEC)
	if err != nil {
		return err
	}
	messages, err := syscall.ParseNetlinkMessage(dump)
	for _, message := range messages {
		if list, err := syscall.ParseNetlinkRouteAttr(&message); err == nil { // else it ends the dump
			attributes := map[uint16][]byte{}
			for _, attribute := range list {
				attributes[attribute.Attr.Type] = attribute.Value
			}
			visit(message.Data, attributes)
		}
	}
	return err
}
