package opt

import (
	"slices"

	"gvm/c2/ir"
)

// ThreadJumps sends a path that brings a constant to a test of it straight on to
// the outcome. Inlining a method that returns a boolean leaves just that.
func ThreadJumps(g *ir.Graph) {
	MergeBlocks(g)
	uses, changed := g.EliminateDeadCode(), false
	for _, b := range g.Blocks {
		test := b.Control
		if test.Op != ir.If || len(b.Phis) != 1 || len(b.Values) > 0 || b.IsLoopHeader() || g.Irreducible {
			continue
		}
		phi := b.Phis[0]
		if test.Args[0] != phi || uses[phi.ID] != 1 || !test.Args[1].IsConst() || phi.Kind != ir.Int {
			continue
		}
		for n, from := range slices.Backward(b.Preds) {
			input := phi.Args[n]
			holds, known := test.Cond.Evaluate(ir.CompareBounds(test.Cond, ir.BoundsOf(input), ir.BoundsOf(test.Args[1])))
			if to := b.Succs[1-g.Bool(holds).Aux]; known && from.Control.Op == ir.Jump && len(to.Phis) == 0 && !to.IsLoopHeader() {
				b.RemovePred(n)
				from.Succs[0], to.Preds, changed = to, append(to.Preds, from), true
			}
		}
	}
	if changed {
		splitCriticalEdges(g)
		g.Analyze()
		RemoveTrivialPhis(g)
		g.EliminateDeadCode()
	}
}

// splitCriticalEdges restores the rule that a block with a choice of successors is
// their only predecessor.
func splitCriticalEdges(g *ir.Graph) {
	for _, b := range g.Blocks {
		for n, s := range b.Succs {
			if len(b.Succs) > 1 && len(s.Preds) > 1 {
				g.SplitEdge(b, n)
			}
		}
	}
}

// MergeBlocks joins each block with a successor that has no other predecessor.
func MergeBlocks(g *ir.Graph) {
	RemoveTrivialPhis(g)
	for _, b := range g.Blocks {
		for b.Control != nil && b.Control.Op == ir.Jump && len(b.Succs[0].Preds) == 1 {
			next := b.Succs[0]
			for _, v := range next.Values {
				b.Add(v)
			}
			b.Control, b.Succs, b.Probabilities, b.Keys = next.Control, next.Succs, next.Probabilities, next.Keys
			b.Control.Block, next.Control = b, nil
			for _, s := range b.Succs {
				s.Preds[slices.Index(s.Preds, next)] = b
			}
		}
	}
	g.Analyze()
	g.EliminateDeadCode()
}
