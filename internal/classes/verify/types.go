package verify

import (
	"fmt"
	"strings"

	"gvm/classfile"
)

// A vtype is a verification type (JVMS 4.10.1.2): a tag in the low four bits
// and, for the last three tags, a payload above them.
type vtype uint32

const (
	top vtype = iota // unusable
	integer
	float
	long
	longHigh // the second slot of a long
	double
	doubleHigh
	null
	uninitializedThis
	anyReference     // no value has this type; it asks for an object, initialized or not
	tagUninitialized // the result of the new at a bci
	tagReturnAddress // of the subroutine at a bci
	tagReference     // an index into verifier.classes

	tagBits = 4
)

// The classes that the rules name, in the order of wellKnown.
const (
	object vtype = iota<<tagBits | tagReference
	throwable
	cloneable
	serializable
	javaString
)

var wellKnown = [...]string{"java/lang/Object", "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable", "java/lang/String"}

func tagged(tag vtype, payload int) vtype { return vtype(payload)<<tagBits | tag }

func (t vtype) tag() vtype   { return t & (1<<tagBits - 1) }
func (t vtype) payload() int { return int(t >> tagBits) }

// isObject reports whether t is null or an initialized object or array.
func (t vtype) isObject() bool        { return t == null || t.tag() == tagReference }
func (t vtype) isUninitialized() bool { return t == uninitializedThis || t.tag() == tagUninitialized }
func (t vtype) isWide() bool          { return t == long || t == double }
func (t vtype) isSecondHalf() bool    { return t == longHigh || t == doubleHigh }
func (t vtype) secondHalf() vtype     { return t + 1 }

func (t vtype) firstHalf() vtype {
	if t.isSecondHalf() {
		return t - 1
	}
	return t
}

// appendSlots appends the one or two slots of a value.
func appendSlots(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t.secondHalf())
	}
	return append(slots, t)
}

// kindTypes gives the type that an instruction of each kind takes.
var kindTypes = [...]vtype{
	classfile.Boolean: integer, classfile.Byte: integer, classfile.Char: integer, classfile.Short: integer,
	classfile.Int: integer, classfile.Float: float, classfile.Long: long, classfile.Double: double,
	classfile.Reference: anyReference,
}

func (v *verifier) describe(t vtype) string {
	switch t.tag() {
	case tagReference:
		return "'" + v.name(t) + "'"
	case tagUninitialized:
		return fmt.Sprintf("uninitialized %d", t.payload())
	}
	return [...]string{
		"top", "integer", "float", "long", "long_2nd", "double", "double_2nd", "null", "uninitializedThis",
		"reference type", tagReturnAddress: "returnAddress",
	}[t.tag()]
}

// A namedClass is a class, interface or array type.
type namedClass struct {
	name   string // for an array, its descriptor
	loaded Type   // nil until needed
}

func (v *verifier) getTypeByName(name string) vtype {
	t, ok := v.byName[name]
	if !ok {
		t = tagged(tagReference, len(v.classes))
		v.classes, v.byName[name] = append(v.classes, namedClass{name: name}), t
	}
	return t
}

func (v *verifier) name(t vtype) string { return v.classes[t.payload()].name }

func (v *verifier) load(t vtype) Type {
	c := &v.classes[t.payload()]
	if c.loaded == nil {
		loaded, err := v.hierarchy.Lookup(c.name, v.current)
		if err != nil {
			panic(abort{err})
		}
		c.loaded = loaded
	}
	return c.loaded
}

// getTypeByDescriptor returns the type of a descriptor; that of void is top.
func (v *verifier) getTypeByDescriptor(descriptor string) vtype {
	switch descriptor[0] {
	case 'L':
		return v.getTypeByName(descriptor[1 : len(descriptor)-1])
	case '[':
		return v.getTypeByName(descriptor)
	}
	return kindTypes[classfile.KindOf(descriptor)]
}

func (v *verifier) isArray(t vtype) bool { return t.tag() == tagReference && v.name(t)[0] == '[' }

func (v *verifier) dimensions(t vtype) int {
	name := v.name(t)
	return len(name) - len(strings.TrimLeft(name, "["))
}

// elementKind returns what an array type holds, or Void for any other type.
func (v *verifier) elementKind(t vtype) classfile.Kind {
	if !v.isArray(t) {
		return classfile.Void
	}
	return classfile.KindOf(v.name(t)[1:])
}

func (v *verifier) component(array vtype) vtype { return v.getTypeByDescriptor(v.name(array)[1:]) }

func (v *verifier) arrayOf(t vtype) vtype {
	if v.isArray(t) {
		return v.getTypeByName("[" + v.name(t))
	}
	return v.getTypeByName("[L" + v.name(t) + ";")
}

// A poolEntry caches the types in a constant pool entry.
type poolEntry struct {
	known      bool
	slots      uint16 // of a method's parameters
	firstParam uint32 // in verifier.signatures
	typ        vtype  // the class, the field's type or the method's result
}

// classAt returns the type that a Class entry names.
func (v *verifier) classAt(i classfile.Index) vtype {
	e := &v.entries[i]
	if !e.known {
		e.known, e.typ = true, v.getTypeByName(v.pool.ClassName(i))
	}
	return e.typ
}

// signatureAt returns the parameter slots and result of the method at i, or the
// type of the field.
func (v *verifier) signatureAt(i classfile.Index) (params []vtype, result vtype) {
	e := &v.entries[i]
	if !e.known {
		first := len(v.signatures)
		v.signatures, e.typ = v.appendSignature(v.signatures, v.pool.Descriptor(i))
		e.known, e.firstParam, e.slots = true, uint32(first), uint16(min(len(v.signatures)-first, 1<<16-1))
	}
	return v.signatures[e.firstParam:][:e.slots], e.typ
}

func (v *verifier) appendSignature(slots []vtype, descriptor string) (params []vtype, result vtype) {
	if descriptor[0] != '(' {
		return slots, v.getTypeByDescriptor(descriptor)
	}
	rest := descriptor[1:]
	for rest[0] != ')' {
		var param string
		param, rest = classfile.CutType(rest)
		slots = appendSlots(slots, v.getTypeByDescriptor(param))
	}
	return slots, v.getTypeByDescriptor(rest[1:])
}
