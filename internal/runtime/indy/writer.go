package indy

import (
	"math"

	"gvm/classfile"
	"gvm/internal/classes/classwriter"
	"gvm/internal/classes/model"
)

// A classWriter writes a final, synthetic class that extends Object.
type classWriter struct {
	*classwriter.Class
	name           string
	hasLargeMethod bool // its branch offsets or local indices may not fit their operands
}

func newClassWriter(name string) *classWriter {
	return &classWriter{Class: classwriter.New(classfile.Java17, classfile.AccFinal|classfile.AccSuper|classfile.AccSynthetic), name: name}
}

// addMethod adds a method whose code body writes.
func (w *classWriter) addMethod(flags classfile.Flags, name, descriptor string, body func(*code), attributes ...[]byte) {
	c := &code{classWriter: w}
	c.locals, _ = classfile.ParamSlots(descriptor)
	if !flags.Has(classfile.AccStatic) {
		c.locals++
	}
	body(c)
	w.hasLargeMethod = w.hasLargeMethod || len(c.bytes) > math.MaxInt16 || c.locals > math.MaxUint8
	attributes = append(attributes, w.Code(classfile.Code{MaxStack: c.maxDepth, MaxLocals: c.locals, Bytes: c.bytes}))
	w.Method(flags, name, descriptor, attributes...)
}

// addTargetMethod adds the method that the site calls. It replaces one instruction, so it has
// @ForceInline, as method handles do. Reflection shows no method whose name starts with "<".
func (w *classWriter) addTargetMethod(descriptor string, body func(*code)) {
	const annotations, elements = 1, 0
	forceInline := w.EncodeAttribute("RuntimeVisibleAnnotations", classwriter.AppendU2(nil, annotations, w.UTF8(string(model.ForceInline)), elements))
	w.addMethod(classfile.AccPrivate|classfile.AccStatic, "<target>", descriptor, body, forceInline)
}

// finish returns the class file, or false if the format or the writer has no space for it.
func (w *classWriter) finish() ([]byte, bool) {
	w.This, w.Super = w.ClassRef(w.name), w.ClassRef(objectClass)
	return w.Build(), !w.hasLargeMethod && !w.HasPoolOverflow()
}
