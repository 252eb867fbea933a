// Package channels implements the natives of sun.nio.ch: file channels, mapped
// buffers, pipes, sockets and selectors. java.net's sockets are built on these too.
//
// Closing a channel must release any thread that is blocked on it. The library replaces the descriptor
// with a half-closed socket, and then calls NativeThread.signal to interrupt the thread's system call.
// A goroutine has no thread of its own to send a signal to, so here a thread waits in poll, on its
// descriptor and on an eventfd that NativeThread.signal writes to, and transfers only what will not
// make it wait.
package channels

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	w := &waiters{}
	w.registerThreads(n)
	w.registerTransfers(n)
	w.registerFiles(n)
	w.registerSockets(n)
	w.registerDatagrams(n)
	registerMulticast(n.Of("sun/nio/ch/Net"))
	registerOptions(n)
	registerInherited(n.Of("sun/nio/ch/InheritedChannel"))
	registerDescriptors(n)
	registerMapping(n)
	registerSelectors(n)
}

// The values of sun.nio.ch.IOStatus.
const (
	statusEOF             = -1
	statusUnavailable     = -2
	statusInterrupted     = -3
	statusUnsupportedCase = -6
)

// toIOStatus ends a native that returns a count or an IOStatus, as an int or a long.
func toIOStatus(n int, err error, exception func(error) error) (heap.Value, error) {
	switch err {
	case nil:
	case unix.EAGAIN:
		n = statusUnavailable
	case unix.EINTR:
		n = statusInterrupted
	default:
		return 0, exception(err)
	}
	return heap.Value(n), nil
}

// getFDArgument returns the number in a FileDescriptor argument.
func getFDArgument(t *rt.Thread, a rt.Args, i int) int { return posix.FD(t, a.Object(i)) }
