package trace

import (
	"fmt"
	"strings"

	"gvm/classfile"
)

// Class describes a class or interface.
type Class struct {
	Name        string // in internal form: java/lang/String
	Access      classfile.Flags
	Application bool   // not part of the JDK
	SourceFile  string // "String.java"; empty if unknown
}

// String returns the name that Class.getName would.
func (c Class) String() string {
	return strings.Replace(classfile.ExternalName(c.Name), "+0x", "/0x", 1)
}

// Method describes a method.
type Method struct {
	Class       Class
	Name        string
	Descriptor  string
	Access      classfile.Flags
	Size        int // bytes of bytecode
	HasHandlers bool
	Address     uintptr // of the VM's record, to tell methods of one name apart
}

// String returns java.lang.String::length.
func (m Method) String() string { return m.Class.String() + "::" + m.Name }

// The compilation levels, numbered as in HotSpot.
const (
	LevelC1 = 3
	LevelC2 = 4
)

// NMethod describes one compilation of a method.
type NMethod struct {
	ID       int
	Level    int
	Method   Method
	OSR      bool // entered from a running loop, at EntryBCI
	EntryBCI int
	Blocking bool // the requesting thread waited for it

	// Where the code is, once installed: Size bytes at Address, of which the
	// first CodeSize are instructions and the rest data.
	Address  uintptr
	Size     int
	CodeSize int
}

// Compiler returns the name of the compiler that made n.
func (n NMethod) Compiler() string {
	if n.Level == LevelC2 {
		return "c2"
	}
	return "c1"
}

// String returns "c2 #12".
func (n NMethod) String() string { return fmt.Sprintf("%s #%d", n.Compiler(), n.ID) }

// MethodEntryBCI is the position before a method's first instruction.
const MethodEntryBCI = -1

// Position identifies an instruction in a method's bytecode.
type Position struct {
	Method   Method
	BCI      int
	Line     int    // 0 if unknown
	Bytecode string // the mnemonic at BCI: "invokevirtual"
	Member   string // the field or method it names, if any
	Owner    string // the class that it names together with Member
}

// Instruction returns "invokeinterface Rule::apply".
func (p Position) Instruction() string {
	if p.Owner == "" {
		return p.Bytecode
	}
	return p.Bytecode + " " + p.Owner + "::" + p.Member
}

// String returns Cart::price@14 (Cart.java:12).
func (p Position) String() string {
	if file := p.Method.Class.SourceFile; file != "" && p.Line > 0 {
		return fmt.Sprintf("%s@%d (%s:%d)", p.Method, p.BCI, file, p.Line)
	}
	return fmt.Sprintf("%s@%d", p.Method, p.BCI)
}

// FormatCount returns "1 call" or "2 calls".
func FormatCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
