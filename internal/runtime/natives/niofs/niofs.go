// Package niofs implements the natives of sun.nio.fs, the provider behind
// java.nio.file.Files.
//
// Most are one system call. Paths arrive as addresses of C strings, and a failure
// leaves as a UnixException with its error number, from which the library picks
// the exception that the program sees.
package niofs

import (
	"strings"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	bind := n.Of("sun/nio/fs/UnixNativeDispatcher")
	bind("init", getCapabilities)
	registerFiles(bind)
	registerAttributes(bind)
	new(directories).register(bind)
	new(mountTables).register(n)
	registerCopying(n)
	registerWatching(n)
}

// getCapabilities sets every SUPPORTS flag that this JDK declares: Linux has them all.
func getCapabilities(_ *rt.Thread, a rt.Args) (all heap.Value, _ error) {
	for i := range a.Method.Class.Fields {
		if f := &a.Method.Class.Fields[i]; strings.HasPrefix(f.Name, "SUPPORTS_") {
			all |= f.Get(0)
		}
	}
	return all, nil
}

// toUnixException returns the UnixException for a system error, or nil for nil.
func toUnixException(t *rt.Thread, err error) error {
	if err == nil {
		return nil
	}
	return t.ThrowNew("sun/nio/fs/UnixException", "(I)V", heap.Value(posix.Errno(err)))
}

// args are the arguments of a native that takes primitives, so that it may read
// them while it is blocked.
type args struct{ rt.Args }

func (a args) int(i int) int       { return int(a.Int(i)) }
func (a args) mode(i int) uint32   { return uint32(a.Int(i)) }
func (a args) path(i int) string   { return posix.CString(a.Long(i)) }
func (a args) buffer(i int) []byte { return posix.Memory(a.Long(i), a.int(i+1)) }

// newIntNative makes a native of a system call with a numeric result.
func newIntNative(call func(a args) (int, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		n, err := posix.Call(t, func() (int, error) { return call(args{a}) })
		return heap.Value(n), toUnixException(t, err)
	}
}

// newVoidNative makes a native of a system call without a result.
func newVoidNative(call func(a args) error) rt.NativeFunc {
	return newIntNative(func(a args) (int, error) { return 0, call(a) })
}

// newBytesNative makes a native of a system call whose result is a name.
func newBytesNative(call func(a args) (string, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := posix.Call(t, func() (string, error) { return call(args{a}) })
		if err != nil {
			return 0, toUnixException(t, err)
		}
		return rt.Return(t.Objects.NewBytes([]byte(name)))
	}
}

// throwOrReturn ends a native that throws in older JDKs, and returns the error number in newer.
func throwOrReturn(t *rt.Thread, a rt.Args, err error) (heap.Value, error) {
	if strings.HasSuffix(a.Method.Descriptor, ")V") {
		return 0, toUnixException(t, err)
	}
	return heap.Value(posix.Errno(err)), nil
}
