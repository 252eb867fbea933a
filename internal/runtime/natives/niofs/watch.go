package niofs

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerWatching(n rt.Natives) {
	bind := n.Of("sun/nio/fs/LinuxWatchService")
	bind("eventSize", rt.ReturnConstant(unix.SizeofInotifyEvent))
	bind("eventOffsets", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		var e unix.InotifyEvent
		return rt.Return(rt.NewPrimitiveArray(t, classfile.Int, []int32{
			int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)), int32(unsafe.Offsetof(e.Cookie)), int32(unsafe.Offsetof(e.Len)),
			unix.SizeofInotifyEvent, // the name follows
		}))
	})
	bind("inotifyInit", newIntNative(func(args) (int, error) { return unix.InotifyInit1(unix.IN_CLOEXEC) }))
	bind("inotifyAddWatch", newIntNative(func(a args) (int, error) { return unix.InotifyAddWatch(a.int(0), a.path(1), uint32(a.Int(2))) }))
	bind("inotifyRmWatch", newIntNative(func(a args) (int, error) { return unix.InotifyRmWatch(a.int(0), uint32(a.Int(1))) }))
	bind("configureBlocking", newVoidNative(func(a args) error { return posix.SetBlocking(a.int(0), a.Bool(1)) }))
	bind("socketpair", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		copy(heap.Elements[int32](a.Ref(0)), []int32{int32(fds[0]), int32(fds[1])})
		return 0, toUnixException(t, err)
	})
	bind("poll", newIntNative(func(a args) (int, error) {
		return unix.Poll([]unix.PollFd{{Fd: a.Int(0), Events: unix.POLLIN}, {Fd: a.Int(1), Events: unix.POLLIN}}, -1)
	}))
}
