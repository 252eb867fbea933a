package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
)

// maxUnpolledWork is how many instructions a loop may run without a poll: some milliseconds.
const maxUnpolledWork = 1 << 25

// barrierWork is how many instructions a fence, a lock or an atomic update counts for.
const barrierWork = 50

// RemovePolls takes the safepoint poll out of each inner loop that makes one pass over
// an array, if that is soon over. A guard before the loop checks its number of trips.
// Once that has failed, the loop keeps its poll.
func RemovePolls(g *ir.Graph) {
	forEachHotLoop(g, func(p *loopOptimizer) {
		if !p.Inner {
			return
		}
		work, isBounded := p.measureTrip()
		if isBounded && p.limitTrips(maxUnpolledWork/work) {
			p.Header.Values = slices.DeleteFunc(p.Header.Values, func(v *ir.Value) bool { return v.Op == ir.Poll })
		}
	})
}

// measureTrip returns the most instructions that a trip runs, unless the time of one depends on its operands.
func (p *loopOptimizer) measureTrip() (work int64, isBounded bool) {
	for _, b := range p.Blocks {
		for v := range b.All {
			switch {
			case slices.Contains([]ir.Op{ir.Call, ir.Copy, ir.Mismatch, ir.IntrinsicStub, ir.NewMultiArray}, v.Op):
				return 0, false
			case v.Op.Is(ir.Barrier) || v.Has(ir.Volatile):
				work += barrierWork
			case v.Op != ir.Phi && v.Op != ir.Pi && v.Op != ir.Anchor:
				work++
			}
		}
	}
	return work, true
}

// limitTrips reports whether the loop makes at most maxTrips trips, and adds any guards that this takes.
func (p *loopOptimizer) limitTrips(maxTrips int64) bool {
	c := p.findCounter()
	if c != nil && c.phi.Has(ir.NonNegative) && ir.BoundsOf(c.limit).Max <= maxTrips {
		return true
	}
	if p.countTraps(profile.LoopTripCount) > 0 {
		return false
	}
	if c != nil && c.phi.Has(ir.IndexesArray) {
		p.addTripCountCheck(p.measureSpan(c), maxTrips)
		return true
	}
	for _, b := range p.Blocks {
		for _, v := range b.Values {
			index, length := matchRangeCheck(v)
			if index == nil || !p.dominatesAllLatches(b) || !p.isInvariant(length) {
				continue
			}
			stride := p.findIndexStride(index)
			if stride == nil || stride.Is(0) {
				continue
			}
			p.addPredicate(profile.LoopTripCount, ir.Ne, stride, p.g.Int(0))
			p.addTripCountCheck(length, maxTrips)
			return true
		}
	}
	return false
}

func (p *loopOptimizer) addTripCountCheck(trips *ir.Value, maxTrips int64) {
	p.addPredicate(profile.LoopTripCount, ir.Le, trips, p.g.Const(trips.Kind, maxTrips))
}

// measureSpan returns an upper bound of how far the counter moves.
func (p *loopOptimizer) measureSpan(c *inductionVariable) *ir.Value {
	before := rangeCheckEliminator{loopOptimizer: p, inductionVariable: c}
	switch {
	case c.initial.Is(0) && c.stride > 0:
		return c.limit
	case c.stride > 0:
		return before.emit(ir.Sub, before.emitToLong(c.limit), before.emitToLong(c.initial))
	}
	return before.emit(ir.Sub, before.emitToLong(c.initial), before.emitToLong(c.limit))
}

// findIndexStride returns the invariant by which every trip moves an index up or down, or nil.
func (p *loopOptimizer) findIndexStride(index *ir.Value) *ir.Value {
	if index.Op != ir.Add && index.Op != ir.Sub {
		return p.findStride(index)
	}
	switch x, y := index.Args[0].StripPis(), index.Args[1].StripPis(); {
	case p.isInvariant(x):
		return p.findIndexStride(y)
	case p.isInvariant(y):
		return p.findIndexStride(x)
	}
	return nil
}
