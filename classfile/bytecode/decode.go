package bytecode

import (
	"encoding/binary"
	"iter"
	"math"

	"gvm/classfile"
)

// BCI is an offset into a method's code.
type BCI = classfile.BCI

// An Instruction is a decoded instruction in normal form. Op is never Wide or
// one of the short or wide variants: those become Const, Ldc, Goto, Jsr, or the
// plain load, store, Iinc or Ret. Fields that do not apply are zero.
type Instruction struct {
	Op Op
	// Kind is the type of the constant, the local, the array element, the
	// returned value, or the (first) operand of arithmetic or a comparison.
	Kind      classfile.Kind
	Index     classfile.Index
	BCI, Next BCI
	Target    BCI
	Local     int
	// Value is the raw bits of a Const (an int is sign-extended), the delta of
	// Iinc, the dimensions of Multianewarray or the count of Invokeinterface.
	Value int64
}

// A format is a way of encoding operands.
type format uint8

const (
	illegal format = iota
	plain
	implicitConst
	implicitLoad
	implicitStore
	byteConst
	byteIndex
	local
	arrayType
	shortConst
	index
	increment
	branch
	dimensions
	paddedIndex
	wideBranch
	variable // wide and the switches
)

var lengths = [...]uint8{
	plain: 1, implicitConst: 1, implicitLoad: 1, implicitStore: 1,
	byteConst: 2, byteIndex: 2, local: 2, arrayType: 2,
	shortConst: 3, index: 3, increment: 3, branch: 3,
	dimensions: 4, paddedIndex: 5, wideBranch: 5, variable: 0,
}

var implicitValues = [...]int64{
	IconstM1: -1, Iconst1: 1, Iconst2: 2, Iconst3: 3, Iconst4: 4, Iconst5: 5, Lconst1: 1,
	Fconst1: 0x3f800000, Fconst2: 0x40000000, Dconst1: 0x3ff0000000000000,
}

// arrayKinds maps newarray's operand to the element kind; a bad one gives Void.
var arrayKinds = [256]classfile.Kind{
	4: classfile.Boolean, classfile.Char, classfile.Float, classfile.Double,
	classfile.Byte, classfile.Short, classfile.Int, classfile.Long,
}

func u2(b []byte) uint16 { return binary.BigEndian.Uint16(b) }
func s4(b []byte) int32  { return int32(binary.BigEndian.Uint32(b)) }

// Decode returns the instruction at bci.
func Decode(code []byte, bci BCI) (in Instruction) {
	b := code[bci:]
	op := Op(b[0])
	p := &table[op]
	in.Op, in.Kind, in.BCI, in.Next = op, p.kind, bci, bci+BCI(lengths[p.format])
	switch p.format {
	case implicitConst:
		in.Op, in.Value = Const, implicitValues[op]
	case byteConst:
		in.Op, in.Value = Const, int64(int8(b[1]))
	case shortConst:
		in.Op, in.Value = Const, int64(int16(u2(b[1:])))
	case implicitLoad:
		in.Op, in.Local = Iload+(op-Iload0)/4, int(op-Iload0)%4
	case implicitStore:
		in.Op, in.Local = Istore+(op-Istore0)/4, int(op-Istore0)%4
	case local:
		in.Local = int(b[1])
	case increment:
		in.Local, in.Value = int(b[1]), int64(int8(b[2]))
	case byteIndex:
		in.Index = classfile.Index(b[1])
	case index:
		in.Index = classfile.Index(u2(b[1:]))
		if op <= Ldc2W {
			in.Op = Ldc
		}
	case dimensions, paddedIndex:
		in.Index, in.Value = classfile.Index(u2(b[1:])), int64(b[3])
	case arrayType:
		in.Kind = arrayKinds[b[1]]
	case branch:
		in.Target = bci + BCI(int16(u2(b[1:])))
	case wideBranch:
		in.Op, in.Target = Goto+(op-GotoW), bci+BCI(s4(b[1:]))
	case variable:
		in.Next = bci + BCI(variableLength(code, bci))
		if op == Wide {
			in.Op, in.Kind, in.Local = Op(b[1]), table[b[1]].kind, int(u2(b[2:]))
			if in.Op == Iinc {
				in.Value = int64(int16(u2(b[4:])))
			}
		}
	}
	return in
}

// All yields the instructions of code in order. On unverified code it ends before
// the first that [Length] does not accept.
func All(code []byte) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for bci := BCI(0); int(bci) < len(code) && Length(code, bci) > 0; {
			in := Decode(code, bci)
			if !yield(in) {
				return
			}
			bci = in.Next
		}
	}
}

// Length returns the size of the instruction at bci, or 0 if it is illegal or
// runs past the end of the code.
func Length(code []byte, bci BCI) int {
	format := table[code[bci]].format
	n := int(lengths[format])
	if format == variable {
		n = variableLength(code, bci)
	}
	if n > len(code)-int(bci) {
		return 0
	}
	return n
}

func variableLength(code []byte, bci BCI) int {
	op, start := Op(code[bci]), switchOperands(bci)
	header, n := int(start-bci), int64(0)
	switch {
	case op == Wide && int(bci)+1 < len(code):
		if f := table[code[bci+1]].format; f == local || f == increment {
			return 2 * int(lengths[f])
		}
	case op == Tableswitch && int(start)+12 <= len(code):
		if low, high := s4(code[start+4:]), s4(code[start+8:]); low <= high {
			n = int64(header) + 12 + 4*(int64(high)-int64(low)+1)
		}
	case op == Lookupswitch && int(start)+8 <= len(code):
		if pairs := s4(code[start+4:]); pairs >= 0 {
			n = int64(header) + 8 + 8*int64(pairs)
		}
	}
	return int(min(n, math.MaxInt32))
}

// switchOperands returns where the operands of a switch start, after its padding.
func switchOperands(bci BCI) BCI { return (bci + 4) &^ 3 }

// A Case is one arm of a switch.
type Case struct {
	Key    int32
	Target BCI
}

// Switch decodes the tableswitch or lookupswitch at bci. In verified code the
// keys ascend.
func Switch(code []byte, bci BCI) (cases []Case, deflt BCI) {
	b := code[switchOperands(bci):]
	if Op(code[bci]) == Tableswitch {
		low := s4(b[4:])
		cases = make([]Case, s4(b[8:])-low+1)
		for i := range cases {
			cases[i] = Case{low + int32(i), bci + BCI(s4(b[12+4*i:]))}
		}
	} else {
		cases = make([]Case, s4(b[4:]))
		for i := range cases {
			cases[i] = Case{s4(b[8+8*i:]), bci + BCI(s4(b[12+8*i:]))}
		}
	}
	return cases, bci + BCI(s4(b))
}

// SwitchTarget returns where the verified switch at bci goes for key, without
// decoding all its cases.
func SwitchTarget(code []byte, bci BCI, key int32) BCI {
	b := code[switchOperands(bci):]
	if Op(code[bci]) == Tableswitch {
		if low := s4(b[4:]); low <= key && key <= s4(b[8:]) {
			return bci + BCI(s4(b[12+4*(key-low):]))
		}
		return bci + BCI(s4(b))
	}
	for low, high := int32(0), s4(b[4:]); low < high; {
		mid := (low + high) / 2
		switch pair := b[8+8*mid:]; {
		case s4(pair) < key:
			low = mid + 1
		case s4(pair) > key:
			high = mid
		default:
			return bci + BCI(s4(pair[4:]))
		}
	}
	return bci + BCI(s4(b))
}

// AppendTargets appends every bci that the instruction can jump to: a branch's
// target, or a switch's cases and then its default.
func (in *Instruction) AppendTargets(targets []BCI, code []byte) []BCI {
	switch {
	case in.Op.IsBranch():
		return append(targets, in.Target)
	case in.Op.IsSwitch():
		cases, deflt := Switch(code, in.BCI)
		for _, c := range cases {
			targets = append(targets, c.Target)
		}
		return append(targets, deflt)
	}
	return targets
}
