package channels

import (
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func (w *waiters) registerUnixDomain(bind rt.Binder) {
	bind("init", rt.ReturnConstant(heap.Bool(true))) // they are supported
	bind("socket0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		return posix.Int(fd), inet.Error(err)
	})
	bind("bind0", newPathNative(unix.Bind))
	bind("connect0", newPathNative(unix.Connect))
	bind("accept0", w.accept(newPath))
	bind("localAddress0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := unix.Getsockname(getFDArgument(t, a, 0))
		if err != nil {
			return 0, inet.Error(err)
		}
		return rt.Return(newPath(t, name))
	})
}

func newPathNative(call func(fd int, name unix.Sockaddr) error) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, name := getFDArgument(t, a, 0), &unix.SockaddrUnix{Name: string(a.Ref(1).Bytes())}
		if len(name.Name)+1 >= len(unix.RawSockaddrUnix{}.Path) {
			return 0, model.Errorf(inet.SocketException, "Unix domain path too long")
		}
		if strings.HasPrefix(name.Name, "@") {
			name.Name = "./" + name.Name // a file, not what Go takes for an abstract name
		}
		return toIOStatus(statusSucceeded, posix.Do(t, func() error { return call(fd, name) }), inet.Error)
	}
}

func newPath(t *rt.Thread, name unix.Sockaddr) (heap.Handle, error) {
	if name, ok := name.(*unix.SockaddrUnix); ok && name.Name != "@" { // Go's spelling of no name
		return t.Objects.NewBytes([]byte(name.Name))
	}
	return t.Objects.NewBytes(nil)
}
