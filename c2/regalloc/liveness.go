package regalloc

import (
	"math/bits"
	"slices"

	"gvm/c2/ir"
)

type bitSet []uint64

func (s bitSet) has(i int32) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s bitSet) add(i int32)      { s[i/64] |= 1 << (i % 64) }
func (s bitSet) remove(i int32)   { s[i/64] &^= 1 << (i % 64) }

func (s bitSet) all(visit func(int32) bool) {
	for n, word := range s {
		for ; word != 0; word &= word - 1 {
			if !visit(int32(64*n + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// liveness numbers the instructions in the order of the blocks, and says where each
// value is needed. A use by a frame state keeps a value alive, but needs no register.
type liveness struct {
	graph   *ir.Graph
	values  []*ir.Value // by id
	starts  []int32     // the position of each block's phis; its instructions follow
	liveIn  []bitSet    // without its phis
	liveOut []bitSet
	ranges  []liveRange
	uses    [][]int32 // by value ID: the positions of its register uses, ascending

	// For the block being allocated.
	lastUse  []int32       // by value ID: the position of its last use, or unused
	lastUses [][]*ir.Value // by index in the block: the values that the instruction uses for the last time
}

// A liveRange covers all the positions at which a value is live.
type liveRange struct{ start, end int32 }

func (s *liveRange) include(position int32) {
	s.start, s.end = min(s.start, position), max(s.end, position)
}

func (l *liveness) end(b *ir.Block) int32 { return l.starts[b.Index] + int32(len(b.Values)) + 1 }

func analyze(g *ir.Graph) *liveness {
	l := &liveness{graph: g, starts: make([]int32, len(g.Blocks))}
	position := int32(0)
	for _, b := range g.Blocks {
		l.starts[b.Index] = position
		position = l.end(b) + 1
		for v := range b.All {
			if v.Kind != ir.Void {
				v.ID = int32(len(l.values))
				l.values = append(l.values, v)
			}
		}
	}
	n := len(l.values)
	l.ranges, l.uses, l.lastUse = make([]liveRange, n), make([][]int32, n), make([]int32, n)
	l.solve(l.recordUses())
	return l
}

// eachUse visits the non-constant arguments of v and the values of its frame state.
// It skips the states that walk has visited.
func eachUse(v *ir.Value, walk ir.Walk, visit func(*ir.Value)) {
	ifVariable := func(a *ir.Value) {
		if !a.IsConst() {
			visit(a)
		}
	}
	for _, a := range v.Args {
		ifVariable(a)
	}
	walk.VisitUses(v.State, ifVariable)
}

func (l *liveness) newSets() []bitSet {
	words := (len(l.values) + 63) / 64
	sets, all := make([]bitSet, len(l.starts)), make(bitSet, words*len(l.starts))
	for i := range sets {
		sets[i] = all[i*words : (i+1)*words : (i+1)*words]
	}
	return sets
}

// recordUses starts the live sets with each block's own uses, and returns its definitions.
func (l *liveness) recordUses() (defined []bitSet) {
	l.liveIn, l.liveOut, defined = l.newSets(), l.newSets(), l.newSets()
	for _, b := range l.graph.Blocks {
		position, walk, hot := l.starts[b.Index], l.graph.NewWalk(), !b.IsCold()
		for v := range b.All {
			if v.Op != ir.Phi {
				position++
				eachUse(v, walk, func(a *ir.Value) {
					if a.Block != b {
						l.liveIn[b.Index].add(a.ID)
					}
				})
				for _, a := range v.Args {
					if !a.IsConst() && (hot || a.Block.IsCold()) {
						l.uses[a.ID] = append(l.uses[a.ID], position)
					}
				}
			}
			if v.Kind != ir.Void {
				defined[b.Index].add(v.ID)
				l.ranges[v.ID] = liveRange{position, position}
			}
		}
		if b.Control.Op == ir.Jump {
			n := slices.Index(b.Succs[0].Preds, b)
			for _, phi := range b.Succs[0].Phis {
				if a := phi.Args[n]; !a.IsConst() {
					l.liveOut[b.Index].add(a.ID)
					if hot {
						l.uses[a.ID] = append(l.uses[a.ID], position)
					}
				}
			}
		}
	}
	return defined
}

func (l *liveness) solve(defined []bitSet) {
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(l.graph.Blocks) {
			in, out := l.liveIn[b.Index], l.liveOut[b.Index]
			for w := range out {
				for _, s := range b.Succs {
					out[w] |= l.liveIn[s.Index][w]
				}
				if grown := in[w] | out[w]&^defined[b.Index][w]; grown != in[w] {
					in[w], changed = grown, len(l.graph.Loops) > 0 || l.graph.Irreducible
				}
			}
		}
	}
	for _, b := range l.graph.Blocks {
		for id := range l.liveIn[b.Index].all {
			l.ranges[id].include(l.starts[b.Index])
			l.ranges[id].include(l.end(b))
		}
		for v := range b.All {
			if v.Kind != ir.Void {
				l.ranges[v.ID].include(l.end(b))
			}
		}
		for _, phi := range b.Phis {
			for _, p := range b.Preds {
				l.ranges[phi.ID].include(l.end(p))
			}
		}
	}
}

// findLastUses finds where in b each value is used for the last time.
func (l *liveness) findLastUses(b *ir.Block) {
	l.lastUses = make([][]*ir.Value, len(b.Values)+1)
	live, walk := slices.Clone(l.liveOut[b.Index]), l.graph.NewWalk()
	for i := len(b.Values); i >= 0; i-- {
		v := b.Control
		if i < len(b.Values) {
			v = b.Values[i]
		}
		if v.Kind != ir.Void && !live.has(v.ID) {
			l.lastUse[v.ID] = unused
		}
		eachUse(v, walk, func(a *ir.Value) {
			if !live.has(a.ID) {
				live.add(a.ID)
				l.lastUses[i], l.lastUse[a.ID] = append(l.lastUses[i], a), l.starts[b.Index]+int32(i)+1
			}
		})
	}
}

const unused = -1

func (l *liveness) isUnused(v *ir.Value) bool { return l.lastUse[v.ID] == unused }

func (a *allocator) getLastUses() []*ir.Value {
	return a.lastUses[a.position-a.starts[a.block.Index]-1]
}
func (a *allocator) isLastUse(v *ir.Value) bool { return a.lastUse[v.ID] == a.position }

// isInState reports whether the state of an instruction needs a value.
func (l *liveness) isInState(v, value *ir.Value) (found bool) {
	l.graph.NewWalk().VisitUses(v.State, func(a *ir.Value) { found = found || a == value })
	return found
}

// Distances to a next use.
const (
	nearUseDistance = 200
	loopExitPenalty = 1 << 12 // added for each loop that must end first
	noFurtherUse    = 1 << 28
)

// nextUse estimates the distance from the position from to the next register use of v.
func (a *allocator) nextUse(v *ir.Value, from int32) int32 {
	uses := a.uses[v.ID]
	i, _ := slices.BinarySearch(uses, from)
	penalty := int32(0)
	for l := a.block.Loop; l != nil; l, penalty = l.Parent, penalty+loopExitPenalty {
		start, end := a.extent(l)
		if i < len(uses) && uses[i] <= end {
			break
		}
		if first, _ := slices.BinarySearch(uses, start); first < i && !l.Contains(v.Block) {
			return penalty + end - from + uses[first] - start // in the next iteration
		}
	}
	if i == len(uses) {
		return noFurtherUse
	}
	return penalty + uses[i] - from
}

func (l *liveness) extent(loop *ir.Loop) (start, end int32) {
	return l.starts[loop.Header.Index], l.end(loop.Blocks[len(loop.Blocks)-1])
}
