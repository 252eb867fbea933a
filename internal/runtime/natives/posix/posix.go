// Package posix is what the natives that call the operating system share: errors with the C library's
// messages, descriptors, C strings and waiting.
//
// Invariants: every descriptor is opened close-on-exec, so a child process gets
// only those it is given. A system call that can wait runs inside Thread.Blocking,
// on memory outside the Java heap.
package posix

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// Call makes a system call that can wait, and repeats it after EINTR.
func Call[T any](t *rt.Thread, call func() (T, error)) (result T, err error) {
	t.Blocking(func() {
		result, err = call()
		for err == unix.EINTR {
			result, err = call()
		}
	})
	return result, err
}

// Do is Call for a system call without a result.
func Do(t *rt.Thread, call func() error) error {
	_, err := Call(t, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Int returns n as a Java int.
func Int(n int) heap.Value { return heap.Int(int32(n)) }

// Memory views n bytes at an address that Java holds as a long.
func Memory(address int64, n int) []byte { return mem.Addr(address).Slice[byte](n) }

// CString copies the NUL-ended string at an address that Java holds as a long.
func CString(address int64) string { return unix.BytePtrToString(mem.Addr(address).At[byte]()) }
