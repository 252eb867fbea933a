package opt

import (
	"slices"

	"gvm/c2/ir"
)

// EliminateLoads replaces a load by the value that an earlier load or store has left
// at the same place, if nothing in between can have changed it.
func EliminateLoads(g *ir.Graph) {
	eliminateLoads(g)
	g.EliminateDeadCode()
}

// eliminateLoads returns what is known at the end of each block that jumps back or to a merge.
// Some of that is in phis that nothing uses yet, which the next sweep removes.
func eliminateLoads(g *ir.Graph) (after [][]knownValue) {
	after = make([][]knownValue, len(g.Blocks))
	for _, b := range g.Blocks {
		memory := computeKnownOnEntry(g, b, after)
		for _, v := range b.Values {
			v.ResolveArgs()
			memory = updateKnownValues(g, memory, v)
		}
		after[b.Index] = memory
	}
	RemoveTrivialPhis(g)
	return after
}

// A memoryLocation is where a load reads.
type memoryLocation struct {
	alias       ir.Alias
	base, index *ir.Value
	offset      int64
	kind        ir.Kind
}

func locationOf(v *ir.Value) memoryLocation {
	return memoryLocation{v.Alias, v.Args[0].StripPis(), v.Args[1].StripPis(), v.Aux, v.Mem}
}

// mayOverlap is for places of one alias.
func (p memoryLocation) mayOverlap(q memoryLocation) bool {
	isNew := func(v *ir.Value) bool { return v.Op == ir.New || v.Op == ir.NewArray }
	differentObjects := p.base != q.base && (isNew(p.base) || p.base.IsConst()) && (isNew(q.base) || q.base.IsConst())
	return !differentObjects && !(p.index != q.index && p.index.IsConst() && q.index.IsConst() && p.kind == q.kind && p.offset == q.offset)
}

type knownValue struct {
	memoryLocation
	value *ir.Value
	final bool
}

// maxKnownValues bounds the work for each instruction.
const maxKnownValues = 24

func updateKnownValues(g *ir.Graph, memory []knownValue, v *ir.Value) []knownValue {
	tracked := (v.Op == ir.Load || v.Op == ir.Store) && v.Alias > ir.Immutable && !v.Has(ir.Volatile|ir.Raw)
	switch clobbered := v.Clobbers(); {
	case clobbered == ir.Immutable:
	case tracked:
		at := locationOf(v)
		memory = slices.DeleteFunc(memory, func(k knownValue) bool { return k.alias == clobbered && k.mayOverlap(at) })
	default:
		memory = slices.DeleteFunc(memory, func(k knownValue) bool {
			return k.alias == clobbered || clobbered == ir.Anywhere && (!k.final || v.Op == ir.Store)
		})
	}
	if !tracked {
		return memory
	}
	current := knownValue{locationOf(v), v, v.Has(ir.Final)}
	if v.Op == ir.Store {
		current.value = v.Args[2]
	} else if i := slices.IndexFunc(memory, func(k knownValue) bool { return k.memoryLocation == current.memoryLocation }); i >= 0 {
		replaceLoad(g, v, memory[i].value.Resolve())
		return memory
	}
	if len(memory) == maxKnownValues {
		memory = slices.Delete(memory, 0, 1)
	}
	return append(memory, current)
}

func computeKnownOnEntry(g *ir.Graph, b *ir.Block, after [][]knownValue) []knownValue {
	if len(b.Preds) == 0 || g.Irreducible && len(b.Preds) > 1 {
		return nil
	}
	if p := b.Preds[0]; len(b.Preds) == 1 && p.Succs[len(p.Succs)-1] == b && p.Succs[0].Index <= b.Index && len(p.Succs) <= 2 {
		return after[p.Index] // nobody else will want it
	} else if len(b.Preds) == 1 {
		return slices.Clone(after[p.Index])
	}
	if b.IsLoopHeader() {
		preheader, effects := findPreheader(b.Loop), collectEffects(b.Loop)
		if preheader == nil {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(after[preheader.Index]), func(k knownValue) bool { return effects.mayChange(k.alias, k.final) })
	}
	var memory []knownValue
	for _, k := range after[b.Preds[0].Index] {
		k.value = mergeKnown(g, b, k, after)
		if k.value != nil {
			memory = append(memory, k)
		}
	}
	return memory
}

// mergeKnown returns what a place holds, if every predecessor knows.
func mergeKnown(g *ir.Graph, b *ir.Block, k knownValue, after [][]knownValue) *ir.Value {
	var buffer [4]*ir.Value
	values, same := buffer[:0], true
	for _, p := range b.Preds {
		i := slices.IndexFunc(after[p.Index], func(other knownValue) bool { return other.memoryLocation == k.memoryLocation })
		if i < 0 {
			return nil
		}
		values = append(values, after[p.Index][i].value.Resolve())
		same = same && values[len(values)-1] == k.value.Resolve()
	}
	if same {
		return k.value
	}
	phi := b.AddPhi(g.NewValue(ir.Phi, k.value.Kind, values...))
	phi.Type = ir.TypeOfPhi(values)
	return phi
}
