package interp

import (
	"math"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/library/fastmath"
	"gvm/internal/memory/heap"
)

// interpret runs the frame until it calls, returns or throws. The instructions
// here need only the slots and, for loads, the heap; execute has the rest.
func (f *frame) interpret() Step {
	code, s := f.body.Bytes, f.slots
	bci, sp := f.bci, f.sp
	for {
		var taken bool
		switch op := bc.Op(code[bci]); op {
		case bc.Nop:
		case bc.AconstNull, bc.Iconst0, bc.Fconst0:
			s[sp], sp = 0, sp+1
		case bc.IconstM1, bc.Iconst1, bc.Iconst2, bc.Iconst3, bc.Iconst4, bc.Iconst5:
			s[sp], sp = heap.Int(int32(op)-int32(bc.Iconst0)), sp+1
		case bc.Bipush:
			s[sp], sp, bci = heap.Int(int32(int8(code[bci+1]))), sp+1, bci+1

		case bc.Iload, bc.Fload, bc.Aload:
			s[sp], sp, bci = s[code[bci+1]], sp+1, bci+1
		case bc.Lload, bc.Dload:
			s[sp], sp, bci = s[code[bci+1]], sp+2, bci+1
		case bc.Iload0, bc.Iload1, bc.Iload2, bc.Iload3, bc.Fload0, bc.Fload1, bc.Fload2, bc.Fload3, bc.Aload0, bc.Aload1, bc.Aload2, bc.Aload3:
			s[sp], sp = s[(op-bc.Iload0)%4], sp+1
		case bc.Lload0, bc.Lload1, bc.Lload2, bc.Lload3, bc.Dload0, bc.Dload1, bc.Dload2, bc.Dload3:
			s[sp], sp = s[(op-bc.Iload0)%4], sp+2
		case bc.Istore, bc.Fstore, bc.Astore:
			s[code[bci+1]], sp, bci = s[sp-1], sp-1, bci+1
		case bc.Lstore, bc.Dstore:
			s[code[bci+1]], sp, bci = s[sp-2], sp-2, bci+1
		case bc.Istore0, bc.Istore1, bc.Istore2, bc.Istore3, bc.Fstore0, bc.Fstore1, bc.Fstore2, bc.Fstore3, bc.Astore0, bc.Astore1, bc.Astore2, bc.Astore3:
			s[(op-bc.Istore0)%4], sp = s[sp-1], sp-1
		case bc.Lstore0, bc.Lstore1, bc.Lstore2, bc.Lstore3, bc.Dstore0, bc.Dstore1, bc.Dstore2, bc.Dstore3:
			s[(op-bc.Istore0)%4], sp = s[sp-2], sp-2
		case bc.Iinc:
			s[code[bci+1]] += heap.Value(int8(code[bci+2]))
			bci += 2

		case bc.Pop:
			sp--
		case bc.Dup:
			s[sp], sp = s[sp-1], sp+1
		case bc.Pop2, bc.DupX1, bc.DupX2, bc.Dup2, bc.Dup2X1, bc.Dup2X2, bc.Swap:
			sp = len(bc.ApplyShuffle(op, s[:sp]))

		// The upper half of an int is ignored, so these work on all 64 bits.
		case bc.Iadd:
			s[sp-2], sp = s[sp-2]+s[sp-1], sp-1
		case bc.Isub:
			s[sp-2], sp = s[sp-2]-s[sp-1], sp-1
		case bc.Imul:
			s[sp-2], sp = s[sp-2]*s[sp-1], sp-1
		case bc.Iand:
			s[sp-2], sp = s[sp-2]&s[sp-1], sp-1
		case bc.Ior:
			s[sp-2], sp = s[sp-2]|s[sp-1], sp-1
		case bc.Ixor:
			s[sp-2], sp = s[sp-2]^s[sp-1], sp-1
		case bc.Ishl:
			s[sp-2], sp = s[sp-2]<<(s[sp-1]&31), sp-1
		case bc.Ishr:
			s[sp-2], sp = heap.Int(s[sp-2].Int()>>(s[sp-1]&31)), sp-1
		case bc.Iushr:
			s[sp-2], sp = heap.Value(uint32(s[sp-2])>>(s[sp-1]&31)), sp-1
		case bc.Ineg:
			s[sp-1] = -s[sp-1]
		case bc.Ladd:
			s[sp-4], sp = s[sp-4]+s[sp-2], sp-2
		case bc.Lsub:
			s[sp-4], sp = s[sp-4]-s[sp-2], sp-2
		case bc.Lmul:
			s[sp-4], sp = s[sp-4]*s[sp-2], sp-2
		case bc.Land:
			s[sp-4], sp = s[sp-4]&s[sp-2], sp-2
		case bc.Lor:
			s[sp-4], sp = s[sp-4]|s[sp-2], sp-2
		case bc.Lxor:
			s[sp-4], sp = s[sp-4]^s[sp-2], sp-2
		case bc.Lshl:
			s[sp-3], sp = s[sp-3]<<(s[sp-1]&63), sp-1
		case bc.Lshr:
			s[sp-3], sp = heap.Long(s[sp-3].Long()>>(s[sp-1]&63)), sp-1
		case bc.Lushr:
			s[sp-3], sp = s[sp-3]>>(s[sp-1]&63), sp-1
		case bc.Lneg:
			s[sp-2] = -s[sp-2]
		case bc.Idiv, bc.Irem:
			if s[sp-1].Int() == 0 {
				f.bci, f.sp = bci, sp
				return f.throw(errDivisionByZero)
			}
			s[sp-2], sp = heap.Int(divide(s[sp-2].Int(), s[sp-1].Int(), op == bc.Irem)), sp-1
		case bc.Ldiv, bc.Lrem:
			if s[sp-2] == 0 {
				f.bci, f.sp = bci, sp
				return f.throw(errDivisionByZero)
			}
			s[sp-4], sp = heap.Long(divide(s[sp-4].Long(), s[sp-2].Long(), op == bc.Lrem)), sp-2

		case bc.Fadd, bc.Fsub, bc.Fmul, bc.Fdiv, bc.Frem:
			s[sp-2], sp = heap.Float(applyFloatOp(op-bc.Fadd, s[sp-2].Float(), s[sp-1].Float())), sp-1
		case bc.Dadd, bc.Dsub, bc.Dmul, bc.Ddiv, bc.Drem:
			s[sp-4], sp = heap.Double(applyFloatOp(op-bc.Dadd, s[sp-4].Double(), s[sp-2].Double())), sp-2
		case bc.Fneg:
			s[sp-1] ^= 1 << 31
		case bc.Dneg:
			s[sp-2] ^= 1 << 63

		case bc.I2l:
			s[sp-1], sp = heap.Long(int64(s[sp-1].Int())), sp+1
		case bc.I2f:
			s[sp-1] = heap.Float(float32(s[sp-1].Int()))
		case bc.I2d:
			s[sp-1], sp = heap.Double(float64(s[sp-1].Int())), sp+1
		case bc.L2i:
			sp--
		case bc.L2f:
			s[sp-2], sp = heap.Float(float32(s[sp-2].Long())), sp-1
		case bc.L2d:
			s[sp-2] = heap.Double(float64(s[sp-2].Long()))
		case bc.F2i:
			s[sp-1] = heap.Long(heap.Truncate(float64(s[sp-1].Float()), math.MaxInt32))
		case bc.F2l:
			s[sp-1], sp = heap.Long(heap.Truncate(float64(s[sp-1].Float()), math.MaxInt64)), sp+1
		case bc.F2d:
			s[sp-1], sp = heap.Double(float64(s[sp-1].Float())), sp+1
		case bc.D2i:
			s[sp-2], sp = heap.Long(heap.Truncate(s[sp-2].Double(), math.MaxInt32)), sp-1
		case bc.D2l:
			s[sp-2] = heap.Long(heap.Truncate(s[sp-2].Double(), math.MaxInt64))
		case bc.D2f:
			s[sp-2], sp = heap.Float(float32(s[sp-2].Double())), sp-1
		case bc.I2b:
			s[sp-1] = heap.Narrow(s[sp-1], classfile.Byte)
		case bc.I2c:
			s[sp-1] = heap.Narrow(s[sp-1], classfile.Char)
		case bc.I2s:
			s[sp-1] = heap.Narrow(s[sp-1], classfile.Short)

		case bc.Lcmp:
			s[sp-4], sp = compare(s[sp-4].Long(), s[sp-2].Long(), false), sp-3
		case bc.Fcmpl, bc.Fcmpg:
			s[sp-2], sp = compare(s[sp-2].Float(), s[sp-1].Float(), op == bc.Fcmpg), sp-1
		case bc.Dcmpl, bc.Dcmpg:
			s[sp-4], sp = compare(s[sp-4].Double(), s[sp-2].Double(), op == bc.Dcmpg), sp-3

		case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
			kind := elementKinds[op-bc.Iaload]
			element, err := getElementAddress(s[sp-2].Ref(), s[sp-1].Int(), kind)
			if err != nil {
				f.bci, f.sp = bci, sp
				return f.throw(err)
			}
			s[sp-2], sp = heap.Load(element, kind), sp-2+kind.Slots()

		case bc.Getfield:
			// The fast path of the most frequent instruction. execute resolves the field and throws.
			known := f.method.Version.Known(classfile.Index(code[bci+1])<<8 | classfile.Index(code[bci+2]))
			if known == nil || known.Field.IsStatic() || s[sp-1].Ref() == 0 {
				goto rest
			}
			f.SetPosition(bci, sp, 0) // for a crash report, should Unsafe have forged the reference
			s[sp-1], sp, bci = known.Field.Get(s[sp-1].Ref()), sp-1+known.Field.Kind.Slots(), bci+2

		case bc.Ifeq, bc.Ifne, bc.Iflt, bc.Ifge, bc.Ifgt, bc.Ifle:
			taken, sp = evaluateCondition(op-bc.Ifeq, s[sp-1].Int(), 0), sp-1
			goto branch
		case bc.IfIcmpeq, bc.IfIcmpne, bc.IfIcmplt, bc.IfIcmpge, bc.IfIcmpgt, bc.IfIcmple, bc.IfAcmpeq, bc.IfAcmpne:
			taken, sp = evaluateCondition((op-bc.IfIcmpeq)%6, s[sp-2].Int(), s[sp-1].Int()), sp-2
			goto branch
		case bc.Ifnull, bc.Ifnonnull:
			taken, sp = evaluateCondition(op-bc.Ifnull, s[sp-1].Int(), 0), sp-1
			goto branch
		case bc.Goto:
			goto jump

		case bc.Ireturn, bc.Freturn, bc.Areturn:
			f.bci, f.sp = bci, sp
			return f.returnValue(s[sp-1])
		case bc.Lreturn, bc.Dreturn:
			f.bci, f.sp = bci, sp
			return f.returnValue(s[sp-2])
		case bc.Return:
			f.bci, f.sp = bci, sp
			return f.returnValue(0)

		default:
			goto rest
		}
		bci++
		continue

	rest:
		f.bci, f.sp = bci, sp
		if next, hasLeft := f.execute(); hasLeft {
			return next
		}
		bci, sp = f.bci, f.sp
		continue

	branch:
		if !taken {
			f.profile.Add(bci, profile.NotTaken)
			bci += 3
			continue
		}
		f.profile.Add(bci, profile.Taken)
	jump:
		offset := classfile.BCI(int8(code[bci+1]))<<8 | classfile.BCI(code[bci+2])
		bci += offset
		if offset <= 0 {
			f.bci, f.sp = bci, sp
			if next, hasLeft := f.takeBackEdge(); hasLeft {
				return next
			}
		}
	}
}

var errDivisionByZero = &model.Error{Class: model.ArithmeticException, Message: "/ by zero"}

// divide relies on Go, like Java, wrapping the most negative value divided by -1.
func divide[T int32 | int64](a, b T, remainder bool) T {
	if remainder {
		return a % b
	}
	return a / b
}

// applyFloatOp applies an arithmetic instruction to a and b. op is its opcode minus that of the add of
// its type.
func applyFloatOp[T float32 | float64](op bc.Op, a, b T) T {
	switch op + bc.Fadd {
	case bc.Fadd:
		return a + b
	case bc.Fsub:
		return a - b
	case bc.Fmul:
		return a * b
	case bc.Fdiv:
		return a / b
	}
	return T(fastmath.Mod(float64(a), float64(b)))
}

func compare[T int64 | float32 | float64](a, b T, nanIsGreater bool) heap.Value {
	switch {
	case a == b:
		return 0
	case a > b || nanIsGreater && !(a < b):
		return 1
	}
	return heap.Int(-1)
}

// evaluateCondition compares a with b. op is the branch's opcode minus that of the eq variant of its
// family.
func evaluateCondition(op bc.Op, a, b int32) bool {
	switch op + bc.Ifeq {
	case bc.Ifeq:
		return a == b
	case bc.Ifne:
		return a != b
	case bc.Iflt:
		return a < b
	case bc.Ifge:
		return a >= b
	case bc.Ifgt:
		return a > b
	}
	return a <= b
}
