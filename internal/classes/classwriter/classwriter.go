// Package classwriter encodes class files (JVMS 4.1). The VM uses it for the classes that link
// call sites, and tests use it through package classtest. It validates nothing.
package classwriter

import (
	"encoding/binary"
	"math"
	"slices"

	"gvm/classfile"
)

// A Class is a class file under construction. Fields, Methods and Attributes hold encoded structures.
type Class struct {
	Minor, Major    uint16
	Flags           classfile.Flags
	This, Super     classfile.Index
	Interfaces      []classfile.Index
	Fields, Methods [][]byte
	Attributes      [][]byte

	pool        []byte
	indices     map[string]classfile.Index // by encoded constant
	poolCount   int                        // the next free index
	hasLongUTF8 bool
}

// New returns a class with an empty constant pool. The caller sets This and Super.
func New(major uint16, flags classfile.Flags) *Class {
	return &Class{Major: major, Flags: flags, indices: map[string]classfile.Index{}, poolCount: 1}
}

// AppendU2 appends each value to b in 16 bits, big-endian.
func AppendU2[T ~int | ~int32 | ~uint16](b []byte, values ...T) []byte {
	for _, v := range values {
		b = binary.BigEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// AppendTable appends a 16-bit count and the items to b.
func AppendTable(b []byte, items [][]byte) []byte {
	return append(AppendU2(b, len(items)), slices.Concat(items...)...)
}

// AddConstant returns the pool index of an encoded constant, which starts with its tag.
// Equal constants share an entry.
func (c *Class) AddConstant(encoded []byte) classfile.Index {
	index, exists := c.indices[string(encoded)]
	if exists {
		return index
	}
	index = classfile.Index(c.poolCount)
	c.pool, c.indices[string(encoded)] = append(c.pool, encoded...), index
	c.poolCount++
	if tag := classfile.Tag(encoded[0]); tag == classfile.TagLong || tag == classfile.TagDouble {
		c.poolCount++
	}
	return index
}

func (c *Class) addCompound(tag classfile.Tag, parts ...classfile.Index) classfile.Index {
	return c.AddConstant(AppendU2([]byte{byte(tag)}, parts...))
}

// UTF8 adds a Utf8 constant. s must be in modified UTF-8.
func (c *Class) UTF8(s string) classfile.Index {
	c.hasLongUTF8 = c.hasLongUTF8 || len(s) > math.MaxUint16
	return c.AddConstant(append(AppendU2([]byte{byte(classfile.TagUtf8)}, len(s)), s...))
}

// StringConstant adds a String constant.
func (c *Class) StringConstant(s string) classfile.Index {
	return c.addCompound(classfile.TagString, c.UTF8(s))
}

// LongConstant adds a Long constant.
func (c *Class) LongConstant(bits uint64) classfile.Index {
	return c.AddConstant(binary.BigEndian.AppendUint64([]byte{byte(classfile.TagLong)}, bits))
}

// ClassRef adds a Class constant.
func (c *Class) ClassRef(name string) classfile.Index {
	return c.addCompound(classfile.TagClass, c.UTF8(name))
}

// NameAndType adds a NameAndType constant.
func (c *Class) NameAndType(name, descriptor string) classfile.Index {
	return c.addCompound(classfile.TagNameAndType, c.UTF8(name), c.UTF8(descriptor))
}

// MemberRef adds a Fieldref, Methodref or InterfaceMethodref constant, according to tag.
func (c *Class) MemberRef(tag classfile.Tag, class, name, descriptor string) classfile.Index {
	return c.addCompound(tag, c.ClassRef(class), c.NameAndType(name, descriptor))
}

// EncodeAttribute returns an attribute_info structure.
func (c *Class) EncodeAttribute(name string, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(AppendU2(nil, c.UTF8(name)), uint32(len(body))), body...)
}

// Code returns a Code attribute.
func (c *Class) Code(code classfile.Code, attributes ...[]byte) []byte {
	b := binary.BigEndian.AppendUint32(AppendU2(nil, code.MaxStack, code.MaxLocals), uint32(len(code.Bytes)))
	b = AppendU2(append(b, code.Bytes...), len(code.Handlers))
	for _, h := range code.Handlers {
		b = AppendU2(AppendU2(b, h.Start, h.End, h.Target), h.CatchType)
	}
	return c.EncodeAttribute("Code", AppendTable(b, attributes))
}

// Field adds a field.
func (c *Class) Field(flags classfile.Flags, name, descriptor string, attributes ...[]byte) {
	c.Fields = append(c.Fields, c.encodeMember(flags, name, descriptor, attributes))
}

// Method adds a method.
func (c *Class) Method(flags classfile.Flags, name, descriptor string, attributes ...[]byte) {
	c.Methods = append(c.Methods, c.encodeMember(flags, name, descriptor, attributes))
}

func (c *Class) encodeMember(flags classfile.Flags, name, descriptor string, attributes [][]byte) []byte {
	return AppendTable(AppendU2(AppendU2(nil, flags), c.UTF8(name), c.UTF8(descriptor)), attributes)
}

// HasPoolOverflow reports whether the number of constants or the length of one exceeds 16 bits.
// The result of Build is then malformed.
func (c *Class) HasPoolOverflow() bool { return c.hasLongUTF8 || c.poolCount > math.MaxUint16 }

// Build returns the class file.
func (c *Class) Build() []byte {
	const magic = 0xcafebabe
	b := AppendU2(binary.BigEndian.AppendUint32(nil, magic), c.Minor, c.Major, uint16(c.poolCount))
	b = AppendU2(AppendU2(append(b, c.pool...), c.Flags), c.This, c.Super)
	b = AppendU2(AppendU2(b, len(c.Interfaces)), c.Interfaces...)
	return AppendTable(AppendTable(AppendTable(b, c.Fields), c.Methods), c.Attributes)
}
