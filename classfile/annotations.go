package classfile

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Annotations yields the type descriptor of each runtime-visible annotation.
// The JVM does not check annotations, so the sequence just ends at any malformed data.
func (a Attributes) Annotations() iter.Seq[string] {
	return func(yield func(string) bool) {
		b := a.Find(VisibleAnnotations)
		if len(b) < 2 {
			return
		}
		for n, b := u2(b), b[2:]; n > 0 && len(b) >= 4; n-- {
			typ := Index(u2(b))
			if a.pool.Tag(typ) != TagUtf8 || !yield(a.pool.UTF8(typ)) {
				return
			}
			b = indexVisitor(nil).walkAnnotation(b, 0)
		}
	}
}

// The attributes that hold annotations for reflection.
const (
	VisibleAnnotations          = "RuntimeVisibleAnnotations"
	VisibleParameterAnnotations = "RuntimeVisibleParameterAnnotations"
	VisibleTypeAnnotations      = "RuntimeVisibleTypeAnnotations"
	AnnotationDefault           = "AnnotationDefault"
)

// RenumberAnnotations returns a copy of the attribute of that name, which is one of the
// above, with each constant pool index mapped by renumber. It stops at any malformed data.
func (a Attributes) RenumberAnnotations(name string, renumber func(Index) Index) []byte {
	data := bytes.Clone(a.Find(name))
	v := indexVisitor(func(field []byte) { binary.BigEndian.PutUint16(field, uint16(renumber(Index(u2(field))))) })
	switch name {
	case VisibleAnnotations:
		walkList(data, 0, v.walkAnnotation)
	case VisibleParameterAnnotations:
		for b := skip(data, 1); len(b) > 0; {
			b = walkList(b, 0, v.walkAnnotation)
		}
	case VisibleTypeAnnotations:
		walkList(data, 0, func(b []byte, depth int) []byte { return v.walkAnnotation(skipTypeTarget(b), depth) })
	case AnnotationDefault:
		v.walkElementValue(data, 0)
	}
	return data
}

// maxAnnotationDepth bounds the recursion on nested annotations.
const maxAnnotationDepth = 256

func skip(b []byte, n int) []byte { return b[min(n, len(b)):] }

// An indexVisitor, unless it is nil, receives each constant pool index of the structures in
// JVMS 4.7.16. Each walk function returns the bytes after its structure, or none if that is damaged.
type indexVisitor func(field []byte)

func (v indexVisitor) walkIndex(b []byte) []byte {
	if v != nil && len(b) >= 2 {
		v(b[:2])
	}
	return skip(b, 2)
}

// walkList walks a 16-bit count and that many items.
func walkList(b []byte, depth int, walkItem func(b []byte, depth int) []byte) []byte {
	if len(b) < 2 {
		return nil
	}
	count, b := u2(b), b[2:]
	for ; count > 0 && len(b) > 0; count-- {
		b = walkItem(b, depth)
	}
	return b
}

func (v indexVisitor) walkAnnotation(b []byte, depth int) []byte {
	return walkList(v.walkIndex(b), depth, func(pair []byte, depth int) []byte { return v.walkElementValue(v.walkIndex(pair), depth) })
}

func (v indexVisitor) walkElementValue(b []byte, depth int) []byte {
	if len(b) < 3 || depth > maxAnnotationDepth {
		return nil
	}
	switch b[0] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		return v.walkIndex(b[1:])
	case 'e':
		return v.walkIndex(v.walkIndex(b[1:]))
	case '@':
		return v.walkAnnotation(b[1:], depth+1)
	case '[':
		return walkList(b[1:], depth+1, v.walkElementValue)
	}
	return nil
}

// skipTypeTarget skips the target_type, target_info and type_path of a type annotation
// outside a method body (JVMS 4.7.20).
func skipTypeTarget(b []byte) []byte {
	switch b[0] {
	case 0x13, 0x14, 0x15: // a field, result or receiver
		b = skip(b, 1)
	case 0x00, 0x01, 0x16: // a type parameter or formal parameter
		b = skip(b, 2)
	case 0x10, 0x11, 0x12, 0x17: // a supertype, bound or thrown type
		b = skip(b, 3)
	default:
		return nil
	}
	if len(b) == 0 {
		return nil
	}
	return skip(b, 1+2*int(b[0]))
}
