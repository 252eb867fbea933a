package ir

import (
	"math/bits"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Fold returns a constant or an existing value that equals v, or else v, which it
// may have rewritten into a simpler or canonical form.
func (g *Graph) Fold(v *Value) *Value {
	if !v.IsPure() || g.SkipFold != nil && v.Op >= Add && v.Op <= Select && g.SkipFold() {
		return v
	}
	if v.Op.Is(Commutative) && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	x := v.Args[0]
	switch v.Op {
	case Pi:
		return foldPi(v, x)
	case LoadClass:
		if t := x.Type; t.Exact {
			return g.Table(t.Class)
		} else if x = x.StripPis(); x.Op == New || x.Op == NewArray {
			return x.Args[0]
		}
	case Length:
		// A test may have been decided from the bounds of v, and the allocation is what checks them.
		x = x.StripPis()
		if x.Op == NewArray && (v.Block == nil || BoundsOf(x.Args[1]).Min >= 0) {
			return x.Args[1]
		} else if x.IsConst() && x.Type.Class != nil && x.Type.Class.IsArray() {
			return g.Int(int(x.Length))
		}
	case Subtype:
		if y := v.Args[1]; x == y || x.IsTable() && y.IsTable() && x.Class.IsSubtypeOf(y.Class) {
			return g.Int(layout.SubtypeYes)
		} else if x.IsTable() && y.IsTable() {
			return g.Int(layout.SubtypeNo)
		}
	case Load:
		return g.foldMetadata(v)
	case Test, Select:
		holds, known := g.FoldCondition(v)
		switch {
		case v.Op == Test && known:
			return g.Bool(holds)
		case known && holds || v.Op == Select && v.Args[2] == v.Args[3]:
			return v.Args[2]
		case known:
			return v.Args[3]
		}
	case Convert, Narrow, Bitcast:
		return g.foldConversion(v, x)
	default:
		if !IsFloating(x.Kind) {
			return g.foldInteger(v, x)
		}
	}
	return v
}

// foldPi returns x, the input of pi, if pi says nothing more of it.
func foldPi(pi, x *Value) *Value {
	var isRedundant bool
	switch {
	case pi.IsChecked():
	case x.Kind == Reference:
		isRedundant = x.Type.Implies(pi.Type)
	case pi.Type != Type{}:
		isRedundant = x.IsTable() && Type{Class: x.Class, Exact: true}.Implies(pi.Type)
	default:
		isRedundant = pi.Args[1].IsConst()
	}
	if isRedundant {
		return x
	}
	return pi
}

// IsTable reports whether v is the constant address of a class table.
func (v *Value) IsTable() bool { return v.Op == Const && v.Kind == Int && v.Class != nil }

func (g *Graph) foldMetadata(v *Value) *Value {
	table := v.Args[0]
	switch {
	case !table.IsTable() || !v.Args[1].Is(0):
		return v
	case v.Aux == layout.ClassElement && table.Class.IsArray():
		return g.Table(table.Class.Component)
	}
	return g.Const(v.Kind, heap.Load(mem.Addr(table.Aux+v.Aux), v.Mem).Long())
}

func (g *Graph) foldConversion(v, x *Value) *Value {
	switch {
	case v.Op == Bitcast && x.Op == Bitcast, v.Op == Convert && v.Kind == Int && x.Op == Convert && x.Kind == Long && x.Args[0].Kind == Int:
		return x.Args[0]
	case v.Op == Narrow && x.IsConst():
		return g.Const(Int, heap.Narrow(heap.Value(x.Aux), v.Mem).Long())
	case v.Op == Narrow && BoundsOf(x).within(boundsOfKind(v.Mem)):
		return x
	case !x.IsConst():
		return v
	case v.Op == Bitcast || !IsFloating(x.Kind) && !IsFloating(v.Kind):
		return g.Const(v.Kind, x.Aux)
	case !IsFloating(x.Kind) && v.Kind == Double:
		return g.Const(Double, heap.Double(float64(x.Aux)).Long())
	case !IsFloating(x.Kind):
		return g.Const(Float, heap.Float(float32(x.Aux)).Long())
	}
	return v
}

// BitWidth is the width of an integer kind.
func BitWidth(k Kind) int64 { return int64(8 * k.Size()) }

func (g *Graph) foldInteger(v, x *Value) *Value {
	if len(v.Args) == 1 {
		if v.Op == Neg && x.StripPis().IsConst() {
			return g.Const(v.Kind, -x.StripPis().Aux)
		}
		return v
	}
	y := v.Args[1].StripPis()
	if !y.IsConst() {
		return g.foldVariables(v, x, v.Args[1])
	}
	n := y.Aux
	if v.Op >= Shl && v.Op <= Rotl {
		n &= BitWidth(v.Kind) - 1
	}
	if x.IsConst() {
		if result, ok := evaluate(v.Op, x.Kind, x.Aux, n); ok {
			return g.Const(v.Kind, result)
		}
		return v
	}
	rewrite := func(op Op, x *Value, kind Kind, n int64) *Value {
		v.Op, v.Args[0], v.Args[1] = op, x, g.Const(kind, n)
		return g.Fold(v)
	}
	switch op := v.Op; {
	case n == 0 && (op == Add || op == Or || op == Xor || op >= Shl && op <= Rotl), n == 1 && (op == Mul || op == Div), n == -1 && op == And:
		return x
	case n == 0 && (op == Mul || op == And), op == Rem && (n == 1 || n == -1):
		return g.Const(v.Kind, 0)
	case op == Sub:
		return rewrite(Add, x, v.Kind, -n)
	case op == Mul && n > 0 && n&(n-1) == 0:
		return rewrite(Shl, x, Int, int64(bits.TrailingZeros64(uint64(n))))
	case op == Div && n == -1:
		return rewrite(Mul, x, v.Kind, -1)
	case op.Is(Commutative) && op != MulHigh && x.Op == op && x.Args[1].IsConst():
		combined, _ := evaluate(op, v.Kind, x.Args[1].Aux, n)
		return rewrite(op, x.Args[0], v.Kind, combined)
	case op == And && n > 0 && n&(n+1) == 0 && BoundsOf(x).within(Bounds{0, n}):
		return x
	case op == And && n == 0xff && x.Op == Narrow && x.Mem == classfile.Byte:
		return rewrite(And, x.Args[0], Int, n)
	}
	if v.Op >= Shl && v.Op <= Rotl {
		v.Args[1] = g.Const(Int, n)
	}
	return v
}

func (g *Graph) foldVariables(v, x, y *Value) *Value {
	switch op := v.Op; {
	case x == y && (op == Sub || op == Xor || op == Compare):
		return g.Const(v.Kind, 0)
	case x == y && (op == And || op == Or):
		return x
	case op >= Shl && op <= Rotl && y.Op == And && y.Args[1].Is(BitWidth(v.Kind)-1):
		v.Args[1] = y.Args[0] // the instruction masks too
	case op == Or || op == Xor:
		if x.Op == Ushr {
			x, y = y, x
		}
		if x.Op == Shl && y.Op == Ushr && x.Args[0] == y.Args[0] && isRotation(v.Kind, x.Args[1], y.Args[1]) {
			v.Op, v.Args[0], v.Args[1] = Rotl, x.Args[0], x.Args[1]
		}
	}
	return v
}

// isRotation reports whether a left and a right shift by these counts move each bit exactly once.
func isRotation(kind Kind, left, right *Value) bool {
	mask := BitWidth(kind) - 1
	return left.IsConst() && right.IsConst() && left.Aux&mask+right.Aux&mask == BitWidth(kind)
}

// evaluate works on sign-extended operands; the caller truncates the result.
func evaluate(op Op, kind Kind, a, b int64) (int64, bool) {
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Shl:
		return a << b, true
	case Shr:
		return a >> b, true
	case Ushr:
		return int64(uint64(heap.ZeroExtend(heap.Value(a), kind)) >> b), true
	case Compare:
		return int64(outcomeOf(a, b)>>1) - 1, true
	case Div:
		if b != 0 {
			return a / b, true
		}
	case Rem:
		if b != 0 {
			return a % b, true
		}
	}
	return 0, false
}

func outcomeOf(a, b int64) Cond {
	switch {
	case a < b:
		return Lt
	case a == b:
		return Eq
	}
	return Gt
}
