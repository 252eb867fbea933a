// Package classfile reads Java class files (JVMS chapter 4).
//
// Reading is zero-copy and lazy. [Parse] only finds where things are; strings
// alias the input and stay in modified UTF-8, and an attribute is decoded each
// time it is asked for. The input must therefore never change.
//
// Parse is safe on any bytes, and is all that a trusted class needs. Any other
// class must also pass [Class.Check].
//
// Invariant: no accessor panics on a checked class, provided that an [Index]
// taken from bytecode names an entry of the right [Tag], which is for the
// verifier to prove.
package classfile

// A Class is a parsed class file. Names are in internal form: java/lang/Object.
type Class struct {
	Minor, Major    uint16
	Pool            *Pool
	Flags           Flags
	This            Index
	Name, Super     string // only java/lang/Object has no Super
	Interfaces      []string
	Fields, Methods []Member
	Attributes      Attributes
}

// A Member is a field or a method.
type Member struct {
	Flags
	Name, Descriptor string
	Attributes
}

// Flags are the access flags of a class, member or parameter.
type Flags uint16

// Some bits mean different things on classes, fields and methods.
const (
	AccPublic       Flags = 0x0001
	AccPrivate      Flags = 0x0002
	AccProtected    Flags = 0x0004
	AccStatic       Flags = 0x0008
	AccFinal        Flags = 0x0010
	AccSuper        Flags = 0x0020
	AccSynchronized Flags = 0x0020
	AccVolatile     Flags = 0x0040
	AccBridge       Flags = 0x0040
	AccTransient    Flags = 0x0080
	AccVarargs      Flags = 0x0080
	AccNative       Flags = 0x0100
	AccInterface    Flags = 0x0200
	AccAbstract     Flags = 0x0400
	AccStrict       Flags = 0x0800
	AccSynthetic    Flags = 0x1000
	AccAnnotation   Flags = 0x2000
	AccEnum         Flags = 0x4000
	AccModule       Flags = 0x8000
	AccMandated     Flags = 0x8000
)

// The bits that have a meaning. The JVM ignores the others, so Parse drops them.
const (
	visibilityFlags = AccPublic | AccPrivate | AccProtected
	classFlags      = AccPublic | AccFinal | AccSuper | AccInterface | AccAbstract | AccSynthetic | AccAnnotation | AccEnum
	fieldFlags      = visibilityFlags | AccStatic | AccFinal | AccVolatile | AccTransient | AccSynthetic | AccEnum
	methodFlags     = visibilityFlags | AccStatic | AccFinal | AccSynchronized | AccBridge | AccVarargs |
		AccNative | AccAbstract | AccStrict | AccSynthetic
)

// Has reports whether any bit of mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }
