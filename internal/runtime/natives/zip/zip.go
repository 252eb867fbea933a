// Package zip implements the natives of java.util.zip, on package zlib.
//
// Each comes in a form for byte arrays and one for direct buffers. They work on
// arrays in place, in chunks, and find an array again after each safepoint poll.
package zip

import (
	"hash/crc32"

	"gvm/internal/library/zlib"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	new(inflaters).register(n.Of("java/util/zip/Inflater"))
	new(deflaters).register(n.Of("java/util/zip/Deflater"))
	registerChecksum(n.Of("java/util/zip/Adler32"), zlib.Adler32)
	registerChecksum(n.Of("java/util/zip/CRC32"), func(sum uint32, data []byte) uint32 {
		return crc32.Update(sum, crc32.IEEETable, data)
	})
}

// A source reads the arguments from i on that name some bytes, and returns the index after them.
type source func(a rt.Args, i int) (data []byte, next int)

// readArrayArgument is an array, an offset and a length.
func readArrayArgument(a rt.Args, i int) ([]byte, int) {
	return a.Ref(i).Bytes()[a.Int(i+1):][:a.Int(i+2)], i + 3
}

// readBufferArgument is an address and a length.
func readBufferArgument(a rt.Args, i int) ([]byte, int) {
	return posix.Memory(a.Long(i), int(a.Int(i+1))), i + 2
}

func registerChecksum(bind rt.Binder, update func(sum uint32, data []byte) uint32) {
	bind("update", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(update(uint32(a.Int(0)), []byte{byte(a.Int(1))})), nil
	})
	updateFrom := func(getData func(a rt.Args) []byte) rt.NativeFunc {
		return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
			sum := uint32(a.Int(0))
			for start, count := range t.Chunks(int(a.Int(3)), 0, rt.Ascending) {
				sum = update(sum, getData(a)[int(a.Int(2))+start:][:count])
			}
			return heap.Value(sum), nil
		}
	}
	bind("updateBytes updateBytes0", updateFrom(func(a rt.Args) []byte { return a.Ref(1).Bytes() }))
	bind("updateByteBuffer updateByteBuffer0", updateFrom(func(a rt.Args) []byte {
		return posix.Memory(a.Long(1), int(a.Int(2))+int(a.Int(3)))
	}))
}
