package x86

import (
	"slices"
	"strings"
	"testing"
)

var conditionNames = strings.Fields("o no b ae e ne be a s ns p np l ge le g")

func TestArithmetic(t *testing.T) {
	forRandomOperands(t, 2000, func(c randomCase) {
		a, w, wide := c.a, oneOf(c, W8, W16, W32, W64), oneOf(c, W16, W32, W64)
		pair := oneOf(c, [2]Operand{c.rm(), R(c.reg())}, [2]Operand{R(c.reg()), c.mem()}, [2]Operand{c.rm(), c.imm(w)})
		dst, src, r, rm := pair[0], pair[1], c.reg(), c.rm()
		for name, emit := range map[string]func(Width, Operand, Operand){
			"add": a.Add, "adc": a.Adc, "sub": a.Sub, "sbb": a.Sbb, "and": a.And, "or": a.Or, "xor": a.Xor, "cmp": a.Cmp,
		} {
			emit(w, dst, src)
			c.assertDecodesAs(name, w, dst, src)
		}
		a.Test(w, dst, src)
		if src.IsMem() {
			dst, src = src, dst
		}
		c.assertDecodesAs("test", w, dst, src)
		for name, emit := range map[string]func(Width, Operand){
			"inc": a.Inc, "dec": a.Dec, "neg": a.Neg, "not": a.Not, "mul": a.Mul, "imul": a.ImulWide, "idiv": a.Idiv,
		} {
			emit(w, rm)
			c.assertDecodesAs(name, w, rm)
		}
		for name, emit := range map[string]func(Width, Reg, Operand){
			"imul": a.Imul, "popcnt": a.Popcnt, "lzcnt": a.Lzcnt, "tzcnt": a.Tzcnt, "bsf": a.Bsf,
		} {
			emit(wide, r, rm)
			c.assertDecodesAs(name, wide, R(r), rm)
		}
		factor := c.imm(wide)
		a.ImulImm(wide, r, rm, factor.Imm())
		c.assertDecodesAs("imul", wide, R(r), rm, factor)
		a.Imul(wide, r, factor)
		c.assertDecodesAs("imul", wide, R(r), R(r), factor)
	})
}

func TestBits(t *testing.T) {
	forRandomOperands(t, 2000, func(c randomCase) {
		a, w, long := c.a, oneOf(c, W8, W16, W32, W64), oneOf(c, W32, W64)
		r, by, rm, count := c.reg(), c.reg(), c.rm(), oneOf(c, R(RCX), Imm(1), Imm(c.Int64N(8*int64(w))))
		for name, emit := range map[string]func(Width, Operand, Operand){"shl": a.Shl, "shr": a.Shr, "rol": a.Rol} {
			emit(w, rm, count)
			c.assertDecodesAs(name, w, rm, count)
		}
		for name, op := range map[string]ShiftOp{"sar": Sar, "ror": Ror} {
			a.Shift(op, w, rm, count)
			c.assertDecodesAs(name, w, rm, count)
		}
		for name, emit := range map[string]func(Width, Reg, Operand, Reg){"shlx": a.Shlx, "shrx": a.Shrx, "sarx": a.Sarx} {
			emit(long, r, rm, by)
			c.assertDecodesAs(name, long, R(r), rm, R(by))
		}
		bits := c.Int64N(8 * int64(long))
		a.Rorx(long, r, rm, uint8(bits))
		c.assertDecodesAs("rorx", long, R(r), rm, Imm(bits))
		bit := oneOf(c, R(r), Imm(c.Int64N(8*int64(long))))
		for name, emit := range map[string]func(Width, Operand, Operand){"bts": a.Bts, "btc": a.Btc} {
			emit(long, rm, bit)
			c.assertDecodesAs(name, long, rm, bit)
		}
		a.Bswap(long, r)
		c.assertDecodesAs("bswap", long, R(r))
	})
}

func TestMoves(t *testing.T) {
	forRandomOperands(t, 4000, func(c randomCase) {
		a, w, long := c.a, oneOf(c, W8, W16, W32, W64), oneOf(c, W32, W64)
		r, rm, m, imm, cond := c.reg(), c.rm(), c.mem(), c.imm(w), Cond(c.IntN(16))
		for _, pair := range [][2]Operand{{R(r), rm}, {rm, R(r)}, {m, imm}} {
			a.Mov(w, pair[0], pair[1])
			c.assertDecodesAs("mov", w, pair[0], pair[1])
		}
		a.Mov(w, R(r), imm)
		if w == W64 && imm.Imm() >= 0 {
			c.assertDecodesAs("mov", W32, R(r), imm)
		} else {
			c.assertDecodesAs("mov", w, R(r), imm)
		}
		huge := Imm(c.Int64() | 1<<40)
		a.Mov(W64, R(r), huge)
		c.assertDecodesAs("mov", W64, R(r), huge)

		from := oneOf(c, W8, W16)
		a.Movzx(long, r, from, rm)
		c.assertSize(c.assertDecodesAs("movzx", W32, R(r), rm), 1, int(from))
		a.Movsx(long, r, from, rm)
		c.assertSize(c.assertDecodesAs("movsx", long, R(r), rm), 1, int(from))
		a.Movzx(W64, r, W32, rm)
		c.assertDecodesAs("mov", W32, R(r), rm)
		a.Movsx(W64, r, W32, rm)
		c.assertDecodesAs("movsxd", W64, R(r), rm)
		a.Lea(long, r, m)
		c.assertDecodesAs("lea", long, R(r), m)
		a.Cmov(cond, long, r, rm)
		c.assertDecodesAs("cmov"+conditionNames[cond], long, R(r), rm)
		a.Setcc(cond, rm)
		c.assertDecodesAs("set"+conditionNames[cond], W8, rm)
		for name, emit := range map[string]func(Operand){"push": a.Push, "pop": a.Pop, "jmp": a.JmpIndirect, "call": a.CallIndirect} {
			emit(rm)
			c.assertDecodesAs(name, W64, rm)
		}
		a.Push(imm)
		c.assertDecodesAs("push", 0, imm)
		a.Lock()
		a.Cmpxchg(w, m, r)
		c.assertDecodesAs("cmpxchg", w, m, R(r))
		a.Xadd(w, rm, r)
		c.assertDecodesAs("xadd", w, rm, R(r))

		a.Xchg(w, R(r), rm)
		inst := c.decode()
		actual := [2]Operand{operandOf(inst.Args[0], w), operandOf(inst.Args[1], w)}
		if inst.Op.String() != "XCHG" || actual != [2]Operand{R(r), rm} && actual != [2]Operand{rm, R(r)} || sizeOf(inst, 0) != int(w) {
			t.Fatalf("Xchg(%d, %v, %v) is %v", w, r, rm, inst)
		}
	})
}

func TestVectorTable(t *testing.T) {
	forRandomOperands(t, 100, func(c randomCase) {
		for i := range vectorOps {
			checkVectorOp(c, VectorOp(i))
		}
	})
}

func checkVectorOp(c randomCase, op VectorOp) {
	a, v, x, imm := c.a, vectorOps[op], c.xmm(), uint8(c.IntN(128))
	dst, src := X(c.xmm()), c.xm()
	switch {
	case v.traits&toMask != 0:
		dst, src = R(c.reg()), X(c.xmm())
	case v.load == 0 || v.store != 0 && src.IsMem() && c.IntN(2) == 0:
		dst, src = src, dst
	}
	expected, withImm := []Operand{dst, src}, v.traits&hasImm != 0
	if withImm {
		expected = append(expected, Imm(int64(imm)))
	}
	name := op.String()
	if v.traits&vexOnly == 0 {
		if withImm {
			a.SSEImm(op, dst, src, imm)
		} else {
			a.SSE(op, dst, src)
		}
		if op == Sha256rnds2 {
			expected = append(expected, X(XMM0))
		}
		c.assertDecodesAs(name, 0, expected...)
		name = "v" + name
	}
	if v.traits&sseOnly != 0 {
		return
	}

	n := oneOf(c, L128, L256)
	switch scalar := name[1] != 'p' && (strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "sd")); {
	case scalar || op >= Aesenc && op <= Pclmulqdq:
		n = L128
	case op == Vpermq || op == Vinserti128 || op == Vextracti128:
		n = L256
	}
	switch unary := v.traits&oneSource != 0; {
	case unary && withImm:
		a.VEXUnaryImm(op, n, dst, src, imm)
	case unary:
		a.VEXUnary(op, n, dst, src)
	case withImm:
		a.VEXImm(op, n, dst.XMM(), x, src, imm)
	default:
		a.VEX(op, n, dst.XMM(), x, src)
	}
	if v.traits&oneSource == 0 {
		expected = slices.Insert(expected, 1, X(x))
	} else if (op == Movss || op == Movsd) && dst.IsXMM() && src.IsXMM() {
		expected = slices.Insert(expected, 1, dst)
	}
	inst := c.assertDecodesAs(name, 0, expected...)
	c.assertSize(inst, map[bool]int{true: 1}[!dst.IsXMM() || op == Vextracti128], int(n))
}

func TestVectorShiftsAndConversions(t *testing.T) {
	forRandomOperands(t, 1000, func(c randomCase) {
		a, w, n := c.a, oneOf(c, W32, W64), oneOf(c, L128, L256)
		x, y, r, rm, xm, count := c.xmm(), c.xmm(), c.reg(), c.rm(), c.xm(), c.Int64N(64)
		for name, op := range map[string]LaneShift{
			"psrlw": Psrlw, "psraw": Psraw, "psllw": Psllw, "psrld": Psrld, "psrad": Psrad,
			"pslld": Pslld, "psrlq": Psrlq, "psllq": Psllq, "psrldq": Psrldq, "pslldq": Pslldq,
		} {
			a.VEXShift(op, n, x, y, uint8(count))
			c.assertDecodesAs("v"+name, Width(n), X(x), X(y), Imm(count))
		}
		for name, emit := range map[string]func(Operand, Operand){"movd": a.Movd, "movq": a.Movq} {
			emit(X(x), rm)
			c.assertDecodesAs(name, 0, X(x), rm)
			emit(rm, X(x))
			c.assertDecodesAs(name, 0, rm, X(x))
		}
		for name, emit := range map[string]func(Width, XMM, Operand){"cvtsi2ss": a.Cvtsi2ss, "cvtsi2sd": a.Cvtsi2sd} {
			emit(w, x, rm)
			c.assertSize(c.assertDecodesAs(name, 0, X(x), rm), 1, int(w))
		}
		for name, emit := range map[string]func(Width, Reg, Operand){"cvttss2si": a.Cvttss2si, "cvttsd2si": a.Cvttsd2si} {
			emit(w, r, xm)
			c.assertDecodesAs(name, w, R(r), xm)
		}
	})
}
