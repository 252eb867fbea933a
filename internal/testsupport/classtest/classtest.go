// Package classtest builds class files by hand, for tests that need what no
// compiler would write. It checks nothing, so that the result can be as wrong
// as a test likes.
package classtest

import (
	"encoding/binary"
	"fmt"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/classwriter"
	"gvm/loader/classpath"
)

// A Class is a class file under construction, with methods that take loosely typed operands.
type Class struct{ *classwriter.Class }

// New starts a public class.
func New(major uint16, name, super string) *Class {
	c := &Class{classwriter.New(major, classfile.AccPublic)}
	c.This, c.Super = c.ClassRef(name), c.ClassRef(super)
	return c
}

// Bytes concatenates big-endian values. An int, an opcode or a tag takes one
// byte; the sized types take their size; a [][]byte is a table with a 16-bit count.
func Bytes(parts ...any) (b []byte) {
	for _, part := range parts {
		switch p := part.(type) {
		case int:
			b = append(b, byte(p))
		case string:
			b = append(b, p...)
		case [][]byte:
			b = classwriter.AppendTable(b, p)
		default:
			var err error
			b, err = binary.Append(b, binary.BigEndian, p)
			if err != nil {
				panic(fmt.Sprintf("classtest: cannot encode %T", p))
			}
		}
	}
	return b
}

// Entry adds a constant pool entry, unless it is there already.
func (c *Class) Entry(tag classfile.Tag, body ...any) classfile.Index {
	return c.AddConstant(Bytes(tag, Bytes(body...)))
}

// Ref adds a Methodref or a Fieldref, whichever suits the descriptor.
func (c *Class) Ref(class, name, descriptor string) classfile.Index {
	tag := classfile.TagFieldref
	if descriptor[0] == '(' {
		tag = classfile.TagMethodref
	}
	return c.MemberRef(tag, class, name, descriptor)
}

// Attribute encodes an attribute.
func (c *Class) Attribute(name string, body ...any) []byte {
	return c.EncodeAttribute(name, Bytes(body...))
}

// Jump encodes a branch by a relative offset.
func Jump(op bytecode.Op, offset int16) []byte { return Bytes(op, offset) }

// Parse parses a class file that must pass the format check.
func Parse(t testing.TB, data []byte) *classfile.Class {
	t.Helper()
	class, err := classfile.Parse(data)
	if err == nil {
		err = class.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return class
}

// JDK returns the home of the JDK that gvm would use.
func JDK(t testing.TB) string {
	t.Helper()
	home, err := classpath.FindJDK()
	if err != nil {
		t.Fatal(err)
	}
	return home
}

// BaseClasses returns a function that reads a class of java.base, or returns nil.
func BaseClasses(t testing.TB) func(name string) []byte {
	t.Helper()
	image, err := classpath.OpenImage(JDK(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	return func(name string) []byte {
		data, _ := image.Find("java.base", name+".class")
		return data
	}
}
