package opt

import (
	"math/bits"

	"gvm/c2/ir"
)

// A strengthReducer replaces the arithmetic of v by quicker arithmetic, at the end of b.
type strengthReducer struct {
	g *ir.Graph
	b *ir.Block
	v *ir.Value
}

func (r strengthReducer) emit(op ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	v := r.g.NewValue(op, kind, args...)
	if folded := r.g.Fold(v); folded != v {
		return folded
	}
	v.Origin = r.v.Origin
	return r.b.Add(v)
}

func (r strengthReducer) emitShift(op ir.Op, x *ir.Value, n int64) *ir.Value {
	return r.emit(op, x.Kind, x, r.g.Int(int(n)))
}

// reduceDivision multiplies instead (Granlund and Montgomery, "Division by Invariant Integers
// using Multiplication", 1994).
func (r strengthReducer) reduceDivision() {
	kind, x, divisor := r.v.Kind, r.v.Args[0], r.v.Args[1].Aux
	n, width := max(divisor, -divisor), ir.BitWidth(kind)
	if n < 2 || n>>(width-1) != 0 {
		return
	}
	log2, sign := int64(bits.Len64(uint64(n-1))), r.g.Const(kind, 0)
	if ir.BoundsOf(x).Min < 0 {
		sign = r.emitShift(ir.Shr, x, width-1)
	}
	var quotient *ir.Value
	switch {
	case n&(n-1) == 0 && r.v.Op == ir.Rem && sign.Is(0):
		r.v.ReplaceWith(r.emit(ir.And, kind, x, r.g.Const(kind, n-1)))
		return
	case n == 2 && !sign.IsConst():
		quotient = r.emitShift(ir.Shr, r.emit(ir.Sub, kind, x, sign), 1)
	case n&(n-1) == 0:
		quotient = r.emitShift(ir.Shr, r.emit(ir.Add, kind, x, r.emitShift(ir.Ushr, sign, width-log2)), log2)
	case kind == ir.Int:
		product := r.emit(ir.Mul, ir.Long, r.emit(ir.Convert, ir.Long, x), r.g.Const(ir.Long, 1<<(31+log2)/n+1))
		quotient = r.emit(ir.Sub, kind, r.emit(ir.Convert, kind, r.emitShift(ir.Shr, product, 31+log2)), sign)
	default:
		magic, _ := bits.Div64(1<<(log2-1), 0, uint64(n))
		high := r.emit(ir.Add, kind, r.emit(ir.MulHigh, kind, x, r.g.Const(kind, int64(magic+1))), x)
		quotient = r.emit(ir.Sub, kind, r.emitShift(ir.Shr, high, log2-1), sign)
	}
	switch {
	case r.v.Op == ir.Rem:
		quotient = r.emit(ir.Sub, kind, x, r.emit(ir.Mul, kind, quotient, r.g.Const(kind, n)))
	case divisor < 0:
		quotient = r.emit(ir.Neg, kind, quotient)
	}
	r.v.ReplaceWith(quotient)
}

// shortenDependencyChain is for the recurrences of hashes and random numbers, whose speed is that
// of the longest chain of instructions that wait for each other.
func (r strengthReducer) shortenDependencyChain() {
	kind, x, y := r.v.Kind, r.v.Args[0], r.v.Args[1]
	isTimes := func(v *ir.Value) bool { return v.Op == ir.Mul && v.Args[1].IsConst() }
	if r.v.Op == ir.Add && isTimes(y) && y.Args[1].Is(31) {
		x, y = y, x
	}
	switch {
	case r.v.Op == ir.Add && isTimes(x) && x.Args[1].Is(31) && !y.IsConst(): // 32h + (y - h)
		r.v.ReplaceWith(r.emit(ir.Add, kind, r.emitShift(ir.Shl, x.Args[0], 5), r.emit(ir.Sub, kind, y, x.Args[0])))
	case isTimes(r.v) && x.Op == ir.Add && x.Args[1].IsConst() && isTimes(x.Args[0]): // (ax + c)b is abx + cb
		r.v.ReplaceWith(r.emit(ir.Add, kind, r.emit(ir.Mul, kind, x.Args[0], y), r.emit(ir.Mul, kind, x.Args[1], y)))
	case r.v.Op == ir.Add && y.IsConst() && x.Op == ir.Add && x.Args[1].IsConst():
		r.v.ReplaceWith(r.emit(ir.Add, kind, x, y))
	}
}

// maskRemainders makes x % 8 == 0 a test of x & 7, which is right for either sign.
func maskRemainders(g *ir.Graph) {
	var tested []*ir.Value
	uses := g.EliminateDeadCode()
	for _, b := range g.Blocks {
		for v := range b.All {
			if v.Cond.IsEquality() && len(v.Args) > 1 && v.Args[0].Op == ir.Rem && v.Args[1].Is(0) && !ir.IsFloating(v.Args[0].Kind) {
				tested = append(tested, v.Args[0])
				uses[v.Args[0].ID]--
			}
		}
	}
	for _, rem := range tested {
		if n := rem.Args[1]; rem.Op == ir.Rem && uses[rem.ID] == 0 && n.IsConst() && n.Aux > 0 && n.Aux&(n.Aux-1) == 0 {
			rem.Op, rem.Args[1] = ir.And, g.Const(rem.Kind, n.Aux-1)
		}
	}
}
