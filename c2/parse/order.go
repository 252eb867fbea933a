package parse

import (
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
)

// A parseOrder is the order in which to parse a method's blocks: each after all that lead
// to it, but for the back edges of loops.
//
// Code that starts at an inner loop would enter the outer ones in the middle. So it
// gets its own copy of the rest of each outer iteration, and only then the loop:
// a node is a block in one such copy.
type parseOrder struct {
	*loopNest
	entry   *ir.Block
	outer   []*loop // around the starting point, innermost first
	nodes   []*node // in reverse postorder
	byCopy  [][]*node
	pending int // no node before this one has edges waiting
}

type node struct {
	*flow.Block
	copy, index  int
	preds        int
	onPath       bool
	isLoop       bool   // an edge comes back to it
	isIncomplete bool   // it may get edges after it has been parsed
	assigned     []bool // the locals that those can change

	edges  []edge
	header *ir.Block
	phis   []*ir.Value // by slot
}

// A loopNest is the loops of a method's bytecode.
type loopNest struct {
	loops       map[*flow.Block]*loop // by header
	irreducible bool
}

type loop struct {
	header   *flow.Block
	blocks   map[*flow.Block]bool
	assigned []bool
}

func successors(block *flow.Block) []*flow.Block {
	if len(block.Handlers) == 0 {
		return block.Succs
	}
	return slices.Concat(block.Succs, block.Handlers)
}

func (b *builder) computeParseOrder(bci classfile.BCI) *parseOrder {
	if b.loopNests[b.method] == nil {
		b.loopNests[b.method] = b.findLoops()
	}
	p, start := &parseOrder{loopNest: b.loopNests[b.method], entry: b.block}, b.flow.BlockAt(bci)
	for _, l := range p.loops {
		if l.blocks[start] && l.header != start && !p.irreducible {
			p.outer = append(p.outer, l)
		}
	}
	slices.SortFunc(p.outer, func(l, m *loop) int { return len(l.blocks) - len(m.blocks) })
	for range len(p.outer) + 1 {
		p.byCopy = append(p.byCopy, make([]*node, len(b.flow.Blocks)))
	}
	p.visit(p.nodeOf(start, 0))
	slices.Reverse(p.nodes)
	for i, n := range p.nodes {
		n.index, n.isIncomplete = i, n.isLoop || p.irreducible && n.preds > 1
		if n.isLoop && !p.irreducible {
			n.assigned = p.loops[n.Block].assigned
		}
	}
	return p
}

func (p *parseOrder) nodeOf(block *flow.Block, copy int) *node {
	if p.byCopy[copy][block.Index] == nil {
		p.byCopy[copy][block.Index] = &node{Block: block, copy: copy}
	}
	return p.byCopy[copy][block.Index]
}

// successor moves to the next copy where an outer loop's first iteration ends.
func (p *parseOrder) successor(from *node, to *flow.Block) *node {
	copy := from.copy
	for copy < len(p.outer) && (to == p.outer[copy].header || !p.outer[copy].blocks[to]) {
		copy++
	}
	return p.nodeOf(to, copy)
}

func (p *parseOrder) visit(n *node) {
	if n.preds++; n.preds > 1 {
		n.isLoop = n.isLoop || n.onPath
		return
	}
	n.onPath = true
	for _, s := range successors(n.Block) {
		p.visit(p.successor(n, s))
	}
	n.onPath, p.nodes = false, append(p.nodes, n)
}

// next returns the first node that control has reached and that is not yet parsed.
func (p *parseOrder) next() *node {
	for ; p.pending < len(p.nodes); p.pending++ {
		if n := p.nodes[p.pending]; len(n.edges) > 0 {
			return n
		}
	}
	return nil
}

func (b *builder) findLoops() *loopNest {
	blocks := b.flow.Blocks
	preds, latches := make([][]*flow.Block, len(blocks)), map[*flow.Block][]*flow.Block{}
	visited, onPath := make([]bool, len(blocks)), make([]bool, len(blocks))
	var visit func(*flow.Block)
	visit = func(block *flow.Block) {
		visited[block.Index], onPath[block.Index] = true, true
		for _, s := range successors(block) {
			preds[s.Index] = append(preds[s.Index], block)
			if onPath[s.Index] {
				latches[s] = append(latches[s], block)
			} else if !visited[s.Index] {
				visit(s)
			}
		}
		onPath[block.Index] = false
	}
	visit(blocks[0])

	nest := &loopNest{loops: map[*flow.Block]*loop{}}
	for header, work := range latches {
		l := &loop{header: header, blocks: map[*flow.Block]bool{header: true}, assigned: make([]bool, b.body.MaxLocals+1)}
		for b.collectAssignedLocals(header, l.assigned); len(work) > 0; {
			block := work[len(work)-1]
			work = work[:len(work)-1]
			if !l.blocks[block] {
				l.blocks[block], work = true, append(work, preds[block.Index]...)
				nest.irreducible = nest.irreducible || block == blocks[0] // reached without passing the header
				b.collectAssignedLocals(block, l.assigned)
			}
		}
		nest.loops[header] = l
	}
	return nest
}

func (b *builder) collectAssignedLocals(block *flow.Block, assigned []bool) {
	for bci := block.Start; bci < block.End; {
		in := bc.Decode(b.body.Bytes, bci)
		bci = in.Next
		if in.Op.IsStore() || in.Op == bc.Iinc {
			assigned[in.Local] = true
		}
	}
}
