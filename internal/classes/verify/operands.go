package verify

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// checkOperands checks the static constraints on an instruction (JVMS 4.9.1),
// but for jump targets and local indices, which the drivers check their own way.
func (m *method) checkOperands(in *bytecode.Instruction) {
	if in.Op != bytecode.Ldc && !in.Op.IsSwitch() && (in.Op < bytecode.Getstatic || in.Op > bytecode.Multianewarray) {
		return
	}
	tag := m.pool.Tag(in.Index)
	switch in.Op {
	case bytecode.Ldc:
		wide := bytecode.Op(m.code.Bytes[in.BCI]) == bytecode.Ldc2W
		kind := m.pool.ConstantKind(in.Index)
		m.checkEntry(in, kind != classfile.Void && (kind.Slots() == 2) == wide &&
			(tag != classfile.TagClass || m.class.Major >= classfile.Java5))
	case bytecode.Tableswitch, bytecode.Lookupswitch:
		m.checkSwitch(in)
	case bytecode.Getstatic, bytecode.Putstatic:
		m.checkEntry(in, tag == classfile.TagFieldref)
	case bytecode.Getfield, bytecode.Putfield:
		m.checkEntry(in, tag == classfile.TagFieldref)
		if m.isArray(m.classAt(m.pool.Member(in.Index).Class)) {
			m.fail("Expecting reference to class in class %s at constant pool index %d", classfile.ExternalName(m.class.Name), in.Index)
		}
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		m.checkCall(in, tag)
	case bytecode.Newarray:
		if in.Kind == classfile.Void {
			m.fail("Illegal newarray instruction")
		}
	case bytecode.New, bytecode.Anewarray, bytecode.Multianewarray, bytecode.Checkcast, bytecode.Instanceof:
		m.checkEntry(in, tag == classfile.TagClass)
		m.checkDimensions(in, m.dimensions(m.classAt(in.Index)))
	}
}

func (m *method) checkEntry(in *bytecode.Instruction, rightType bool) {
	switch outside := in.Index == 0 || int(in.Index) >= m.pool.Len(); {
	case rightType:
	case outside && m.inferring:
		m.fail("Illegal constant pool index")
	case m.inferring:
		m.fail("Illegal type in constant pool")
	case outside:
		m.fail("Illegal constant pool index %d in class %s", in.Index, classfile.ExternalName(m.class.Name))
	default:
		m.fail("Illegal type at constant pool entry %d in class %s", in.Index, classfile.ExternalName(m.class.Name))
	}
}

func (m *method) checkDimensions(in *bytecode.Instruction, dimensions int) {
	switch {
	case in.Op == bytecode.New && dimensions > 0:
		m.fail("Illegal new instruction")
	case in.Op == bytecode.Anewarray && dimensions >= classfile.MaxDimensions:
		m.fail("Illegal anewarray instruction, array has more than 255 dimensions")
	case in.Op == bytecode.Multianewarray && dimensions == 0:
		m.fail("Illegal constant pool index %d in multianewarray instruction", in.Index)
	case in.Op == bytecode.Multianewarray && (in.Value == 0 || int(in.Value) > dimensions):
		m.fail("Illegal dimension in multianewarray instruction: %d", in.Value)
	}
}

func (m *method) checkSwitch(in *bytecode.Instruction) {
	padding := m.code.Bytes[in.BCI+1 : (in.BCI+4)&^3]
	if m.class.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		m.fail("Nonzero padding byte in lookupswitch or tableswitch")
	}
	if in.Op == bytecode.Lookupswitch {
		cases, _ := bytecode.Switch(m.code.Bytes, in.BCI)
		for i := 1; i < len(cases); i++ {
			if cases[i-1].Key >= cases[i].Key {
				m.fail("Bad lookupswitch instruction")
			}
		}
	}
}

func (m *method) checkCall(in *bytecode.Instruction, tag classfile.Tag) {
	lastByte := m.code.Bytes[in.Next-1]
	switch in.Op {
	case bytecode.Invokedynamic:
		m.checkEntry(in, tag == classfile.TagInvokeDynamic)
		if in.Value != 0 || lastByte != 0 {
			m.fail("Third and fourth operand bytes of invokedynamic must be zero")
		}
		if _, name, _ := m.pool.Dynamic(in.Index); name[0] == '<' {
			m.fail("Illegal call to internal method")
		}
		return
	case bytecode.Invokeinterface:
		m.checkEntry(in, tag == classfile.TagInterfaceMethodref)
		if params, _ := m.signatureAt(in.Index); int(in.Value) != len(params)+1 {
			m.fail("Inconsistent args count operand in invokeinterface")
		}
		if lastByte != 0 {
			m.fail("Fourth operand byte of invokeinterface must be zero")
		}
	default:
		m.checkEntry(in, tag == classfile.TagMethodref ||
			tag == classfile.TagInterfaceMethodref && in.Op != bytecode.Invokevirtual && m.class.Major >= classfile.Java8)
	}
	switch ref := m.pool.Member(in.Index); {
	case ref.Name[0] == '<':
		if in.Op != bytecode.Invokespecial || ref.Name != "<init>" {
			m.fail("Illegal call to internal method")
		}
	case in.Op == bytecode.Invokespecial:
		m.checkSpecialClass(m.classAt(ref.Class), tag)
	}
}

// checkSpecialClass checks that invokespecial names this class, a superclass or
// a direct superinterface.
func (m *method) checkSpecialClass(class vtype, tag classfile.Tag) {
	switch name := m.name(class); {
	case class == m.this || name == m.class.Super:
	case m.inferring:
		if !m.isSuperclass(class) {
			m.fail("Illegal use of nonvirtual function call")
		}
	case slices.Contains(m.class.Interfaces, name):
	case !m.isAssignable(m.this, class):
		m.fail("Bad invokespecial instruction: current class isn't assignable to reference class.")
	case tag == classfile.TagInterfaceMethodref:
		m.fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface.")
	}
}
