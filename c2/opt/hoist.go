package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
)

// HoistInvariants moves out of each loop what gives the same result on every trip:
// arithmetic, loads of what the loop does not write, and guards.
func HoistInvariants(g *ir.Graph) {
	const minFrequency = 0.1 // of the trips
	forEachHotLoop(g, func(p *loopOptimizer) {
		effects := collectEffects(p.Loop)
		for _, b := range p.Blocks {
			if b.Freq < minFrequency*p.Header.Freq || b.Freq < p.preheader.Freq*0.99 {
				continue
			}
			b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
				if v.IsReplaced() || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !p.isInvariant(a) }) {
					return false
				}
				switch {
				case v.IsPure():
				case v.Op == ir.Load && !v.Has(ir.Volatile) && !effects.mayChange(v.Alias, v.Has(ir.Final)):
				case v.Op == ir.Guard && !v.Has(ir.HasTrapped) && p.mayPredicate(b, profile.Predicate):
					p.convertToPredicate(v, profile.Predicate)
				default:
					return false
				}
				p.preheader.Add(v)
				return true
			})
		}
	})
}

// SimplifyPreheaders merges what the loop passes have gathered in front of each loop.
func SimplifyPreheaders(g *ir.Graph) {
	if len(g.Loops) > 0 {
		EliminateLoads(g)
		Simplify(g)
	}
}
