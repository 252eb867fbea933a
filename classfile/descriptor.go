package classfile

import (
	"math/bits"
	"strings"
)

// A Kind is a machine-level type: a primitive type, void, or any reference.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Boolean
	Byte
	Char
	Short
	Int
	Float
	Long
	Double
	Reference
)

var kinds = [...]struct {
	name, descriptor string
	size, slots      uint8
}{
	Void:      {"void", "V", 0, 0},
	Boolean:   {"boolean", "Z", 1, 1},
	Byte:      {"byte", "B", 1, 1},
	Char:      {"char", "C", 2, 1},
	Short:     {"short", "S", 2, 1},
	Int:       {"int", "I", 4, 1},
	Float:     {"float", "F", 4, 1},
	Long:      {"long", "J", 8, 2},
	Double:    {"double", "D", 8, 2},
	Reference: {"reference", "Ljava/lang/Object;", 4, 1},
}

var kindByLetter = [256]Kind{
	'Z': Boolean, 'B': Byte, 'C': Char, 'S': Short, 'I': Int,
	'F': Float, 'J': Long, 'D': Double, 'L': Reference, '[': Reference,
}

// KindOf returns the kind of the type that descriptor starts with.
func KindOf(descriptor string) Kind { return kindByLetter[descriptor[0]] }

// Slots returns how many locals or operand stack entries a value takes.
func (k Kind) Slots() int { return int(kinds[k].slots) }

// Size returns the bytes that a field or array element takes. References are compressed.
func (k Kind) Size() int { return int(kinds[k].size) }

// OnStack returns the kind as which a value is computed: Int for anything narrower.
func (k Kind) OnStack() Kind {
	if Boolean <= k && k <= Short {
		return Int
	}
	return k
}

// String returns the Java name of a primitive kind, or "reference".
func (k Kind) String() string { return kinds[k].name }

// Descriptor returns the kind's descriptor, which for Reference is Object's.
func (k Kind) Descriptor() string { return kinds[k].descriptor }

// CutType splits the first type off a sequence of well-formed descriptors.
func CutType(descriptors string) (first, rest string) {
	n := 0
	for descriptors[n] == '[' {
		n++
	}
	if descriptors[n] == 'L' {
		n += strings.IndexByte(descriptors[n:], ';')
	}
	return descriptors[:n+1], descriptors[n+1:]
}

// SplitMethod returns the descriptors of a method's parameters and result.
func SplitMethod(descriptor string) (params []string, result string) {
	rest := descriptor[1:]
	for rest[0] != ')' {
		var param string
		param, rest = CutType(rest)
		params = append(params, param)
	}
	return params, rest[1:]
}

// ParamKinds appends the kinds of a method's parameters to into, and returns
// them with the kind of its result.
func ParamKinds(descriptor string, into []Kind) (params []Kind, result Kind) {
	rest := descriptor[1:]
	for ; rest[0] != ')'; _, rest = CutType(rest) {
		into = append(into, KindOf(rest))
	}
	return into, KindOf(rest[1:])
}

// ParamSlots returns the slots that a method's parameters take, without any
// receiver, and the kind of its result.
func ParamSlots(descriptor string) (slots int, result Kind) {
	rest := descriptor[1:]
	for ; rest[0] != ')'; _, rest = CutType(rest) {
		slots += KindOf(rest).Slots()
	}
	return slots, KindOf(rest[1:])
}

// ExternalName turns java/lang/String into java.lang.String.
func ExternalName(internalName string) string { return strings.ReplaceAll(internalName, "/", ".") }

// TypeName formats a type as Java source does: [Ljava/lang/String; is java.lang.String[].
func TypeName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if k := KindOf(element); k != Reference {
		return k.String() + brackets
	}
	return ExternalName(element[1:len(element)-1]) + brackets
}

// Log2Size is the base-2 logarithm of Size.
func (k Kind) Log2Size() uint8 { return uint8(bits.TrailingZeros(uint(k.Size()))) }

// Wrapper is the internal name of the class whose instances box a primitive kind.
func (k Kind) Wrapper() string {
	return [...]string{
		Void: "java/lang/Void", Boolean: "java/lang/Boolean", Byte: "java/lang/Byte",
		Char: "java/lang/Character", Short: "java/lang/Short", Int: "java/lang/Integer",
		Float: "java/lang/Float", Long: "java/lang/Long", Double: "java/lang/Double",
	}[k]
}
