package ir

import (
	"cmp"
	"slices"
)

// Loop is a natural loop.
type Loop struct {
	Header *Block
	Parent *Loop
	Blocks []*Block // a range of Graph.Blocks, inner loops included
	Trips  float64  // expected executions of the header for each entry
	Inner  bool     // it contains no other

	members []*Block // its own blocks, and the headers of the loops directly in it
}

// Contains reports whether b is in the loop. A constant's nil block is in none.
func (l *Loop) Contains(b *Block) bool {
	return b != nil && b.Index >= l.Header.Index && b.Index < l.Header.Index+len(l.Blocks)
}

// IsLoopHeader reports whether b starts a loop.
func (b *Block) IsLoopHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// Dominates reports whether every path to c goes through b. A constant's nil block dominates all.
func (b *Block) Dominates(c *Block) bool {
	return b == nil || b.dominatorFirst <= c.dominatorFirst && c.dominatorFirst <= b.dominatorLast
}

// IsCold reports whether b is rare next to the loop or method that it is in.
func (b *Block) IsCold() bool {
	l := b.Loop
	if b.IsLoopHeader() {
		l = l.Parent
	}
	if l == nil {
		return b.Freq < coldFrequency
	}
	return b.Freq < coldFrequency*l.Header.Freq || l.Header.IsCold()
}

const (
	coldFrequency = 0.005
	maxTrips      = 1000
)

// Analyze drops unreachable blocks, and finds order, dominators, loops and frequencies.
func (g *Graph) Analyze() {
	g.sortInReversePostorder()
	g.findDominators()
	g.findLoops()
	for _, l := range g.Loops {
		l.Trips = 1
		propagateFrequencies(l.Blocks)
		back := 0.0
		for _, p := range l.Header.Preds {
			if l.Contains(p) {
				back += p.Freq * p.ProbabilityOf(l.Header)
			}
		}
		l.Trips = 1 / max(1-back, 1.0/maxTrips)
	}
	propagateFrequencies(g.Blocks)
}

// ProbabilityOf is the chance that b goes on to succ.
func (b *Block) ProbabilityOf(succ *Block) float64 {
	return b.Probabilities[slices.Index(b.Succs, succ)]
}

// propagateFrequencies computes frequencies as if the first block ran once.
func propagateFrequencies(blocks []*Block) {
	for _, b := range blocks {
		b.Freq = 0
	}
	blocks[0].Freq = 1
	for i, b := range blocks {
		if i > 0 && b.IsLoopHeader() {
			b.Freq *= b.Loop.Trips
		}
		for n, s := range b.Succs {
			if s.Index > b.Index && s.Index < blocks[0].Index+len(blocks) {
				s.Freq += b.Freq * b.Probabilities[n]
			}
		}
	}
}

func (g *Graph) sortInReversePostorder() {
	visited := make([]bool, g.numBlocks)
	g.Blocks = g.Blocks[:0]
	var visit func(*Block)
	visit = func(b *Block) {
		visited[b.ID] = true
		for _, s := range slices.Backward(b.Succs) {
			if !visited[s.ID] {
				visit(s)
			}
		}
		g.Blocks = append(g.Blocks, b)
	}
	visit(g.Entry)
	slices.Reverse(g.Blocks)
	for i, b := range g.Blocks {
		b.Index, b.Idom, b.Loop = i, nil, nil
		for n, pred := range slices.Backward(b.Preds) {
			if !visited[pred.ID] {
				b.RemovePred(n)
			}
		}
	}
}

// findDominators follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
func (g *Graph) findDominators() {
	for changed := true; changed; {
		changed = false
		for _, b := range g.Blocks[1:] {
			var idom *Block
			for _, p := range b.Preds {
				if p.Idom == nil && p != g.Entry {
					continue
				}
				for idom = cmp.Or(idom, p); idom != p; {
					if idom.Index > p.Index {
						idom = idom.Idom
					} else {
						p = p.Idom
					}
				}
			}
			changed, b.Idom = changed || b.Idom != idom, idom
		}
	}
	sizes := make([]int32, len(g.Blocks))
	for _, b := range slices.Backward(g.Blocks[1:]) {
		sizes[b.Idom.Index] += sizes[b.Index] + 1
	}
	next := make([]int32, len(g.Blocks)) // the first number that no child of the block has
	for _, b := range g.Blocks {
		b.dominatorFirst = 0
		if b.Idom != nil {
			b.dominatorFirst, b.Depth = next[b.Idom.Index], b.Idom.Depth+1
			next[b.Idom.Index] += sizes[b.Index] + 1
		}
		b.dominatorLast, next[b.Index] = b.dominatorFirst+sizes[b.Index], b.dominatorFirst+1
	}
}

// findLoops also reorders the blocks so that each loop's are adjacent.
func (g *Graph) findLoops() {
	g.Loops, g.Irreducible = nil, false
	for _, header := range slices.Backward(g.Blocks) {
		var work []*Block
		for _, p := range header.Preds {
			if header.Dominates(p) {
				work = append(work, p)
			} else if p.Index >= header.Index {
				g.Irreducible = true
			}
		}
		if len(work) > 0 {
			g.Loops = append(g.Loops, collectLoop(header, work))
		}
	}
	if len(g.Loops) == 0 {
		return
	}
	var top Loop
	for _, b := range g.Blocks {
		l := b.Loop
		if b.IsLoopHeader() {
			l = l.Parent
		}
		l = cmp.Or(l, &top)
		l.members = append(l.members, b)
	}
	g.Blocks = make([]*Block, 0, len(g.Blocks))
	g.appendLoopBlocks(&top)
}

// collectLoop walks back from the latches. Inner loops have been found already.
func collectLoop(header *Block, work []*Block) *Loop {
	l := &Loop{Header: header, Inner: true}
	header.Loop = l
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		outermost := b.Loop
		for outermost != nil && outermost.Parent != nil {
			outermost = outermost.Parent
		}
		switch outermost {
		case l:
		case nil:
			b.Loop, work = l, append(work, b.Preds...)
		default:
			outermost.Parent, l.Inner, work = l, false, append(work, outermost.Header.Preds...)
		}
	}
	return l
}

func (g *Graph) appendLoopBlocks(l *Loop) {
	for _, b := range l.members {
		b.Index, g.Blocks = len(g.Blocks), append(g.Blocks, b)
		if b.IsLoopHeader() {
			g.appendLoopBlocks(b.Loop)
			b.Loop.Blocks = g.Blocks[b.Index:]
		}
	}
}
