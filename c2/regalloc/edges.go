package regalloc

import (
	"cmp"
	"slices"

	"gvm/c2/ir"
)

// stateOnEntry decides where the live values and the phis are at the start of b.
func (a *allocator) stateOnEntry(b *ir.Block) *state {
	live := a.liveIn[b.Index]
	a.state, a.pinned = &state{inSlot: make(bitSet, len(live))}, 0
	if b == a.g.Entry {
		for _, v := range b.Values {
			if v.Op == ir.Param && a.ParamRegister(v) != NoReg {
				a.define(v, a.ParamRegister(v))
			}
		}
		return a.state
	}

	primary := -1
	for n, p := range b.Preds {
		if a.exits[p.Index] != nil && (primary < 0 || p.Freq > b.Preds[primary].Freq) {
			primary = n
		}
	}
	from := a.exits[b.Preds[primary].Index]
	for r, v := range from.contents {
		if v != nil && live.has(v.ID) {
			a.contents[r] = v
		}
	}
	for id := range live.all {
		// A value in a register counts as spilled only if every frequent predecessor has spilled it.
		// Otherwise their edges would need a store.
		if from.inSlot.has(id) && (a.regOf(a.values[id]) == NoReg || !slices.ContainsFunc(b.Preds, func(p *ir.Block) bool {
			return a.exits[p.Index] != nil && !a.exits[p.Index].inSlot.has(id) && p.Freq > b.Freq/16
		})) {
			a.inSlot.add(id)
		}
	}
	if b.IsLoopHeader() {
		a.prepareLoop(b.Loop, from, primary)
	} else {
		a.assignPhis(b.Phis, from, primary)
	}
	return a.state
}

// assignPhis leaves each phi where its input is on the primary edge, if it can.
func (a *allocator) assignPhis(phis []*ir.Value, from *state, primary int) {
	var rest []*ir.Value
	for _, phi := range phis {
		if r := from.regOf(phi.Args[primary]); a.freeRegisters().has(r) {
			a.define(phi, r)
		} else {
			rest = append(rest, phi)
		}
	}
	for _, phi := range rest {
		if a.freeRegisters()&a.classOf(phi) != 0 && len(a.uses[phi.ID]) > 0 {
			a.define(phi, a.allocateRegister(a.classOf(phi), a.getHint(phi)))
		} else {
			a.inSlot.add(phi.ID)
		}
	}
}

// prepareLoop assigns registers to the values that the loop uses most, and spills every
// live-in value before the loop, so that no iteration has to.
func (a *allocator) prepareLoop(l *ir.Loop, from *state, primary int) {
	const reserved = 3 // registers left for the loop's temporaries
	start, end := a.extent(l)
	weights, calls := map[*ir.Value]float64{}, 0.0
	for _, b := range l.Blocks {
		for v := range b.All {
			if v.Op == ir.Call {
				calls += b.Freq
			}
			for _, arg := range v.Args {
				if v.Op != ir.Phi && v.Op != ir.Call {
					weights[arg] += b.Freq
				}
			}
		}
	}
	candidates := slices.Clone(l.Header.Phis)
	for _, phi := range candidates {
		weights[phi] += l.Header.Freq // it is written too
	}
	for id := range a.liveIn[l.Header.Index].all {
		v := a.values[id]
		if first, _ := slices.BinarySearch(a.uses[id], start); first < len(a.uses[id]) && a.uses[id][first] <= end && weights[v] > calls {
			candidates = append(candidates, v)
		}
		a.inSlot.add(id)
	}
	slices.SortStableFunc(candidates, func(v, w *ir.Value) int { return cmp.Compare(weights[w], weights[v]) })

	available := map[RegisterSet]int{a.General: a.General.count() - reserved, a.Floating: a.Floating.count() - reserved}
	var phis, invariants []*ir.Value
	for _, v := range candidates {
		isPhi := v.Op == ir.Phi && v.Block == l.Header
		available[a.classOf(v)]--
		switch {
		case available[a.classOf(v)] < 0 && isPhi:
			a.inSlot.add(v.ID)
		case available[a.classOf(v)] < 0:
		case isPhi:
			phis = append(phis, v)
		default:
			invariants = append(invariants, v)
		}
	}
	for r, v := range a.contents {
		if !slices.Contains(invariants, v) {
			a.contents[r] = nil
		}
	}
	a.assignPhis(phis, from, primary)
	for _, v := range invariants {
		if a.regOf(v) == NoReg {
			a.contents[a.allocateRegister(a.classOf(v), NoReg)] = v
		}
	}
}

// resolveEdge returns the moves that bring the state at the end of one block to
// that at the start of the next.
func (a *allocator) resolveEdge(from, to *ir.Block) (moves []Move) {
	exit, entry := a.exits[from.Index], a.entries[to.Index]
	addMoves := func(target, source *ir.Value) {
		src := a.locateIn(exit, source)
		if r := entry.regOf(target); r != NoReg && r != src.Reg {
			moves = append(moves, Move{Location{target, r, -1}, src})
		}
		if entry.inSlot.has(target.ID) && (target != source || !exit.inSlot.has(target.ID)) {
			moves = append(moves, Move{a.slotOf(target), src})
		}
	}
	for id := range a.liveIn[to.Index].all {
		addMoves(a.values[id], a.values[id])
	}
	n := slices.Index(to.Preds, from)
	for _, phi := range to.Phis {
		addMoves(phi, phi.Args[n])
	}
	return moves
}
