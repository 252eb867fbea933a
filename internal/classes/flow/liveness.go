package flow

import (
	"slices"

	"gvm/classfile/bytecode"
)

// A LocalSet is a set of local variable slots.
type LocalSet []uint64

// Has reports whether local is in the set.
func (s LocalSet) Has(local int) bool { return local/64 < len(s) && s[local/64]>>(local%64)&1 != 0 }

func (s LocalSet) add(local int)    { s[local/64] |= 1 << (local % 64) }
func (s LocalSet) remove(local int) { s[local/64] &^= 1 << (local % 64) }

func (s LocalSet) addAll(other LocalSet) {
	for i, w := range other {
		s[i] |= w
	}
}

// liveness holds a set for every instruction. Neighbours share equal sets.
type liveness struct {
	words int      // per set
	sets  []uint64 // the first is empty, for unreachable code
	at    []int32  // by bci, an offset in sets
}

// LiveAt returns the locals whose value before the instruction at bci may yet be
// read, also by an exception handler. A long or double counts under its first
// slot only. The set is shared and must not be changed.
func (f *Flow) LiveAt(bci BCI) LocalSet {
	f.liveOnce.Do(f.computeLiveness)
	return f.live.sets[f.live.at[bci]:][:f.live.words]
}

func (f *Flow) computeLiveness() {
	words := (f.code.MaxLocals + 63) / 64
	entries := make(LocalSet, words*len(f.Blocks))
	entry := func(b *Block) LocalSet { return entries[words*b.Index:][:words] }
	live, caught := make(LocalSet, words), make(LocalSet, words)
	var instructions []bytecode.Instruction

	// walk goes through b backwards, and visits each bci with live set to what is live there.
	walk := func(b *Block, visit func(BCI)) {
		clear(live)
		clear(caught)
		for _, succ := range b.Succs {
			live.addAll(entry(succ))
		}
		for _, handler := range b.Handlers {
			caught.addAll(entry(handler))
		}
		live.addAll(caught)
		instructions = instructions[:0]
		for bci := b.Start; bci < b.End; bci = instructions[len(instructions)-1].Next {
			instructions = append(instructions, bytecode.Decode(f.code.Bytes, bci))
		}
		for _, in := range slices.Backward(instructions) {
			switch {
			case in.Op.IsLoad() || in.Op == bytecode.Iinc:
				live.add(in.Local)
			case in.Op.IsStore() && !caught.Has(in.Local):
				live.remove(in.Local)
			}
			visit(in.BCI)
		}
	}

	order := f.postorder()
	for changed := true; changed; {
		changed = false
		for _, b := range order {
			walk(b, func(BCI) {})
			if !slices.Equal(entry(b), live) {
				copy(entry(b), live)
				changed = true
			}
		}
	}

	sets, at := make(LocalSet, words), make([]int32, len(f.code.Bytes))
	for _, b := range order {
		walk(b, func(bci BCI) {
			if !slices.Equal(sets[len(sets)-words:], live) {
				sets = append(sets, live...)
			}
			at[bci] = int32(len(sets) - words)
		})
	}
	f.live = liveness{words, sets, at}
}

// postorder returns the reachable blocks, each after its successors except
// around loops. A backward analysis converges fastest in that order.
func (f *Flow) postorder() []*Block {
	order, seen := make([]*Block, 0, len(f.Blocks)), make([]bool, len(f.Blocks))
	var visit func(blocks []*Block)
	visit = func(blocks []*Block) {
		for _, b := range blocks {
			if !seen[b.Index] {
				seen[b.Index] = true
				visit(b.Succs)
				visit(b.Handlers)
				order = append(order, b)
			}
		}
	}
	visit(f.Blocks[:1])
	return order
}
