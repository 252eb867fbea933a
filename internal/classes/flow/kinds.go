package flow

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// A frame holds the kinds of the locals, followed by those of the operand stack.
type frame = []classfile.Kind

// KindsAt returns the kind in each slot before the instruction at bci: first
// the MaxLocals locals, then the operand stack. A long or double has its kind
// in its first slot and Void in the second, and anything narrower than an int
// is Int. A slot that is unset, or that differs between paths, is Void.
//
// The caller owns the result, which is nil if bci is unreachable.
func (f *Flow) KindsAt(bci BCI) []classfile.Kind {
	b := f.BlockAt(bci)
	if !b.Reachable() {
		return nil
	}
	kinds := append(f.newFrame(), b.entry...)
	for at := b.Start; at < bci; {
		in := bytecode.Decode(f.code.Bytes, at)
		kinds, at = f.step(kinds, &in), in.Next
	}
	return kinds
}

func (f *Flow) newFrame() frame { return make(frame, 0, f.code.MaxLocals+f.code.MaxStack) }

// step applies one instruction to a frame.
func (f *Flow) step(kinds frame, in *bytecode.Instruction) frame {
	if in.Op.IsShuffle() {
		return bytecode.ApplyShuffle(in.Op, kinds)
	}
	if in.Op.IsStore() {
		store(kinds, in.Local, in.Kind)
	}
	pops, pushes := in.Effect(f.pool)
	kinds = kinds[:len(kinds)-pops]
	switch pushes.Slots() {
	case 1:
		kinds = append(kinds, pushes)
	case 2:
		kinds = append(kinds, pushes, classfile.Void)
	}
	return kinds
}

func store(kinds frame, local int, k classfile.Kind) {
	if local > 0 && kinds[local-1].Slots() == 2 {
		kinds[local-1] = classfile.Void // its second half is overwritten
	}
	kinds[local] = k
	if k.Slots() == 2 {
		kinds[local+1] = classfile.Void
	}
}

// meet makes Void each slot of into that differs in from, and reports whether
// that changed anything.
func meet(into, from frame) (changed bool) {
	for i, k := range into {
		if k != from[i] && k != classfile.Void {
			into[i], changed = classfile.Void, true
		}
	}
	return changed
}

// inferKinds finds each block's entry frame. Slots only ever turn Void, so the
// iteration ends; going in bci order, it seldom visits a block more than twice.
func (f *Flow) inferKinds(params []classfile.Kind) {
	n, locals := len(f.Blocks), f.code.MaxLocals
	flags := make([]bool, 2*n)
	pending, scratch := flags[:n], flags[n:]
	next := 0 // no earlier block is pending
	flowTo := func(b *Block, kinds frame) {
		if !b.Reachable() {
			b.entry = slices.Clone(kinds)
			f.connect(b, scratch)
		} else if !meet(b.entry, kinds) {
			return
		}
		pending[b.Index], next = true, min(next, b.Index)
	}

	kinds := f.newFrame()[:locals]
	slot := 0
	for _, k := range params {
		kinds[slot] = k.OnStack()
		slot += k.Slots()
	}
	flowTo(f.Blocks[0], kinds)

	var thrown frame // the locals that hold before every instruction of a block
	for next < n {
		b := f.Blocks[next]
		next++
		if !pending[b.Index] {
			continue
		}
		pending[b.Index] = false
		guarded := len(b.Handlers) > 0
		if !guarded && len(b.Succs) == 0 {
			continue
		}
		kinds = append(kinds[:0], b.entry...)
		if guarded {
			thrown = append(thrown[:0], kinds[:locals]...)
		}
		for bci := b.Start; bci < b.End; {
			in := bytecode.Decode(f.code.Bytes, bci)
			kinds, bci = f.step(kinds, &in), in.Next
			if guarded && in.Op.IsStore() && bci < b.End {
				from := max(in.Local-1, 0)
				meet(thrown[from:in.Local+in.Kind.Slots()], kinds[from:])
			}
		}
		for _, succ := range b.Succs {
			flowTo(succ, kinds)
		}
		for _, handler := range b.Handlers {
			thrown = append(thrown[:locals], classfile.Reference)
			flowTo(handler, thrown)
		}
	}
}
