package classfile

import (
	"encoding/binary"
	"unsafe"
)

// An Index names an entry of the constant pool. Zero names none.
type Index uint16

// A Tag is the type of a constant pool entry (JVMS 4.4).
type Tag uint8

// The tags. TagNone is that of an index which names no entry.
const (
	TagNone               Tag = 0
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// A RefKind is the behaviour of a method handle (JVMS 5.4.3.5).
type RefKind uint8

// The reference kinds.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// A Pool is a constant pool. Tag accepts any index; every other method needs an
// entry of the right type.
type Pool struct {
	data    []byte   // the whole class file
	offsets []uint32 // of each entry's tag; 0 for entry 0 and the second half of a long or double
	major   uint16
}

// A MemberRef is a symbolic reference to a field or method.
type MemberRef struct {
	Class            Index
	Name, Descriptor string
}

// Len returns one more than the highest index.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the type of an entry, or TagNone if there is no such entry.
func (p *Pool) Tag(i Index) Tag {
	if int(i) >= len(p.offsets) || p.offsets[i] == 0 {
		return TagNone
	}
	return Tag(p.data[p.offsets[i]])
}

// body returns the file from just after an entry's tag.
func (p *Pool) body(i Index) []byte { return p.data[p.offsets[i]+1:] }

// first and second return the indices that most entries consist of.
func (p *Pool) first(i Index) Index  { return Index(u2(p.body(i))) }
func (p *Pool) second(i Index) Index { return Index(u2(p.body(i)[2:])) }

// UTF8 returns the text of a Utf8 entry, in modified UTF-8.
func (p *Pool) UTF8(i Index) string {
	b := p.body(i)
	b = b[2 : 2+u2(b)]
	return unsafe.String(unsafe.SliceData(b), len(b)) // the class file never changes
}

// ClassName returns the name in a Class entry. That of an array is its descriptor.
func (p *Pool) ClassName(i Index) string { return p.UTF8(p.first(i)) }

// StringValue returns the text of a String entry, in modified UTF-8.
func (p *Pool) StringValue(i Index) string { return p.UTF8(p.first(i)) }

// Bits returns the raw bits of a number, zero-extended if it has only 32.
func (p *Pool) Bits(i Index) uint64 {
	if t := p.Tag(i); t == TagLong || t == TagDouble {
		return binary.BigEndian.Uint64(p.body(i))
	}
	return uint64(u4(p.body(i)))
}

// NameAndType returns the parts of a NameAndType entry.
func (p *Pool) NameAndType(i Index) (name, descriptor string) {
	return p.UTF8(p.first(i)), p.UTF8(p.second(i))
}

// Member returns a Fieldref, Methodref or InterfaceMethodref.
func (p *Pool) Member(i Index) MemberRef {
	name, descriptor := p.NameAndType(p.second(i))
	return MemberRef{p.first(i), name, descriptor}
}

// Descriptor returns the descriptor of a member reference, or of a Dynamic,
// InvokeDynamic or MethodType entry.
func (p *Pool) Descriptor(i Index) string {
	if p.Tag(i) == TagMethodType {
		return p.UTF8(p.first(i))
	}
	return p.UTF8(p.second(p.second(i)))
}

// MethodHandle returns the kind of a MethodHandle entry and the member it refers to.
func (p *Pool) MethodHandle(i Index) (RefKind, Index) {
	b := p.body(i)
	return RefKind(b[0]), Index(u2(b[1:]))
}

// Dynamic returns a Dynamic or InvokeDynamic entry. Its bootstrap method is an
// index into [Class.BootstrapMethods].
func (p *Pool) Dynamic(i Index) (bootstrap int, name, descriptor string) {
	name, descriptor = p.NameAndType(p.second(i))
	return int(p.first(i)), name, descriptor
}

// ConstantKind returns the kind of value that ldc pushes for an entry, or Void
// if the entry is not loadable (JVMS table 4.4-C).
func (p *Pool) ConstantKind(i Index) Kind {
	switch p.Tag(i) {
	case TagInteger:
		return Int
	case TagFloat:
		return Float
	case TagLong:
		return Long
	case TagDouble:
		return Double
	case TagClass, TagString, TagMethodHandle, TagMethodType:
		return Reference
	case TagDynamic:
		return KindOf(p.Descriptor(i)).OnStack()
	}
	return Void
}

// expect fails unless entry i has the given tag. The message may format i.
func (p *Pool) expect(i Index, tag Tag, message string) {
	if p.Tag(i) != tag {
		failAt(i, message)
	}
}

func (p *Pool) checkedUTF8(i Index, message string) string {
	p.expect(i, TagUtf8, message)
	return p.UTF8(i)
}

func (p *Pool) checkedClassName(i Index, message string) string {
	p.expect(i, TagClass, message)
	return p.checkedUTF8(p.first(i), badIndex)
}

const badIndex = "Invalid constant pool index %d" + inFile
