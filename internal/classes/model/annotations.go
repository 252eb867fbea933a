package model

import (
	"math"
	"slices"
	"sync"

	"gvm/classfile"
)

// A poolExtension numbers the constants that the annotations of redefined versions use.
//
// The class library parses an annotation's bytes lazily, against the one constant pool of
// its class, so an index must keep its meaning after a redefinition. The annotations of later
// versions are therefore renumbered, to indices that follow those of the original pool.
type poolExtension struct {
	mu      sync.Mutex
	entries []poolEntry
	offsets map[constantValue]int // in entries
}

type poolEntry struct {
	version *Version
	index   classfile.Index
}

type constantValue struct {
	tag  classfile.Tag
	text string
	bits uint64
}

// ReadAnnotations returns the annotation attribute of that name among attributes, which are
// v's, with the indices that FindReflectedConstant takes. It returns nil if there is none.
func (v *Version) ReadAnnotations(attributes classfile.Attributes, name string) []byte {
	if v == v.Original {
		return attributes.Find(name)
	}
	return attributes.RenumberAnnotations(name, v.addToExtension)
}

// addToExtension returns the index in the extended pool of v's constant i, or 0 if an
// annotation cannot use that constant or the pool is full.
func (v *Version) addToExtension(i classfile.Index) classfile.Index {
	pool := v.File.Pool
	value := constantValue{tag: pool.Tag(i)}
	switch value.tag {
	case classfile.TagUtf8:
		value.text = pool.UTF8(i)
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		value.bits = pool.Bits(i)
	default:
		return 0
	}
	e := loadOrCreate(&v.Original.extension)
	e.mu.Lock()
	defer e.mu.Unlock()
	offset, ok := e.offsets[value]
	if !ok {
		if e.offsets == nil {
			e.offsets = map[constantValue]int{}
		}
		offset = len(e.entries)
		e.entries, e.offsets[value] = append(e.entries, poolEntry{v, i}), offset
	}
	if index := v.Original.File.Pool.Len() + offset; index <= math.MaxUint16 {
		return classfile.Index(index)
	}
	return 0
}

// FindReflectedConstant maps an index of the pool that reflection sees to a version and an
// index of its pool. An index that is out of range stays so.
func (c *Class) FindReflectedConstant(index int32) (*Version, int32) {
	e, offset := c.Original.extension.Load(), int(index)-c.File.Pool.Len()
	if e != nil && offset >= 0 {
		e.mu.Lock()
		defer e.mu.Unlock()
		if offset < len(e.entries) {
			return e.entries[offset].version, int32(e.entries[offset].index)
		}
	}
	return c.Original, index
}

// FindNewestDeclaration returns the declaration of m in the newest version of its class, and that version.
func (m *Member) FindNewestDeclaration() (*classfile.Member, *Version) {
	v := m.Class.Newest()
	if v == m.Class.Original {
		return m.Member, v
	}
	for _, members := range [...][]classfile.Member{v.File.Fields, v.File.Methods} {
		if i := slices.IndexFunc(members, func(d classfile.Member) bool { return d.Name == m.Name && d.Descriptor == m.Descriptor }); i >= 0 {
			return &members[i], v
		}
	}
	return m.Member, m.Class.Original // the VM has added it
}
