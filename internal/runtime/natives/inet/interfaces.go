package inet

import (
	"slices"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerInterfaces(bind rt.Binder) {
	bind("init", rt.NoOp)
	bind("getAll", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		links, err := listBoundLinks()
		if len(links) == 0 {
			return 0, Error(err)
		}
		return rt.Return(rt.MapArray(t, "java/net/NetworkInterface", links, func(l link) (heap.Handle, error) { return l.newObject(t) }))
	})
	bind("getByName0", lookUpLink(hasName))
	bind("getByIndex0", lookUpLink(func(_ *rt.Thread, a rt.Args, l link) bool { return l.index == a.Int(0) }))
	bind("getByInetAddress0", lookUpLink(hasAddress))
	bind("boundInetAddress0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		links, err := listBoundLinks()
		return heap.Bool(slices.ContainsFunc(links, func(l link) bool { return hasAddress(t, a, l) })), Error(err)
	})

	hasFlags := func(flags uint32) rt.NativeFunc {
		return newPropertyNative(0, func(_ *rt.Thread, l link) (heap.Value, error) { return heap.Bool(l.flags&flags == flags), nil })
	}
	bind("isUp0", hasFlags(unix.IFF_UP|unix.IFF_RUNNING))
	bind("isLoopback0", hasFlags(unix.IFF_LOOPBACK))
	bind("isP2P0", hasFlags(unix.IFF_POINTOPOINT))
	bind("supportsMulticast0", hasFlags(unix.IFF_MULTICAST))
	bind("getMTU0", newPropertyNative(0, func(_ *rt.Thread, l link) (heap.Value, error) { return heap.Value(l.mtu), nil }))
	bind("getMacAddr0", newPropertyNative(1, func(t *rt.Thread, l link) (heap.Value, error) {
		if !slices.ContainsFunc(l.hardware, func(b byte) bool { return b != 0 }) {
			return 0, nil
		}
		return rt.Return(t.Objects.NewBytes(l.hardware))
	}))
}

func hasName(t *rt.Thread, a rt.Args, l link) bool { return l.name == t.Strings.Read(a.Object(0)) }

func hasAddress(t *rt.Thread, a rt.Args, l link) bool {
	address := Address(t, a.Object(0)).WithZone("")
	return slices.ContainsFunc(l.bindings, func(b binding) bool { return b.address.WithZone("") == address })
}

// lookUpLink makes a native that returns the first interface that matches, or null.
func lookUpLink(matches func(*rt.Thread, rt.Args, link) bool) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		links, err := listBoundLinks()
		for _, l := range links {
			if matches(t, a, l) {
				return rt.Return(l.newObject(t))
			}
		}
		return 0, Error(err)
	}
}

// newPropertyNative makes a native that describes the interface named by an argument.
func newPropertyNative(nameArgument int, get func(*rt.Thread, link) (heap.Value, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name := t.Strings.Read(a.Object(nameArgument))
		links, _ := listBoundLinks()
		for _, l := range links {
			if l.name == name {
				return get(t, l)
			}
		}
		return 0, model.Errorf(SocketException, "No such device: %s", name)
	}
}

func (l link) newObject(t *rt.Thread) (heap.Handle, error) {
	self, err := t.Objects.NewBoot("java/net/NetworkInterface")
	f := t.Fill(self, err)
	f.String("name", l.name)
	f.String("displayName", l.name)
	f.Set("index", heap.Int(l.index))
	f.Make("childs", func() (heap.Handle, error) { return t.Objects.NewArray(t.ClassOf(self), 0) })
	f.Make("addrs", func() (heap.Handle, error) {
		return rt.MapArray(t, "java/net/InetAddress", l.bindings, func(b binding) (heap.Handle, error) { return b.newAddress(t, self) })
	})
	f.Make("bindings", func() (heap.Handle, error) {
		return rt.MapArray(t, "java/net/InterfaceAddress", l.bindings, func(b binding) (heap.Handle, error) { return b.newObject(t, self) })
	})
	return f.Done()
}

func (b binding) newAddress(t *rt.Thread, owner heap.Handle) (heap.Handle, error) {
	address, err := NewAddress(t, heap.Null, b.address)
	if err == nil && b.address.Is6() {
		holder := t.Fields.GetObject(address, "holder6")
		t.Fields.Set(holder, "scope_ifname", owner)
		t.Fields.Set(holder, "scope_ifname_set", heap.Bool(true))
	}
	return address, err
}

func (b binding) newObject(t *rt.Thread, owner heap.Handle) (heap.Handle, error) {
	f := t.Fill(t.Objects.NewBoot("java/net/InterfaceAddress"))
	f.Set("maskLength", heap.Value(b.prefixLength))
	f.Make("address", func() (heap.Handle, error) { return b.newAddress(t, owner) })
	if b.broadcast.IsValid() {
		f.Make("broadcast", func() (heap.Handle, error) { return NewAddress(t, heap.Null, b.broadcast) })
	}
	return f.Done()
}
