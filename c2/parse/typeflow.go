package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
)

// typeFlow infers the declared types of a method's slots from its bytecode. Code that is
// entered at a loop needs them: its parameters are slots, which have no descriptors.
type typeFlow struct{ *builder }

// inferSlotTypes returns the types of the slots at the start of the block at bci.
func (b *builder) inferSlotTypes(bci classfile.BCI) []ir.Type {
	var parameters []ir.Type
	for n, t := range b.parameterTypes() {
		parameters = append(parameters, t)
		if b.body.Params[n].Slots() == 2 {
			parameters = append(parameters, ir.Type{})
		}
	}
	return b.flow.Propagate(parameters, typeFlow{b})[b.flow.BlockAt(bci).Index]
}

// parameterTypes returns those of the method being parsed, receiver first.
func (b *builder) parameterTypes() (types []ir.Type) {
	m := b.method
	if !m.IsStatic() {
		types = append(types, ir.Type{Class: m.Class, Exact: m.Class.IsFinal(), NonNull: true})
	}
	descriptors, _ := classfile.SplitMethod(m.Descriptor)
	for _, descriptor := range descriptors {
		types = append(types, b.declaredType(m.Class, descriptor))
	}
	return types
}

func (typeFlow) Meet(a, b ir.Type) ir.Type { return a.Meet(b) }

func (f typeFlow) Evaluate(in *bc.Instruction, operands []ir.Type) ir.Type {
	m := f.method
	switch op := in.Op; {
	case op == bc.Const && in.Kind == ir.Reference:
		return ir.NullType
	case op == bc.Ldc && m.Pool().Tag(in.Index) == classfile.TagString:
		return ir.TypeOf(f.VM.Known.String)
	case op == bc.Aaload:
		return operands[0].ElementType()
	case op == bc.Getfield || op == bc.Getstatic:
		return f.declaredType(m.Class, m.Pool().Descriptor(in.Index))
	case op.IsInvoke():
		_, result := classfile.SplitMethod(m.Pool().Descriptor(in.Index))
		return f.declaredType(m.Class, result)
	case op == bc.Checkcast:
		class, _ := f.Resolver.Class(m.Version, in.Index) // nil if it is not loaded
		return ir.TypeOf(class)
	case op == bc.New || op == bc.Newarray || op == bc.Anewarray || op == bc.Multianewarray:
		class, _ := f.Resolver.Allocated(m.Version, in)
		return ir.TypeOf(class)
	}
	return ir.Type{}
}
