package classfile

import "math"

const magic = 0xcafebabe

// Parse locates the parts of a class file, which it keeps referring to. It
// checks only what it reads itself; see [Class.Check]. The error is a
// [*FormatError].
func Parse(data []byte) (*Class, error) {
	c := new(Class)
	if err := c.parse(&reader{data: data}); err != nil {
		return nil, err
	}
	return c, nil
}

// ParseHeader returns a class with nothing but the version of a file, or nil if
// data does not start as a class file does.
func ParseHeader(data []byte) *Class {
	if len(data) < 8 || u4(data) != magic {
		return nil
	}
	return &Class{Minor: uint16(u2(data[4:])), Major: uint16(u2(data[6:]))}
}

func (c *Class) parse(r *reader) (err error) {
	defer c.catch(&err)
	if len(r.data) > math.MaxInt32 {
		fail("Size exceeds 2 GB" + inFile)
	}
	header := r.bytes(8)
	if u4(header) != magic {
		fail("Incompatible magic value %d"+inFile, u4(header))
	}
	c.Minor, c.Major = uint16(u2(header[4:])), uint16(u2(header[6:]))
	c.Pool = parsePool(r, c.Major)

	flags := Flags(r.u2())
	c.Flags = c.effectiveClassFlags(flags)
	c.This = r.index()
	c.Name = c.Pool.checkedClassName(c.This, "Invalid this class index %d in constant pool"+inFile)
	if super := r.index(); super != 0 {
		c.Super = c.Pool.checkedClassName(super, "Invalid superclass index %d"+inFile)
	}
	c.Interfaces = list(r, func(r *reader) string {
		return c.Pool.checkedClassName(r.index(), "Interface name has bad constant pool index %d"+inFile)
	})
	c.Fields = list(r, c.parseField)
	c.Methods = list(r, c.parseMethod)
	c.Attributes = parseAttributes(r, c.Pool)
	if r.remaining() > 0 {
		fail("Extra bytes at the end of class file " + className)
	}
	return nil
}

func (c *Class) effectiveClassFlags(f Flags) Flags {
	if f.Has(AccInterface) && c.Major < Java6 {
		f |= AccAbstract // old compilers left it out
	}
	if c.Major >= Java9 {
		return f & (classFlags | AccModule)
	}
	return f & classFlags
}

func (c *Class) parseField(r *reader) Member {
	return Member{
		Flags:      Flags(r.u2()) & fieldFlags,
		Name:       c.Pool.checkedUTF8(r.index(), "Invalid constant pool index %d for field name"+inFile),
		Descriptor: c.Pool.checkedUTF8(r.index(), "Invalid constant pool index %d for field signature"+inFile),
		Attributes: parseAttributes(r, c.Pool),
	}
}

func (c *Class) parseMethod(r *reader) Member {
	m := Member{
		Flags:      Flags(r.u2()) & methodFlags,
		Name:       c.Pool.checkedUTF8(r.index(), "Illegal constant pool index %d for method name"+inFile),
		Descriptor: c.Pool.checkedUTF8(r.index(), "Illegal constant pool index %d for method signature"+inFile),
		Attributes: parseAttributes(r, c.Pool),
	}
	if m.Name == "<clinit>" { // JVMS 4.6: its other flags are ignored
		m.Flags &= AccStatic
		if c.Major < Java7 {
			m.Flags = AccStatic
		}
	}
	return m
}

func parsePool(r *reader, major uint16) *Pool {
	n := r.u2()
	if n == 0 {
		fail("Illegal constant pool size 0" + inFile)
	}
	if n > r.remaining() {
		failTruncated()
	}
	// Most of a class file is its pool, so this loop does without the reader.
	data, pos, offsets := r.data, r.pos, make([]uint32, n)
	for i := 1; i < n; i++ {
		if pos+3 > len(data) {
			failTruncated()
		}
		offsets[i] = uint32(pos)
		switch tag := Tag(data[pos]); tag {
		case TagUtf8:
			pos += 3 + u2(data[pos+1:])
		case TagClass, TagString, TagMethodType, TagModule, TagPackage:
			pos += 3
		case TagMethodHandle:
			pos += 4
		case TagInteger, TagFloat, TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType, TagDynamic, TagInvokeDynamic:
			pos += 5
		case TagLong, TagDouble:
			pos += 9
			i++
			if i == n {
				fail("Invalid constant pool entry %d"+inFile, i-1)
			}
		default:
			fail("Unknown constant tag %d"+inFile, tag)
		}
	}
	r.bytes(pos - r.pos)
	return &Pool{data: data, offsets: offsets, major: major}
}

func parseAttributes(r *reader, pool *Pool) Attributes {
	n := r.u2()
	start := r.pos
	for range n {
		r.bytes(u4(r.bytes(attributeHeader)[2:]))
	}
	return Attributes{pool, uint32(start), uint32(r.pos)}
}
