package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
)

// A loopOptimizer is what the loop passes need to know of one loop.
type loopOptimizer struct {
	*ir.Loop
	g         *ir.Graph
	preheader *ir.Block
	entry     *ir.Value // the LoopEntry; nil if a side effect follows it, so that its state is stale
}

func forEachHotLoop(g *ir.Graph, visit func(*loopOptimizer)) {
	blocks := g.NumBlocks()
	for _, l := range g.Loops {
		p := &loopOptimizer{Loop: l, g: g, preheader: findPreheader(l)}
		if p.preheader == nil || l.Header.IsCold() {
			continue
		}
		for _, v := range slices.Backward(p.preheader.Values) {
			if v.Op == ir.LoopEntry {
				p.entry = v
			}
			if v.Op == ir.LoopEntry || v.Clobbers() != ir.Immutable {
				break
			}
		}
		visit(p)
	}
	if g.NumBlocks() != blocks {
		g.Analyze()
	}
	g.EliminateDeadCode()
}

func (p *loopOptimizer) isInvariant(v *ir.Value) bool { return !p.Contains(v.Resolve().Block) }

// countTraps counts the traps of the loop's predicates.
func (p *loopOptimizer) countTraps(reason profile.Reason) int {
	if p.entry == nil {
		return 1 << 30
	}
	return int(p.entry.LoopTraps[slices.Index(ir.LoopReasons[:], reason)])
}

// dominatesAllLatches reports whether no iteration gets to the next without passing b.
func (p *loopOptimizer) dominatesAllLatches(b *ir.Block) bool {
	return !slices.ContainsFunc(p.Header.Preds, func(latch *ir.Block) bool { return p.Contains(latch) && !b.Dominates(latch) })
}

// mayPredicate reports whether to test before the loop what b would test in it. The
// loop might never have reached the test, so each failure makes this more careful.
func (p *loopOptimizer) mayPredicate(b *ir.Block, reason profile.Reason) bool {
	n := p.countTraps(reason)
	return n == 0 || n == 1 && p.dominatesAllLatches(b)
}

// convertToPredicate makes a guard one that leaves from before the loop.
func (p *loopOptimizer) convertToPredicate(guard *ir.Value, reason profile.Reason) *ir.Value {
	guard.State, guard.Site, guard.Reason, guard.Action = p.entry.State, p.entry.State.BCI, reason, profile.MakeNotEntrant
	return guard
}

// addLimitCheck guards the loop as a whole.
func (p *loopOptimizer) addLimitCheck(cond ir.Cond, x, y *ir.Value) {
	p.addPredicate(profile.LoopLimitCheck, cond, x, y)
}

func (p *loopOptimizer) addPredicate(reason profile.Reason, cond ir.Cond, x, y *ir.Value) {
	guard := p.g.NewValue(ir.Guard, ir.Void, x, y)
	guard.Cond = cond
	p.preheader.Add(p.convertToPredicate(guard, reason))
}

// loopEffects are what a loop may write.
type loopEffects struct {
	aliases  map[ir.Alias]bool
	anywhere bool
}

func collectEffects(l *ir.Loop) loopEffects {
	e := loopEffects{aliases: map[ir.Alias]bool{}}
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if alias := v.Clobbers(); alias == ir.Anywhere {
				e.anywhere = true
			} else if alias != ir.Immutable {
				e.aliases[alias] = true
			}
		}
	}
	return e
}

func (e loopEffects) mayChange(alias ir.Alias, final bool) bool {
	return alias == ir.Anywhere || e.aliases[alias] || e.anywhere && !final
}

// findPreheader returns the one block outside a loop that leads to it, or nil.
func findPreheader(l *ir.Loop) (preheader *ir.Block) {
	for _, p := range l.Header.Preds {
		if !l.Contains(p) {
			if preheader != nil || len(p.Succs) > 1 {
				return nil
			}
			preheader = p
		}
	}
	return preheader
}
