package codegen

import (
	"slices"

	"gvm/c2/ir"
)

// orderBlocks orders the blocks that have code. Each is followed by its most probable
// successor where that is possible, the blocks of a loop are adjacent, and cold blocks come last.
func (e *Emitter) orderBlocks() (order []*ir.Block) {
	ordered := make([]bool, len(e.graph.Blocks))
	for _, includeCold := range []bool{false, true} {
		for _, start := range e.graph.Blocks {
			for b := start; b != nil && !ordered[b.Index] && (includeCold || !b.IsCold()); b = chooseFallthrough(b, ordered) {
				ordered[b.Index] = true
				if !e.isEmpty(b) {
					order = append(order, b)
				}
			}
		}
	}
	for _, l := range e.graph.Loops {
		e.rotateLoop(order, l)
	}
	return order
}

// chooseFallthrough returns the successor that should follow b in the code, or nil.
func chooseFallthrough(b *ir.Block, ordered []bool) (best *ir.Block) {
	for n, s := range b.Succs {
		exitsLoop := b.Loop != nil && !b.Loop.Contains(s)
		hasHotterPredecessor := slices.ContainsFunc(s.Preds, func(p *ir.Block) bool { return !ordered[p.Index] && p.Index < s.Index && p.Freq > b.Freq })
		if !ordered[s.Index] && !exitsLoop && !hasHotterPredecessor && (best == nil || b.Probabilities[n] > b.ProbabilityOf(best)) {
			best = s
		}
	}
	return best
}

// rotateLoop moves a header that has the exit test to just after the block that jumps
// back to it. An iteration then executes one branch, not two.
func (e *Emitter) rotateLoop(order []*ir.Block, l *ir.Loop) {
	header := l.Header
	if header.Control.Op != ir.If || l.Contains(header.Succs[0]) && l.Contains(header.Succs[1]) || l.Trips < 2 {
		return
	}
	first := slices.Index(order, header)
	for i := first + 1; i < len(order) && l.Contains(order[i]); i++ {
		if order[i].Control.Op == ir.Jump && e.skipEmptyBlocks(order[i].Succs[0]) == header {
			copy(order[first:i], order[first+1:i+1])
			order[i] = header
			return
		}
	}
}

// isEmpty reports whether b has no code but a jump.
func (e *Emitter) isEmpty(b *ir.Block) bool {
	allocated := &e.blocks[b.Index]
	return b != e.graph.Entry && b.Control.Op == ir.Jump && len(allocated.Steps) == 1 && len(allocated.Edge) == 0 && !b.IsLoopHeader() && !e.graph.Irreducible
}

// skipEmptyBlocks returns the first block with code on the path that starts at b.
func (e *Emitter) skipEmptyBlocks(b *ir.Block) *ir.Block {
	for e.isEmpty(b) {
		b = b.Succs[0]
	}
	return b
}

// minTailFrequency is the fraction of a loop's iterations in which a block must run for
// tail duplication to be profitable there.
const minTailFrequency = 0.04

// isShortTail reports whether a few simple instructions lead from b to a branch, a switch or a
// return. A copy of such a tail is faster than a jump to it, and each copy of an
// interpreter's switch has its own entry in the branch predictor.
func (e *Emitter) isShortTail(b *ir.Block) bool {
	const maxSteps, maxStepsInLoop, maxSwitchKeys = 3, 10, 64
	budget := maxSteps
	if b.Loop != nil {
		budget = maxStepsInLoop
	}
	for ; ; b = e.skipEmptyBlocks(b.Succs[0]) {
		allocated := &e.blocks[b.Index]
		budget -= len(allocated.Steps) + len(allocated.Edge)
		if budget < 0 || slices.ContainsFunc(b.Values, func(v *ir.Value) bool {
			return !v.Op.Is(ir.Pure) && v.Op != ir.Load && v.Op != ir.Store && v.Op != ir.Guard && v.Op != ir.Poll
		}) {
			return false
		}
		if op := b.Control.Op; op != ir.Jump {
			return op == ir.Return || b.Loop != nil && (op == ir.If || op == ir.Switch && len(b.Keys) <= maxSwitchKeys)
		}
	}
}
