// Package opt holds c2's passes over the graph. Each takes a graph that is
// analyzed and swept, and leaves it so.
package opt

import (
	"slices"

	"gvm/c2/ir"
)

// Simplify folds constants, numbers values, and removes each test whose outcome
// follows from one that dominates it.
//
//	v1 = Length a            v1 = Length a
//	Guard ult 3 v1           Guard ult 3 v1
//	v2 = Length a      =>
//	Guard ult 2 v2
func Simplify(g *ir.Graph) {
	for again := true; again; {
		s := simplifier{g: g, numbered: make(map[valueKey]*ir.Value, g.NumValues/8), latestFacts: make([]int32, g.NumValues), facts: make([]fact, 1, g.NumValues/8+1)}
		RemoveTrivialPhis(g)
		inferTypes(g)
		for _, b := range g.Blocks {
			s.simplifyBlock(b)
		}
		again = s.hasRemovedEdges
		if again {
			g.Analyze()
		}
		again = RemoveTrivialPhis(g) && again
		g.EliminateDeadCode()
	}
}

// RemoveTrivialPhis replaces each phi that has just one input other than itself.
func RemoveTrivialPhis(g *ir.Graph) (removed bool) {
	for changed := true; changed; removed = removed || changed {
		changed = false
		for _, b := range g.Blocks {
			for _, phi := range b.Phis {
				if only := findUniqueInput(phi); only != nil && !phi.IsReplaced() {
					phi.ReplaceWith(only)
					changed = true
				}
			}
		}
	}
	return removed
}

func findUniqueInput(phi *ir.Value) (only *ir.Value) {
	phi.ResolveArgs()
	for _, a := range phi.Args {
		if a != phi && a != only {
			if only != nil {
				return nil
			}
			only = a
		}
	}
	return only
}

type simplifier struct {
	g               *ir.Graph
	numbered        map[valueKey]*ir.Value // the latest of each; blocks come in an order that makes it the likeliest to dominate
	facts           []fact
	latestFacts     []int32 // the index of the latest fact about each value, or 0
	hasRemovedEdges bool
}

// A valueKey is equal for values that compute the same.
type valueKey struct {
	op        ir.Op
	kind, mem ir.Kind
	cond      ir.Cond
	args      [4]int32
	aux       int64
}

// A fact is a comparison that holds in the blocks that one dominates.
type fact struct {
	cond     ir.Cond
	y        *ir.Value
	previous int32 // the one before it about the same value
	block    *ir.Block
	proof    *ir.Value // a guard; nil if the branch to the block is the proof
}

func (s *simplifier) simplifyBlock(b *ir.Block) {
	if len(b.Preds) == 1 {
		if branch := b.Preds[0].Control; branch.Op == ir.If && b.Preds[0].Succs[0] == b {
			s.recordCondition(branch, branch.Cond, b, nil)
		} else if branch.Op == ir.If {
			s.recordCondition(branch, branch.Cond.Negate(branch.Args[0].Kind), b, nil)
		}
	}
	for _, v := range b.Values { // an anchor may be added in front meanwhile
		if v.IsReplaced() {
			continue
		}
		if v.ResolveArgs(); v.IsPure() {
			s.numberValue(v)
		} else if v.Op == ir.Guard && !s.simplifyGuard(v) {
			b.Values = b.Values[:slices.Index(b.Values, v)]
			v.Op, v.Cond, v.Args = ir.Trap, 0, nil
			b.ReplaceControl(nil, v)
			s.hasRemovedEdges = true
			return
		}
	}
	b.Control.ResolveArgs()
	s.simplifyControl(b, b.Control)
}

func (s *simplifier) numberValue(v *ir.Value) {
	if folded := s.g.Fold(v); folded != v {
		v.ReplaceWith(folded)
		return
	}
	key := valueKey{op: v.Op, kind: v.Kind, mem: v.Mem, cond: v.Cond, aux: v.Aux}
	for i, a := range v.Args {
		if v.Op != ir.Pi {
			a = a.StripPis() // an equal value that dominates this one has passed checks of its own
		}
		key.args[i] = a.ID + 1
	}
	if v.Op.Is(ir.Commutative) && key.args[0] > key.args[1] {
		key.args[0], key.args[1] = key.args[1], key.args[0]
	}
	if other := s.numbered[key]; other != nil && other.Block.Dominates(v.Block) {
		if other.Type == v.Type {
			v.ReplaceWith(other)
		}
		return
	}
	s.numbered[key] = v
}

// simplifyGuard reports whether control can get past v.
func (s *simplifier) simplifyGuard(v *ir.Value) bool {
	holds, proof := s.evaluateTest(v)
	if proof == nil {
		s.recordCondition(v, v.Cond, v.Block, v)
	} else if holds {
		v.ReplaceWith(proof)
	}
	return proof == nil || holds
}

func (s *simplifier) simplifyControl(b *ir.Block, simplifyControl *ir.Value) {
	var only *ir.Block
	switch simplifyControl.Op {
	case ir.If:
		if holds, proof := s.evaluateTest(simplifyControl); proof != nil {
			only = b.Succs[1-s.g.Bool(holds).Aux]
		}
	case ir.Switch:
		if key := simplifyControl.Args[0].StripPis(); key.IsConst() {
			only = b.Succs[len(b.Keys)]
			if n := slices.Index(b.Keys, int32(key.Aux)); n >= 0 {
				only = b.Succs[n]
			}
		}
	}
	if only != nil {
		b.ReplaceControl(only, s.g.NewValue(ir.Jump, ir.Void))
		s.hasRemovedEdges = true
	}
}

func (s *simplifier) recordCondition(test *ir.Value, cond ir.Cond, b *ir.Block, proof *ir.Value) {
	x, y := test.Args[0].StripPis(), test.Args[1].StripPis()
	s.recordFact(x, fact{cond: cond, y: y, block: b, proof: proof})
	s.recordFact(y, fact{cond: cond.Swap(), y: x, block: b, proof: proof})
}

func (s *simplifier) recordFact(x *ir.Value, f fact) {
	if !x.IsConst() {
		f.previous, s.latestFacts[x.ID] = s.latestFacts[x.ID], int32(len(s.facts))
		s.facts = append(s.facts, f)
	}
}

// evaluateTest returns the outcome of a test and its proof, or no proof if it is open.
func (s *simplifier) evaluateTest(test *ir.Value) (holds bool, proof *ir.Value) {
	const maxFactCount = 24
	if holds, known := s.g.FoldCondition(test); known {
		return holds, s.g.Int(1)
	}
	x, y := test.Args[0].StripPis(), test.Args[1].StripPis()
	if x.IsConst() {
		return false, nil
	}
	for i, n := s.latestFacts[x.ID], 0; i != 0 && n < maxFactCount; i, n = s.facts[i].previous, n+1 {
		f := &s.facts[i]
		if !f.block.Dominates(test.Block) {
			continue
		}
		if holds, known := f.evaluate(test.Cond, x, y); known {
			if f.proof == nil {
				f.proof = s.g.NewValue(ir.Anchor, ir.Void)
				insertAt(f.block, 0, f.proof)
			}
			return holds, f.proof
		}
	}
	return false, nil
}

// evaluate reports what the fact about x says of "x cond y".
func (f *fact) evaluate(cond ir.Cond, x, y *ir.Value) (holds, known bool) {
	integers := x.Kind == ir.Int || x.Kind == ir.Long
	if f.y == y {
		sameOrder := f.cond&ir.Unsigned == cond&ir.Unsigned || f.cond.IsEquality() || cond.IsEquality()
		if sameOrder || f.cond&ir.Gt == 0 && f.cond&ir.Unsigned != 0 && ir.BoundsOf(y).Min >= 0 ||
			ir.BoundsOf(x).Min >= 0 && ir.BoundsOf(y).Min >= 0 {
			return cond.Evaluate(f.cond)
		}
	}
	if !integers {
		return false, false
	}
	bounds, other := ir.BoundsOf(x), ir.BoundsOf(f.y)
	if f.cond&ir.Unsigned != 0 && (other.Min < 0 || f.cond&ir.Gt != 0 && bounds.Min < 0) {
		return false, false
	}
	if f.cond&ir.Unsigned != 0 {
		bounds.Min = max(bounds.Min, 0)
	}
	strict := int64(0)
	if f.cond&ir.Eq == 0 {
		strict = 1
	}
	if f.cond&ir.Gt == 0 && other.Max > bounds.Min {
		bounds.Max = min(bounds.Max, other.Max-strict)
	}
	if f.cond&ir.Lt == 0 && other.Min < bounds.Max {
		bounds.Min = max(bounds.Min, other.Min+strict)
	}
	return cond.Evaluate(ir.CompareBounds(cond, bounds, ir.BoundsOf(y)))
}
