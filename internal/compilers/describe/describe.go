// Package describe turns the VM's records into the plain data of trace events.
package describe

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/nmethod"
	"gvm/trace"
)

// Class describes c.
func Class(c *model.Class) trace.Class {
	d := trace.Class{Name: c.Name, Access: c.Flags, Application: !c.Bottom().Trusted && !c.Bottom().IsPrimitive()}
	if c.File != nil {
		d.SourceFile = c.File.SourceFile()
	}
	return d
}

// Method describes m.
func Method(m *model.Method) trace.Method {
	d := trace.Method{Class: Class(m.Class), Name: m.Name, Descriptor: m.Descriptor, Access: m.Flags, Address: uintptr(m.Record)}
	if code := codeOf(m); code != nil {
		d.Size, d.HasHandlers = len(code.Bytes), len(code.Handlers) > 0
	}
	return d
}

// codeOf returns the Code attribute of m, from its body if possible, which avoids parsing it again.
// There is no body before the class is verified, and the body of a replaced method has no code.
func codeOf(m *model.Method) *classfile.Code {
	if m.Class.State() == model.Loaded || m.Replaced {
		return m.Code()
	}
	return m.Body().Code
}

// Position describes the instruction of m at bci.
func Position(m *model.Method, bci classfile.BCI) trace.Position {
	p := trace.Position{Method: Method(m), BCI: int(bci)}
	code := m.Body().Code
	if code == nil {
		return p
	}
	p.Line = max(code.Line(max(bci, 0)), 0)
	if bci < 0 {
		return p
	}
	p.Bytecode = bytecode.Op(code.Bytes[bci]).String()
	if in := bytecode.Decode(code.Bytes, bci); in.Op >= bytecode.Getstatic && in.Op <= bytecode.Invokeinterface {
		member := m.Pool().Member(in.Index)
		p.Member, p.Owner = member.Name, classfile.ExternalName(m.Pool().ClassName(member.Class))
	}
	return p
}

// Nmethod describes n, which may not have its code yet.
func Nmethod(n *nmethod.Nmethod) trace.NMethod {
	return trace.NMethod{
		ID: int(n.ID), Level: int(n.Level), Method: Method(n.Method), OSR: n.OSR != nmethod.NoOSR, EntryBCI: int(n.OSR),
		Blocking: n.Blocking, Address: uintptr(n.Code.Start), Size: n.Code.Size(), CodeSize: n.Code.Size() - n.DataSize,
	}
}
