package verify

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// execute applies an instruction, whose operands are checked, to the frame
// (JVMS 4.10.1.9). The driver handles control flow.
func (m *method) execute(in *bytecode.Instruction) {
	switch op := in.Op; op {
	case bytecode.Const:
		if in.Kind == classfile.Reference {
			m.push(null)
		} else {
			m.push(kindTypes[in.Kind])
		}
	case bytecode.Ldc:
		m.push(m.constantType(in.Index))
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload:
		m.push(m.loadLocal(in.Local, kindTypes[in.Kind]))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore, bytecode.Astore:
		expected := kindTypes[in.Kind]
		if n := len(m.stack); op == bytecode.Astore && n > 0 && m.stack[n-1].tag() == tagReturnAddress {
			expected = top
		}
		m.storeLocal(in.Local, m.pop(expected))
	case bytecode.Iinc:
		m.loadLocal(in.Local, integer)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		m.accessField(in)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		m.invoke(in)
	case bytecode.New:
		m.push(tagged(tagUninitialized, int(in.BCI)))
	case bytecode.Newarray:
		m.pop(integer)
		m.push(m.getTypeByName("[" + in.Kind.Descriptor()))
	case bytecode.Anewarray:
		m.pop(integer)
		m.push(m.arrayOf(m.classAt(in.Index)))
	case bytecode.Multianewarray:
		for range in.Value {
			m.pop(integer)
		}
		m.push(m.classAt(in.Index))
	case bytecode.Arraylength:
		if array := m.pop(anyReference); array != null && !m.isArray(array) {
			m.fail("Bad type on operand stack in arraylength")
		}
		m.push(integer)
	case bytecode.Athrow:
		m.pop(throwable)
	case bytecode.Checkcast:
		m.pop(object)
		m.push(m.classAt(in.Index))
	case bytecode.Instanceof:
		m.pop(object)
		m.push(integer)
	case bytecode.Jsr:
		m.push(tagged(tagReturnAddress, int(in.Target)))
	default:
		m.executeByFamily(in)
	}
}

func (m *method) executeByFamily(in *bytecode.Instruction) {
	switch op := in.Op; {
	case op.IsShuffle():
		m.shuffle(op)
	case op.IsReturn():
		m.checkReturn(in.Kind)
	case op.IsArrayLoad():
		m.push(m.popElement(in))
	case op == bytecode.Aastore:
		m.pop(object) // the element's class is checked at run time
		m.popElement(in)
	case op.IsArrayStore():
		m.pop(kindTypes[in.Kind])
		m.popElement(in)
	default:
		pops, pushes := op.Signature()
		for i := len(pops) - 1; i >= 0; i-- {
			m.pop(kindTypes[classfile.KindOf(pops[i:])])
		}
		if pushes != classfile.Void {
			m.push(kindTypes[pushes])
		}
	}
}

func (m *method) constantType(i classfile.Index) vtype {
	switch m.pool.Tag(i) {
	case classfile.TagString:
		return javaString
	case classfile.TagClass:
		return m.getTypeByName("java/lang/Class")
	case classfile.TagMethodHandle:
		return m.getTypeByName("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return m.getTypeByName("java/lang/invoke/MethodType")
	case classfile.TagDynamic:
		_, t := m.signatureAt(i)
		return t
	}
	return kindTypes[m.pool.ConstantKind(i)]
}

// popElement pops an array and an index, and returns the element's type.
func (m *method) popElement(in *bytecode.Instruction) vtype {
	m.pop(integer)
	array := m.pop(anyReference)
	switch kind := m.elementKind(array); {
	case array == null && in.Kind == classfile.Reference:
		return null
	case array == null:
		return kindTypes[in.Kind]
	case kind != in.Kind && (kind != classfile.Boolean || in.Kind != classfile.Byte):
		m.fail("Bad type on operand stack in %v", in.Op)
	}
	return m.component(array)
}

// checkReturn checks a return.
func (m *method) checkReturn(kind classfile.Kind) {
	if kind == classfile.Void {
		if m.result != top {
			m.fail("Method expects a return value")
		}
		if m.thisUninit && m.member.Name == "<init>" {
			m.fail("Constructor must call super() or this() before return")
		}
		return
	}
	switch actual := m.pop(kindTypes[kind]); {
	case m.result == top:
		m.fail("Method does not expect a return value")
	case !m.isAssignable(actual, m.result):
		m.rejectMismatch("Bad return type", actual, m.result)
	}
}

func (m *method) accessField(in *bytecode.Instruction) {
	_, field := m.signatureAt(in.Index)
	switch in.Op {
	case bytecode.Getstatic:
		m.push(field)
	case bytecode.Putstatic:
		m.pop(field)
	case bytecode.Getfield:
		ref := m.pool.Member(in.Index)
		m.checkProtected(in, ref, m.pop(m.classAt(ref.Class)))
		m.push(field)
	case bytecode.Putfield:
		ref := m.pool.Member(in.Index)
		m.pop(field)
		class, receiver := m.classAt(ref.Class), m.popSlot(top)
		if receiver == uninitializedThis && class == m.this {
			// A constructor may set its class's own fields before it calls super().
			if _, declared := m.load(m.this).Declared(ref.Name, ref.Descriptor); declared {
				return
			}
		}
		if !m.isAssignable(receiver, class) {
			m.rejectMismatch("Bad type on operand stack in putfield", receiver, class)
		}
		m.checkProtected(in, ref, receiver)
	}
}

func (m *method) checkProtected(in *bytecode.Instruction, ref classfile.MemberRef, receiver vtype) {
	if !m.mayAccess(ref, receiver) {
		m.rejectMismatch("Bad access to protected data in "+in.Op.String(), receiver, m.this)
	}
}

func (m *method) invoke(in *bytecode.Instruction) {
	params, result := m.signatureAt(in.Index)
	for _, param := range slices.Backward(params) {
		m.popSlot(param)
	}
	if in.Op != bytecode.Invokestatic && in.Op != bytecode.Invokedynamic {
		switch ref := m.pool.Member(in.Index); {
		case ref.Name == "<init>":
			m.construct(ref)
		case in.Op == bytecode.Invokespecial:
			m.pop(m.this)
		case in.Op == bytecode.Invokevirtual:
			m.checkProtected(in, ref, m.pop(m.classAt(ref.Class)))
		default:
			m.pop(m.classAt(ref.Class))
		}
	}
	if result != top {
		m.push(result)
	}
}

// construct pops the receiver of a constructor, and makes all its copies initialized.
func (m *method) construct(ref classfile.MemberRef) {
	class, receiver := m.classAt(ref.Class), m.pop(anyReference)
	switch {
	case receiver == uninitializedThis:
		if class != m.this && m.name(class) != m.class.Super {
			m.fail("Bad <init> method call")
		}
		class, m.thisUninit = m.this, false
	case receiver.tag() == tagUninitialized:
		// The new may lie ahead, where its operand is not checked yet.
		allocation := bytecode.Decode(m.code.Bytes, classfile.BCI(receiver.payload()))
		m.checkEntry(&allocation, m.pool.Tag(allocation.Index) == classfile.TagClass)
		if allocated := m.classAt(allocation.Index); allocated != class {
			m.rejectMismatch("Call to wrong <init> method", class, allocated)
		}
		if !m.mayAccess(ref, class) {
			m.rejectMismatch("Bad access to protected <init> method", class, m.this)
		}
	default:
		m.fail("Bad operand type when invoking <init>")
	}
	m.replace(receiver, class)
}
