package isel

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/layout"
)

// A VectorLoop destroys all registers, so it can use fixed ones.
var (
	vectorCounter, vectorEnd = x86.RAX, x86.RDX
	vectorArrays             = [ir.MaxVectorArrays]x86.Reg{x86.RCX, x86.RBX, x86.RBP, x86.RSI, x86.RDI, x86.R8, x86.R9, x86.R12, x86.R13, x86.R14}
)

// packedOps are by kind: int, float, long, double.
var packedOps = [...][4]x86.VectorOp{
	ir.Add: {x86.Paddd, x86.Addps, x86.Paddq, x86.Addpd}, ir.Sub: {x86.Psubd, x86.Subps, x86.Psubq, x86.Subpd},
	ir.Mul: {x86.Pmulld, x86.Mulps, 0, x86.Mulpd}, ir.Div: {0, x86.Divps, 0, x86.Divpd}, ir.Sqrt: {0, x86.Sqrtps, 0, x86.Sqrtpd},
	ir.And: {x86.Pand, 0, x86.Pand}, ir.Or: {x86.Por, 0, x86.Por}, ir.Xor: {x86.Pxor, 0, x86.Pxor},
	ir.Convert: {0, x86.Cvtdq2ps, x86.Pmovsxdq, x86.Cvtdq2pd},
}

type vectorEmitter struct {
	*selector
	*ir.Vector
	elements map[int]x86.Operand // of each load and store
}

func (e *selector) emitVectorLoop() {
	a, v := e.a, vectorEmitter{e, e.Vector, map[int]x86.Operand{}}
	for n := range e.Args {
		e.MoveArg(masm.BufferedArg(n), n)
	}
	done := a.NewLabel()
	a.Mov(x86.W64, x86.R(vectorCounter), masm.BufferedArg(0))
	a.Mov(x86.W64, x86.R(vectorEnd), masm.BufferedArg(1))
	for i := range v.Steps {
		v.emitSetup(i)
	}
	a.Cmp(x86.W64, x86.R(vectorCounter), x86.R(vectorEnd))
	a.Jcc(x86.GreaterEqual, done)
	a.Align(16)
	loop := a.Here()
	for i := range v.Steps {
		v.emitStep(i)
	}
	for _, lane := range v.Steps {
		switch r, n := x86.XMM(lane.Register), v.getLength(lane.Kind); lane.Op {
		case ir.Pi:
			a.VEX(x86.Paddd, n, r, r, v.newDwordConstant(func(int) uint32 { return uint32(v.Lanes) }))
		case ir.Phi:
			a.VEXUnary(x86.Movaps, n, x86.X(r), x86.X(v.getRegister(lane.Y)))
		}
	}
	a.Add(x86.W64, x86.R(vectorCounter), x86.Imm(int64(v.Lanes)))
	a.Cmp(x86.W64, x86.R(vectorCounter), x86.R(vectorEnd))
	a.Jcc(x86.Less, loop)
	a.Bind(done)
	for _, lane := range v.Steps {
		if lane.Op == ir.Phi {
			a.VEXUnary(x86.Movups, v.getLength(lane.Kind), masm.BufferedArg(0), x86.X(x86.XMM(lane.Register)))
		}
	}
	a.Vzeroupper()
	a.Mov(x86.W32, e.GetResult(), x86.R(vectorCounter))
}

func (v vectorEmitter) getLength(kind ir.Kind) x86.Length { return x86.Length(v.Lanes * kind.Size()) }
func (v vectorEmitter) getRegister(step int) x86.XMM      { return x86.XMM(v.Steps[step].Register) }

// newDwordConstant returns a constant vector.
func (v vectorEmitter) newDwordConstant(lane func(n int) uint32) x86.Operand {
	return x86.AtLabel(v.a.Data(32, func() {
		for n := range 8 {
			v.a.Data32(lane(n))
		}
	}))
}

// emitSetup emits what a step needs before the loop.
func (v vectorEmitter) emitSetup(i int) {
	a, lane := v.a, v.Steps[i]
	r, n := v.getRegister(i), v.getLength(lane.Kind)
	switch lane.Op {
	case ir.Param, ir.Phi, ir.Pi:
		broadcast := x86.Vpbroadcastd
		if lane.Kind.Size() == 8 {
			broadcast = x86.Vpbroadcastq
		}
		a.VEXUnary(broadcast, n, x86.X(r), masm.BufferedArg(lane.Arg))
		if lane.Op == ir.Pi {
			a.VEX(x86.Paddd, n, r, r, v.newDwordConstant(func(n int) uint32 { return uint32(n) }))
		}
	case ir.Load, ir.Store:
		array := vectorArrays[len(v.elements)]
		a.Mov(x86.W32, x86.R(array), masm.BufferedArg(lane.Arg))
		a.Mov(x86.W64, scratch2, masm.BufferedArg(lane.Arg+1))
		a.Lea(x86.W64, array, v.Asm.Element(array, masm.Scratch2, lane.Mem.Size(), layout.ArrayData))
		v.elements[i] = x86.Indexed(array, vectorCounter, lane.Mem.Size(), 0)
	}
}

func (v vectorEmitter) emitStep(i int) {
	a, lane := v.a, v.Steps[i]
	dst, n, form := v.getRegister(i), v.getLength(lane.Kind), lane.Kind-ir.Int
	switch lane.Op {
	case ir.Param, ir.Phi, ir.Pi:
	case ir.Load:
		op := x86.Movups
		if lane.Mem.Size() < 4 {
			op = [...]x86.VectorOp{classfile.Byte: x86.Pmovsxbd, classfile.Char: x86.Pmovzxwd, classfile.Short: x86.Pmovsxwd}[lane.Mem]
		}
		a.VEXUnary(op, n, x86.X(dst), v.elements[i])
	case ir.Store:
		v.emitStore(lane, v.elements[i])
	case ir.Shl, ir.Shr, ir.Ushr:
		shifts := [...][4]x86.LaneShift{{x86.Pslld, 0, x86.Psllq}, {x86.Psrad}, {x86.Psrld, 0, x86.Psrlq}}
		a.VEXShift(shifts[lane.Op-ir.Shl][form], n, dst, v.getRegister(lane.X), uint8(lane.Aux))
	case ir.Narrow:
		back, unused := x86.Psrad, uint8(32-8*lane.Mem.Size())
		if lane.Mem == classfile.Char {
			back = x86.Psrld
		}
		a.VEXShift(x86.Pslld, n, dst, v.getRegister(lane.X), unused)
		a.VEXShift(back, n, dst, dst, unused)
	case ir.Convert, ir.Sqrt:
		a.VEXUnary(packedOps[lane.Op][form], n, x86.X(dst), x86.X(v.getRegister(lane.X)))
	case ir.Select:
		op := x86.Pmaxsd
		if ir.Cond(lane.Aux) == ir.Lt {
			op = x86.Pminsd
		}
		a.VEX(op, n, dst, v.getRegister(lane.X), x86.X(v.getRegister(lane.Y)))
	default:
		a.VEX(packedOps[lane.Op][form], n, dst, v.getRegister(lane.X), x86.X(v.getRegister(lane.Y)))
	}
}

// emitStore writes the lanes. Those that are narrower in memory are gathered at the low
// end of each half of the register, and each half is written by itself.
func (v vectorEmitter) emitStore(lane ir.VectorStep, to x86.Operand) {
	a, size, n := v.a, lane.Mem.Size(), v.getLength(lane.Kind)
	if size >= 4 {
		a.VEXUnary(x86.Movups, n, to, x86.X(v.getRegister(lane.X)))
		return
	}
	move, byteIndexes := x86.Movss, [2]uint32{0x0c080400}
	if size == 2 {
		move, byteIndexes = x86.Movsd, [2]uint32{0x05040100, 0x0d0c0908}
	}
	a.VEX(x86.Pshufb, n, amd64.FloatScratch, v.getRegister(lane.X), v.newDwordConstant(func(n int) uint32 { return byteIndexes[n%2] }))
	a.VEXUnary(move, x86.L128, to, floatScratch)
	if n == x86.L256 {
		a.VEXUnaryImm(x86.Vextracti128, n, floatScratch, floatScratch, 1)
		a.VEXUnary(move, x86.L128, to.Plus(int32(4*size)), floatScratch)
	}
}
