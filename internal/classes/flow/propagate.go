package flow

import (
	"slices"

	"gvm/classfile/bytecode"
)

// An Analysis describes each local and stack slot by a T. The zero T says nothing.
type Analysis[T comparable] interface {
	// Meet describes a slot that is a on one path and b on another. Repeated meets
	// must reach a fixed point.
	Meet(a, b T) T
	// Evaluate describes the result of an instruction that pops operands, one for each
	// slot. It is not called for loads, stores and shuffles, which only move values.
	// Its last call for an instruction has the final operands.
	Evaluate(in *bytecode.Instruction, operands []T) T
}

// Propagate runs a forward analysis from the given parameters, one for each slot.
// It returns the slots at the start of each block, by index: nil if unreachable.
func (f *Flow) Propagate[T comparable](parameters []T, analysis Analysis[T]) [][]T {
	locals := f.code.MaxLocals
	entries, pending := make([][]T, len(f.Blocks)), make([]bool, len(f.Blocks))
	merge := func(b *Block, slots []T) {
		if entries[b.Index] == nil {
			entries[b.Index], pending[b.Index] = append(make([]T, 0, len(slots)), slots...), true
			return
		}
		for i, old := range entries[b.Index] {
			if met := analysis.Meet(old, slots[i]); met != old {
				entries[b.Index][i], pending[b.Index] = met, true
			}
		}
	}
	mergeHandlers := func(b *Block, slots []T) {
		for _, handler := range b.Handlers {
			merge(handler, append(slices.Clip(slots[:locals]), *new(T)))
		}
	}
	merge(f.Blocks[0], append(slices.Clip(parameters), make([]T, locals-len(parameters))...))
	for slices.Contains(pending, true) {
		for _, b := range f.Blocks {
			if !pending[b.Index] {
				continue
			}
			pending[b.Index] = false
			slots := slices.Clone(entries[b.Index])
			mergeHandlers(b, slots)
			for bci := b.Start; bci < b.End; {
				in := bytecode.Decode(f.code.Bytes, bci)
				slots, bci = f.apply(analysis, slots, &in), in.Next
				if in.Op.IsStore() {
					mergeHandlers(b, slots)
				}
			}
			for _, successor := range b.Succs {
				merge(successor, slots)
			}
		}
	}
	return entries
}

// apply returns the slots after an instruction.
func (f *Flow) apply[T comparable](analysis Analysis[T], slots []T, in *bytecode.Instruction) []T {
	if in.Op.IsShuffle() {
		return bytecode.ApplyShuffle(in.Op, slots)
	}
	pops, pushes := in.Effect(f.pool)
	slots, operands := slots[:len(slots)-pops], slots[len(slots)-pops:]
	var result [2]T
	switch {
	case in.Op.IsStore():
		copy(slots[in.Local:], operands)
	case in.Op.IsLoad():
		result[0] = slots[in.Local]
	default:
		result[0] = analysis.Evaluate(in, operands)
	}
	return append(slots, result[:pushes.Slots()]...)
}
