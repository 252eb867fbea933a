// Package bytecode decodes JVM instructions (JVMS chapter 6).
//
// [Decode] gives each instruction in a normal form that hides how it was
// encoded: iload_1, iload 1 and wide iload 1 are all Iload with Local 1. With
// [InlineSubroutines], which removes jsr and ret, that leaves an interpreter or
// compiler far fewer cases than there are opcodes.
//
// Only [All] and [Length] are safe on unverified code. The other functions need an
// instruction that Length accepts.
package bytecode

import "gvm/classfile"

// An Op is an opcode.
type Op uint8

// String returns the mnemonic.
func (op Op) String() string {
	if name := table[op].name; name != "" {
		return name
	}
	return "<illegal>"
}

// FallsThrough reports whether control can pass straight to the next instruction.
func (op Op) FallsThrough() bool { return table[op].next }

// IsBranch reports whether the instruction has a Target. A switch has not.
func (op Op) IsBranch() bool { return table[op].format == branch || table[op].format == wideBranch }

// IsSwitch reports whether op is tableswitch or lookupswitch.
func (op Op) IsSwitch() bool { return op == Tableswitch || op == Lookupswitch }

// IsLoad reports whether op, in normal form, pushes a local.
func (op Op) IsLoad() bool { return Iload <= op && op <= Aload }

// IsStore reports whether op, in normal form, pops into a local.
func (op Op) IsStore() bool { return Istore <= op && op <= Astore }

// IsArrayLoad reports whether op reads an array element.
func (op Op) IsArrayLoad() bool { return Iaload <= op && op <= Saload }

// IsArrayStore reports whether op writes an array element.
func (op Op) IsArrayStore() bool { return Iastore <= op && op <= Sastore }

// IsReturn reports whether op returns from the method.
func (op Op) IsReturn() bool { return Ireturn <= op && op <= Return }

// IsInvoke reports whether op is one of the five calls.
func (op Op) IsInvoke() bool { return Invokevirtual <= op && op <= Invokedynamic }

// Signature returns the part of the stack effect that the opcode alone fixes: a
// descriptor letter for each operand, deepest first, and the kind pushed.
func (op Op) Signature() (pops string, pushes classfile.Kind) {
	return table[op].pops, table[op].pushes
}

// A Shuffle is the effect of an instruction that moves stack slots whatever
// their type. It pops Pops slots, numbered from the deepest, and pushes those
// that Pushes lists.
type Shuffle struct {
	Pops   int
	Pushes []uint8
}

var shuffles = [...]Shuffle{
	Pop:    {1, nil},
	Pop2:   {2, nil},
	Dup:    {1, []uint8{0, 0}},
	DupX1:  {2, []uint8{1, 0, 1}},
	DupX2:  {3, []uint8{2, 0, 1, 2}},
	Dup2:   {2, []uint8{0, 1, 0, 1}},
	Dup2X1: {3, []uint8{1, 2, 0, 1, 2}},
	Dup2X2: {4, []uint8{2, 3, 0, 1, 2, 3}},
	Swap:   {2, []uint8{1, 0}},
}

// IsShuffle reports whether op is swap or one of the pop and dup families.
func (op Op) IsShuffle() bool { return Pop <= op && op <= Swap }

// Shuffle returns the effect of an op for which IsShuffle holds.
func (op Op) Shuffle() Shuffle { return shuffles[op] }

// ApplyShuffle performs op on a stack with an element per slot, top last.
func ApplyShuffle[T any](op Op, stack []T) []T {
	s := op.Shuffle()
	var popped [4]T
	base := len(stack) - s.Pops
	copy(popped[:], stack[base:])
	stack = stack[:base]
	for _, i := range s.Pushes {
		stack = append(stack, popped[i])
	}
	return stack
}

// Effect returns how many slots a verified instruction pops, and the kind of
// value that it then pushes, if any. It does not apply to shuffles.
func (in *Instruction) Effect(pool *classfile.Pool) (pops int, pushes classfile.Kind) {
	operands, pushes := in.Op.Signature()
	for i := range len(operands) {
		pops += classfile.KindOf(operands[i:]).Slots()
	}
	switch in.Op {
	case Const:
		pushes = in.Kind
	case Ldc:
		pushes = pool.ConstantKind(in.Index)
	case Getstatic, Getfield:
		pushes = classfile.KindOf(pool.Descriptor(in.Index))
	case Putstatic, Putfield:
		pops += classfile.KindOf(pool.Descriptor(in.Index)).Slots()
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Invokedynamic:
		params, result := classfile.ParamSlots(pool.Descriptor(in.Index))
		pops, pushes = pops+params, result
	case Multianewarray:
		pops = int(in.Value)
	}
	return pops, pushes.OnStack()
}
