package opt

import (
	"slices"

	"gvm/c2/ir"
)

// ConvertBranches turns a small diamond whose branch is hard to predict into conditional moves.
func ConvertBranches(g *ir.Graph) {
	const minProbability, maxWork = 0.15, 4
	changed := false
	for _, b := range slices.Backward(g.Blocks) {
		test := b.Control
		if test.Op != ir.If || ir.IsFloating(test.Args[0].Kind) || min(b.Probabilities[0], b.Probabilities[1]) < minProbability {
			continue
		}
		then, other := b.Succs[0], b.Succs[1]
		if then.Control.Op != ir.Jump || other.Control.Op != ir.Jump || then.Succs[0] != other.Succs[0] {
			continue
		}
		merge, work := then.Succs[0], slices.Concat(then.Values, other.Values)
		if len(work)+len(merge.Phis) > maxWork || slices.ContainsFunc(work, isUnfitForSpeculation) || merge.IsLoopHeader() ||
			slices.ContainsFunc(merge.Phis, func(phi *ir.Value) bool { return ir.IsFloating(phi.Kind) }) {
			continue
		}
		for _, v := range work {
			b.Add(v)
		}
		then.Values, changed = nil, true
		first, second := slices.Index(merge.Preds, then), slices.Index(merge.Preds, other)
		for _, phi := range merge.Phis {
			if phi.Args[first] != phi.Args[second] {
				choice := b.Add(g.NewValue(ir.Select, phi.Kind, test.Args[0], test.Args[1], phi.Args[first], phi.Args[second]))
				choice.Cond, choice.Origin, phi.Args[first] = test.Cond, test.Origin, choice
			}
		}
		b.ReplaceControl(then, g.NewValue(ir.Jump, ir.Void))
		merge.RemovePred(second)
		other.Succs = nil
	}
	if changed {
		g.Analyze()
		MergeBlocks(g)
	}
}

func isUnfitForSpeculation(v *ir.Value) bool {
	return v.Op != ir.Narrow && v.Op != ir.Neg && v.Op != ir.Select && (v.Op < ir.Add || v.Op > ir.Rotl || v.Op == ir.Div || v.Op == ir.Rem) || ir.IsFloating(v.Kind)
}
