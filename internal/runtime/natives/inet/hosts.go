package inet

import (
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

const unknownHost model.Throwable = "java/net/UnknownHostException"

// The flags of InetAddressResolver.LookupPolicy.
const (
	includeIPv4 = 1 << iota
	includeIPv6
	ipv4First
	ipv6First
)

func registerHosts(n rt.Natives) {
	bind := n.Of("java/net/Inet4AddressImpl", "java/net/Inet6AddressImpl")
	bind("getLocalHostName", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		name, err := os.Hostname()
		if err != nil {
			return 0, posix.Error(unknownHost, err)
		}
		return rt.Return(t.Strings.New(name))
	})
	bind("lookupAllHostAddr", lookUpName)
	bind("getHostByAddr", lookUpAddress)
	bind("isReachable0", isReachable)
}

// host is a line of hosts(5).
type host struct {
	address netip.Addr
	names   []string
}

func parseHosts(text []byte) (hosts []host) {
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		if fields := strings.Fields(line); len(fields) > 1 {
			if address, err := netip.ParseAddr(fields[0]); err == nil {
				hosts = append(hosts, host{address, fields[1:]})
			}
		}
	}
	return hosts
}

// findHosts searches /etc/hosts, and then has getent(1) search a database for the key.
// That asks DNS and the other name services as the C library is set up to.
func findHosts(t *rt.Thread, matches func(host) bool, database, key string) (found []host) {
	t.Blocking(func() {
		text, _ := os.ReadFile("/etc/hosts")
		found = slices.DeleteFunc(parseHosts(text), func(h host) bool { return !matches(h) })
		if len(found) == 0 {
			text, _ = exec.Command("getent", "--", database, key).Output() // it fails for an unknown key
			found = parseHosts(text)
		}
	})
	return found
}

func lookUpName(t *rt.Thread, a rt.Args) (heap.Value, error) {
	name := t.Strings.Read(a.Object(1))
	hosts := findHosts(t, func(h host) bool {
		return slices.ContainsFunc(h.names, func(other string) bool { return strings.EqualFold(name, other) })
	}, "ahosts", name)
	addresses := selectAddresses(hosts, lookupPolicy(a))
	if len(addresses) == 0 {
		return 0, model.Errorf(unknownHost, "%s: Name or service not known", name)
	}
	return rt.Return(rt.MapArray(t, "java/net/InetAddress", addresses, func(address netip.Addr) (heap.Handle, error) {
		return NewAddress(t, a.Object(1), address)
	}))
}

// lookupPolicy is an argument in newer JDKs, and a static field in older.
func lookupPolicy(a rt.Args) int32 {
	switch {
	case a.Method.Class.Is("java/net/Inet4AddressImpl"):
		return includeIPv4
	case a.Last() >= 2:
		return a.Int(2)
	}
	preference := a.Method.Class.Loader.Find("java/net/InetAddress").DeclaredField("preferIPv6Address", "I").Get(0)
	return includeIPv4 | includeIPv6 | [...]int32{ipv4First, ipv6First, 0}[preference.Int()]
}

func selectAddresses(hosts []host, policy int32) []netip.Addr {
	var first, rest []netip.Addr
	for _, h := range hosts {
		family, preferred := int32(includeIPv6), int32(ipv6First)
		if h.address.Is4() {
			family, preferred = includeIPv4, ipv4First
		}
		list := &rest
		if policy&preferred != 0 {
			list = &first
		}
		if policy&family != 0 && !slices.Contains(*list, h.address) {
			*list = append(*list, h.address)
		}
	}
	return append(first, rest...)
}

func lookUpAddress(t *rt.Thread, a rt.Args) (heap.Value, error) {
	address, _ := netip.AddrFromSlice(a.Ref(1).Bytes())
	hosts := findHosts(t, func(h host) bool { return h.address == address }, "hosts", address.String())
	if len(hosts) == 0 {
		return 0, unknownHost
	}
	return rt.Return(t.Strings.New(hosts[0].names[0]))
}

// isReachable connects to the echo port, as HotSpot does when it may not send a ping.
// A rejected connection also counts as reachable.
func isReachable(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const echoPort = 7
	address, _ := netip.AddrFromSlice(a.Ref(1).Bytes())
	family, timeout := unix.AF_INET, 2
	if a.Method.Class.Is("java/net/Inet6AddressImpl") {
		timeout = 3
	}
	if address.Is6() {
		family, address = unix.AF_INET6, withScope(address.As16(), uint32(a.Int(2)))
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return 0, Error(err)
	}
	defer unix.Close(fd)
	err = unix.Connect(fd, Sockaddr(address, echoPort, address.Is6()))
	if err == unix.EINPROGRESS {
		fds, millis := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, int(a.Int(timeout))
		if ready, _ := posix.Call(t, func() (int, error) { return unix.Poll(fds, millis) }); ready > 0 {
			err = PendingError(fd)
		}
	}
	return heap.Bool(err == nil || err == unix.ECONNREFUSED), nil
}
