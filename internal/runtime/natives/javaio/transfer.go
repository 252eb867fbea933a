package javaio

import (
	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// The collector may move an array while a thread waits, so bytes go through a buffer.
const (
	smallBufferSize = 8192   // the size of the library's own buffers, which fits on Go's stack
	maxBufferSize   = mem.MB // a longer one goes in pieces
)

// checkArrayRange checks arguments 1 to 3: an array, an offset and a length.
func checkArrayRange(a rt.Args) (offset, n int, err error) {
	offset, n = int(a.Int(2)), int(a.Int(3))
	switch {
	case a.Ref(1) == 0:
		err = model.NullPointerException
	case offset < 0 || n < 0 || offset+n > a.Ref(1).Len():
		err = model.IndexOutOfBoundsException
	}
	return offset, n, err
}

func readByte(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var b [1]byte
	if n, err := read(t, a, b[:]); n <= 0 {
		return heap.Int(-1), err
	}
	return heap.Value(b[0]), nil
}

func readBytes(t *rt.Thread, a rt.Args) (heap.Value, error) {
	offset, n, err := checkArrayRange(a)
	if err != nil || n == 0 {
		return 0, err
	}
	buffer := make([]byte, smallBufferSize)
	if n > smallBufferSize {
		buffer = make([]byte, min(n, maxBufferSize))
	}
	for total := 0; ; {
		requestedCount := min(n-total, len(buffer))
		readCount, err := read(t, a, buffer[:requestedCount])
		if readCount <= 0 && total == 0 {
			return heap.Int(-1), err
		}
		total += copy(a.Ref(1).Bytes()[offset+total:], buffer[:max(readCount, 0)])
		if readCount < requestedCount || total == n || !isReadable(t, a) {
			return posix.Int(total), nil
		}
	}
}

// isReadable reports whether the receiver can be read again without waiting.
func isReadable(t *rt.Thread, a rt.Args) bool {
	fd, _ := receiverFD(t, a)
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	return ready > 0
}

func read(t *rt.Thread, a rt.Args, buffer []byte) (int, error) {
	fd, err := receiverFD(t, a)
	if err != nil {
		return 0, err
	}
	n, err := posix.Call(t, func() (int, error) { return unix.Read(fd, buffer) })
	return n, posix.IOError(err)
}

func writeByte(t *rt.Thread, a rt.Args) (heap.Value, error) {
	return 0, write(t, a, []byte{byte(a.Int(1))})
}

func writeBytes(t *rt.Thread, a rt.Args) (heap.Value, error) {
	offset, n, err := checkArrayRange(a)
	buffer := make([]byte, 0, smallBufferSize)
	for end := offset + n; err == nil && offset < end; offset += len(buffer) {
		buffer = append(buffer[:0], a.Ref(1).Bytes()[offset:min(end, offset+maxBufferSize)]...)
		err = write(t, a, buffer)
	}
	return 0, err
}

func write(t *rt.Thread, a rt.Args, data []byte) error {
	for len(data) > 0 {
		fd, err := receiverFD(t, a)
		if err != nil {
			return err
		}
		n, err := posix.Call(t, func() (int, error) { return unix.Write(fd, data) })
		if err != nil {
			return posix.IOError(err)
		}
		data = data[n:]
	}
	return nil
}
