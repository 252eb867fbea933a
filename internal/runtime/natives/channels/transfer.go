package channels

import (
	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/natives/inet"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// The JDKs spread the natives of files over these classes in different ways.
func fileDispatchers(n rt.Natives) rt.Binder {
	return n.Of("sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl")
}

func (w *waiters) registerTransfers(n rt.Natives) {
	bind := fileDispatchers(n)
	bind("read0 readv0", newTransferNative(w.read, posix.IOError))
	bind("write0 writev0", newTransferNative(w.write, posix.IOError))
	bind("pread0", newPositionalNative(func(fd int, b []byte, at int64) (int, error) { return orEOF(unix.Pread(fd, b, at)) }))
	bind("pwrite0", newPositionalNative(unix.Pwrite))

	bind = n.Of("sun/nio/ch/SocketDispatcher")
	bind("read0 readv0", newTransferNative(w.read, streamReadError))
	bind("write0 writev0", newTransferNative(w.write, posix.IOError))

	bind = n.Of("sun/nio/ch/DatagramDispatcher")
	bind("read0 readv0", newTransferNative(w.receive, datagramError))
	bind("write0 writev0", newTransferNative(w.send, datagramError))
}

// newTransferNative makes a native of the form (descriptor, address, length). If its name has
// a v, the address is that of an array of struct iovec.
func newTransferNative(move func(t *rt.Thread, fd int, buffers [][]byte) (int, error), exception func(error) error) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		var buffers [][]byte
		if name := a.Method.Name; name == "readv0" || name == "writev0" {
			for vectors := mem.Addr(a.Long(1)).Slice[int64](2 * int(a.Int(2))); len(vectors) > 0; vectors = vectors[2:] {
				buffers = append(buffers, posix.Memory(vectors[0], int(vectors[1])))
			}
		} else {
			buffers = append(buffers, posix.Memory(a.Long(1), int(a.Int(2))))
		}
		n, err := move(t, getFDArgument(t, a, 0), buffers)
		return toIOStatus(n, err, exception)
	}
}

// newPositionalNative makes a native of the form (descriptor, address, length, position).
func newPositionalNative(move func(fd int, buffer []byte, position int64) (int, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		fd, buffer, position := getFDArgument(t, a, 0), posix.Memory(a.Long(1), int(a.Int(2))), a.Long(3)
		n, err := posix.Call(t, func() (int, error) { return move(fd, buffer, position) })
		return toIOStatus(n, err, posix.IOError)
	}
}

func orEOF(n int, err error) (int, error) {
	if n == 0 {
		n = statusEOF
	}
	return n, err
}

func streamReadError(err error) error {
	if err == unix.ECONNRESET {
		return model.Errorf("sun/net/ConnectionResetException", "Connection reset")
	}
	return posix.IOError(err)
}

func datagramError(err error) error {
	if err == unix.ECONNREFUSED {
		return model.Throwable("java/net/PortUnreachableException")
	}
	return inet.Error(err)
}

// read serves files, pipes and stream sockets, as write does.
func (w *waiters) read(t *rt.Thread, fd int, buffers [][]byte) (int, error) {
	return orEOF(w.retryWhenReady(t, fd, unix.POLLIN, guardWithPoll(fd, unix.POLLIN, func() (int, error) { return unix.Readv(fd, buffers) })))
}

func (w *waiters) receive(t *rt.Thread, fd int, buffers [][]byte) (int, error) {
	return w.retryWhenReady(t, fd, unix.POLLIN, func() (int, error) {
		n, _, _, _, err := unix.RecvmsgBuffers(fd, buffers, nil, unix.MSG_DONTWAIT)
		return n, err
	})
}

func (w *waiters) send(t *rt.Thread, fd int, buffers [][]byte) (int, error) {
	return w.retryWhenReady(t, fd, unix.POLLOUT, func() (int, error) {
		return unix.SendmsgBuffers(fd, buffers, nil, nil, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
	})
}

func (w *waiters) write(t *rt.Thread, fd int, buffers [][]byte) (int, error) {
	var st unix.Stat_t
	switch err := unix.Fstat(fd, &st); {
	case err != nil:
		return 0, err
	case posix.IsType(&st, unix.S_IFSOCK):
		return writeAll(fd, buffers, func(rest [][]byte) (int, error) { return w.send(t, fd, rest) })
	case posix.IsType(&st, unix.S_IFIFO) && posix.IsBlocking(fd):
		const pipeBuf = 4096 // what a pipe that polls as writable takes without waiting
		return writeAll(fd, buffers, func(rest [][]byte) (int, error) {
			chunk := rest[0][:min(len(rest[0]), pipeBuf)]
			return w.retryWhenReady(t, fd, unix.POLLOUT, guardWithPoll(fd, unix.POLLOUT, func() (int, error) { return unix.Write(fd, chunk) }))
		})
	}
	return posix.Call(t, func() (int, error) { return unix.Writev(fd, buffers) })
}

// writeAll goes on until all is written, as write(2) does in blocking mode. Like it,
// it reports an error only if nothing was.
func writeAll(fd int, buffers [][]byte, writeSome func(rest [][]byte) (int, error)) (total int, err error) {
	for {
		n, err := writeSome(buffers)
		if err != nil && total == 0 {
			return 0, err
		} else if err != nil {
			return total, nil
		}
		total += n
		for ; len(buffers) > 0 && n >= len(buffers[0]); buffers = buffers[1:] {
			n -= len(buffers[0])
		}
		if len(buffers) == 0 || !posix.IsBlocking(fd) {
			return total, nil
		}
		buffers[0] = buffers[0][n:]
	}
}
