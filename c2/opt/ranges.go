package opt

import (
	"math"
	"slices"

	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
)

// matchRangeCheck returns the operands of v, if it is one.
func matchRangeCheck(v *ir.Value) (index, length *ir.Value) {
	switch {
	case v.Op != ir.Guard || v.Reason != profile.RangeCheck || v.IsReplaced():
	case v.Cond == ir.Below:
		return v.Args[0].StripPis(), v.Args[1].StripPis()
	case v.Cond == ir.Below.Swap():
		return v.Args[1].StripPis(), v.Args[0].StripPis()
	}
	return nil, nil
}

// EliminateRangeChecks removes the range checks of a counted loop whose index is
// linear in the counter. It checks the first and the last index before the loop instead.
func EliminateRangeChecks(g *ir.Graph) {
	forEachHotLoop(g, func(p *loopOptimizer) {
		c := p.findCounter()
		if c == nil {
			return
		}
		r := rangeCheckEliminator{loopOptimizer: p, inductionVariable: c}
		r.makeStrict()
		if c.stride == 1 && c.cond == ir.Lt && ir.BoundsOf(c.initial).Min >= 0 {
			c.phi.Flags |= ir.NonNegative
		}
		for _, b := range p.Blocks {
			for i, v := range b.Values {
				if index, length := matchRangeCheck(v); index != nil && c.isAfterTest(v) && r.eliminateCheck(v, index, length) {
					c.phi.Flags |= ir.IndexesArray
				} else if index, length = r.matchExplicitCheck(v); index == nil || !c.isAfterTest(v) || !r.eliminateCheck(v, index, length) {
					continue
				}
				b.Values[i] = g.NewValue(ir.Anchor, ir.Void) // the access stays under the loop's test
				b.Values[i].Block = b
				v.ReplaceWith(b.Values[i])
			}
		}
	})
}

type rangeCheckEliminator struct {
	*loopOptimizer
	*inductionVariable
	lastValue        *ir.Value // the counter on the last trip, as a long
	zeroTripMask     *ir.Value // all ones if the loop makes no trip, else 0
	nonNegativeIndex *ir.Value // the index whose sign was checked last
}

// makeStrict turns i <= n into i < n+1, and i >= n into i > n-1, for the passes that follow.
func (r *rangeCheckEliminator) makeStrict() {
	step, bound, bounds := 1, int64(math.MaxInt32), ir.BoundsOf(r.limit)
	if r.stride < 0 {
		step, bound = -1, math.MinInt32
	}
	if r.cond&ir.Eq == 0 {
		return
	}
	if bounds.Min == bound || bounds.Max == bound {
		if r.countTraps(profile.LoopLimitCheck) > 0 {
			return
		}
		r.addLimitCheck(ir.Ne, r.limit, r.g.Const(ir.Int, bound))
	}
	side := slices.IndexFunc(r.test.Args, func(a *ir.Value) bool { return a.StripPis() != r.phi })
	r.limit = r.addToPreheader(r.g.NewValue(ir.Add, ir.Int, r.limit, r.g.Int(step)))
	r.test.Args[side], r.test.Cond, r.cond = r.limit, r.test.Cond^ir.Eq, r.cond^ir.Eq
}

// matchExplicitCheck is matchRangeCheck for a half of one that the program spells out, as charAt does:
//
//	if (index < 0 || index >= value.length) throw ...
func (r *rangeCheckEliminator) matchExplicitCheck(v *ir.Value) (index, length *ir.Value) {
	if v.Op != ir.Guard || v.Reason != profile.UnstableIf || v == r.test || v.IsReplaced() || r.countTraps(profile.LoopLimitCheck) > 0 {
		return nil, nil
	}
	switch x, y := v.Args[0].StripPis(), v.Args[1].StripPis(); {
	case x.Kind != ir.Int:
	case v.Cond == ir.Ge && y.Is(0):
		r.nonNegativeIndex = x
		return x, r.g.Int(math.MaxInt32)
	case v.Cond == ir.Lt && (x == r.nonNegativeIndex || ir.BoundsOf(x).Min >= 0):
		return x, y
	}
	return nil, nil
}

// minTrips is the least for which predicates cost less than the checks they replace.
const minTrips = 6

func (r *rangeCheckEliminator) eliminateCheck(check, index, length *ir.Value) bool {
	if index == r.phi && length == r.limit && r.phi.Has(ir.NonNegative) {
		return true
	}
	if index.Kind != ir.Int || check.Has(ir.HasTrapped) || !r.isInvariant(length) || !r.isLinear(index, 0) || r.isInvariant(index) ||
		check.Block.Freq < minTrips*r.preheader.Freq || !r.mayPredicate(check.Block, profile.LoopLimitCheck) {
		return false
	}
	if r.lastValue == nil {
		r.computeLastValue()
	}
	// The index is exact in 64 bits. If it is in range at both ends, it is in between.
	limit, entered := r.emit(ir.Or, r.emitToLong(length), r.zeroTripMask), r.emit(ir.Xor, r.zeroTripMask, r.longConstant(-1))
	r.addLimitCheck(ir.Ge, r.emitToLong(length), r.longConstant(0))
	for _, end := range []*ir.Value{r.emitToLong(r.initial), r.lastValue} {
		r.addLimitCheck(ir.Below, r.emit(ir.And, r.emitIndexAt(index, end), entered), limit)
	}
	return true
}

// isLinear reports whether v is the counter times a small constant, plus what is invariant.
func (r *rangeCheckEliminator) isLinear(v *ir.Value, depth int) bool {
	v = v.StripPis()
	switch {
	case v == r.phi || r.isInvariant(v):
		return true
	case depth == 3:
		return false
	case v.Op == ir.Add || v.Op == ir.Sub:
		return r.isLinear(v.Args[0], depth+1) && r.isLinear(v.Args[1], depth+1)
	case (v.Op == ir.Shl || v.Op == ir.Mul) && v.Args[1].IsConst():
		const maxMultiplier = 256 // keeps the index exact in 64 bits
		return max(multiplierOf(v), -multiplierOf(v)) <= maxMultiplier && r.isLinear(v.Args[0], depth+1)
	}
	return false
}

// multiplierOf returns the factor of an int Mul or Shl whose second argument is a constant.
func multiplierOf(v *ir.Value) int64 {
	if v.Op == ir.Shl {
		return 1 << (v.Args[1].Aux & 31)
	}
	return v.Args[1].Aux
}

func (r *rangeCheckEliminator) emitIndexAt(v, i *ir.Value) *ir.Value {
	v = v.StripPis()
	switch {
	case v == r.phi:
		return i
	case r.isInvariant(v):
		return r.emitToLong(v)
	case v.Op == ir.Shl || v.Op == ir.Mul:
		return r.emit(ir.Mul, r.emitIndexAt(v.Args[0], i), r.longConstant(multiplierOf(v)))
	}
	return r.emit(v.Op, r.emitIndexAt(v.Args[0], i), r.emitIndexAt(v.Args[1], i))
}

// computeLastValue also requires that the counter does not overflow on its way there.
func (r *rangeCheckEliminator) computeLastValue() {
	first, end, stride := r.emitToLong(r.initial), r.emitToLong(r.limit), r.longConstant(r.stride)
	if r.cond&ir.Eq == 0 {
		end = r.emit(ir.Sub, end, r.longConstant(r.stride/max(r.stride, -r.stride)))
	}
	distance := r.emit(ir.Sub, end, first)
	r.lastValue = r.emit(ir.Add, first, r.emit(ir.Mul, r.emit(ir.Div, distance, stride), stride))
	if r.stride < 0 {
		distance = r.emit(ir.Sub, first, end)
	}
	r.zeroTripMask = r.emit(ir.Shr, distance, r.g.Int(63))
	switch next := r.emit(ir.Add, r.lastValue, stride); {
	case r.stride*r.stride == 1 && r.cond&ir.Eq == 0:
		r.lastValue = end
	case r.stride > 0:
		r.addLimitCheck(ir.Le, next, r.longConstant(math.MaxInt32))
	default:
		r.addLimitCheck(ir.Ge, next, r.longConstant(math.MinInt32))
	}
}

func (r *rangeCheckEliminator) longConstant(n int64) *ir.Value   { return r.g.Const(ir.Long, n) }
func (r *rangeCheckEliminator) emitToLong(v *ir.Value) *ir.Value { return r.emit(ir.Convert, v) }

func (r *rangeCheckEliminator) emit(op ir.Op, args ...*ir.Value) *ir.Value {
	return r.addToPreheader(r.g.NewValue(op, ir.Long, args...))
}

// addToPreheader puts v before the loop.
func (r *rangeCheckEliminator) addToPreheader(v *ir.Value) *ir.Value {
	if folded := r.g.Fold(v); folded != v {
		return folded
	}
	return r.preheader.Add(v)
}

func (r *rangeCheckEliminator) emitSelect(cond ir.Cond, x, y, then, otherwise *ir.Value) *ir.Value {
	v := r.g.NewValue(ir.Select, then.Kind, x, y, then, otherwise)
	v.Cond = cond
	return r.addToPreheader(v)
}
