package indy

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/classwriter"
)

// code is a method's bytecode as it is written.
type code struct {
	*classWriter
	bytes                   []byte
	depth, maxDepth, locals int // in slots
}

// emit adds an instruction that changes the depth of the stack by change.
func (c *code) emit(op bc.Op, change int, operands ...byte) {
	c.bytes = append(append(c.bytes, byte(op)), operands...)
	c.depth += change
	c.maxDepth = max(c.maxDepth, c.depth)
}

// getTypedOpcode returns the member for kind of a family of opcodes such as iload to aload.
func getTypedOpcode(forInt bc.Op, kind classfile.Kind) bc.Op {
	return forInt + [...]bc.Op{classfile.Long: 1, classfile.Float: 2, classfile.Double: 3, classfile.Reference: 4}[kind]
}

// A local is a variable of the method.
type local struct {
	slot int
	kind classfile.Kind
}

// this is the receiver, or the first parameter of a static method if that is a reference.
var this = local{0, classfile.Reference}

// getParameterLocals returns those of a descriptor, the first of which is in slot.
func getParameterLocals(descriptor string, slot int) (locals []local) {
	kinds, _ := classfile.ParamKinds(descriptor, nil)
	for _, kind := range kinds {
		locals = append(locals, local{slot, kind})
		slot += kind.Slots()
	}
	return locals
}

func (c *code) load(locals ...local) {
	for _, l := range locals {
		c.emit(getTypedOpcode(bc.Iload, l.kind), l.kind.Slots(), byte(l.slot))
	}
}

func (c *code) store(l local) {
	c.emit(getTypedOpcode(bc.Istore, l.kind), -l.kind.Slots(), byte(l.slot))
}

// storeInNewLocal pops a value into a new local.
func (c *code) storeInNewLocal(kind classfile.Kind) local {
	l := local{c.locals, kind}
	c.locals += kind.Slots()
	c.store(l)
	return l
}

func (c *code) emitReturn(kind classfile.Kind) {
	if kind == classfile.Void {
		c.emit(bc.Return, 0)
	} else {
		c.emit(getTypedOpcode(bc.Ireturn, kind), -kind.Slots())
	}
}

func (c *code) pushShort(v int) { c.emit(bc.Sipush, 1, classwriter.AppendU2(nil, v)...) }

func (c *code) pushLong(v uint64) {
	c.emit(bc.Ldc2W, 2, classwriter.AppendU2(nil, c.LongConstant(v))...)
}

func (c *code) pushStrings(strings ...string) {
	for _, s := range strings {
		c.emit(bc.LdcW, 1, classwriter.AppendU2(nil, c.StringConstant(s))...)
	}
}

// emitWithClass emits an instruction whose operand is a class.
func (c *code) emitWithClass(op bc.Op, change int, name string) {
	c.emit(op, change, classwriter.AppendU2(nil, c.ClassRef(name))...)
}

// allocate pushes a new object twice: for its constructor, and as the result.
func (c *code) allocate(class string) {
	c.emitWithClass(bc.New, 1, class)
	c.emit(bc.Dup, 1)
}

func (c *code) accessField(op bc.Op, class, name, descriptor string) {
	change := classfile.KindOf(descriptor).Slots()
	if op == bc.Putfield {
		change = -change
	}
	c.emit(op, change-1, classwriter.AppendU2(nil, c.MemberRef(classfile.TagFieldref, class, name, descriptor))...)
}

// call invokes a method of a class, as opposed to an interface.
func (c *code) call(op bc.Op, class, name, descriptor string) {
	c.invoke(op, c.MemberRef(classfile.TagMethodref, class, name, descriptor), descriptor)
}

func (c *code) invoke(op bc.Op, method classfile.Index, descriptor string) {
	slots, result := classfile.ParamSlots(descriptor)
	if op != bc.Invokestatic {
		slots++
	}
	operands := classwriter.AppendU2(nil, method)
	if op == bc.Invokeinterface {
		operands = append(operands, byte(slots), 0)
	}
	c.emit(op, result.Slots()-slots, operands...)
}

// returnUnless returns result unless a conditional branch, which pops its operands, is taken.
func (c *code) returnUnless(branch bc.Op, result int) {
	const skipped = 3 + 3 + 1 // the branch, sipush and ireturn
	_, operands := branch.Relation()
	c.emit(branch, -operands, classwriter.AppendU2(nil, skipped)...)
	c.pushShort(result)
	c.emitReturn(classfile.Int)
}
