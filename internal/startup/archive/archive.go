// Package archive turns the state of a VM into bytes, and back.
//
// One function both writes and reads, so that the two cannot disagree:
//
//	func (p *point) archive(a *archive.Archive) {
//		a.Int(&p.x)
//		a.String(&p.name)
//	}
//
// Invariant: a reader is given exactly what the same build of gvm wrote, and
// those bytes never change, so nothing is checked and strings are not copied.
package archive

import (
	"encoding/binary"
	"unsafe"

	"gvm/internal/memory/mem"
)

// Archive is either being written or being read. The zero value is an empty one to write.
type Archive struct {
	data    []byte // what has been written, or what is left to read
	reading bool
}

// Read returns an archive that reads data.
func Read(data []byte) *Archive { return &Archive{data: data, reading: true} }

// IsReading reports whether values go from the archive to the variables.
func (a *Archive) IsReading() bool { return a.reading }

// Written returns all that has been written.
func (a *Archive) Written() []byte { return a.data }

// Integer is any integer type.
type Integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Int archives an integer.
func (a *Archive) Int[T Integer](p *T) {
	if !a.reading {
		a.data = binary.AppendUvarint(a.data, uint64(*p))
		return
	}
	if first := a.data[0]; first < 0x80 {
		*p, a.data = T(first), a.data[1:]
		return
	}
	v, n := binary.Uvarint(a.data)
	*p, a.data = T(v), a.data[n:]
}

// Bool archives booleans.
func (a *Archive) Bool(flags ...*bool) {
	for _, p := range flags {
		var bit uint8
		if *p {
			bit = 1
		}
		a.Int(&bit)
		*p = bit != 0
	}
}

// Bytes archives a slice. One that has been read is read-only.
func (a *Archive) Bytes(p *[]byte) {
	n := len(*p)
	a.Int(&n)
	if a.reading {
		*p, a.data = a.data[:n:n], a.data[n:]
	} else {
		a.data = append(a.data, *p...)
	}
}

// String archives strings.
func (a *Archive) String(strings ...*string) {
	for _, p := range strings {
		b := unsafe.Slice(unsafe.StringData(*p), len(*p))
		a.Bytes(&b)
		*p = unsafe.String(unsafe.SliceData(b), len(b))
	}
}

// Memory archives the size bytes at start, which must be the same address both ways.
// Reading may release the pages that it has copied, so the data can be read only once.
func (a *Archive) Memory(start mem.Addr, size *int) {
	content := start.Slice[byte](*size)
	a.Bytes(&content)
	if a.reading {
		*size = len(content)
		mem.Region{Start: start, End: start.Plus(*size)}.Populate()
		copy(start.Slice[byte](*size), content)
		mem.WholePages(content).Release()
	}
}

// List archives a slice, given how to archive an element.
func (a *Archive) List[T any](p *[]T, element func(*Archive, *T)) {
	n := len(*p)
	a.Int(&n)
	if a.reading {
		*p = make([]T, n)
	}
	for i := range *p {
		element(a, &(*p)[i])
	}
}

// Map archives a map, given how to archive an entry.
func (a *Archive) Map[K comparable, V any](p *map[K]V, entry func(*K, *V)) {
	var key K
	var value V
	n := len(*p)
	a.Int(&n)
	if !a.reading {
		for key, value = range *p {
			entry(&key, &value)
		}
		return
	}
	*p = make(map[K]V, n)
	for range n {
		entry(&key, &value)
		(*p)[key] = value
	}
}

// Ref archives nil, or a pointer to one of some objects that are archived already.
func (a *Archive) Ref[T any](p **T, candidates []*T) {
	number := 0
	for i := 0; !a.reading && i < len(candidates); i++ {
		if candidates[i] == *p {
			number = i + 1
		}
	}
	a.Int(&number)
	if number == 0 {
		*p = nil
	} else {
		*p = candidates[number-1]
	}
}
