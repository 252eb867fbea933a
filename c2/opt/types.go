package opt

import (
	"slices"

	"gvm/c2/ir"
)

// inferTypes strengthens the type of each reference that takes it from other values:
// a phi, a Pi, or an element of an array. The parser cannot know the type of a loop's
// phi, so it pins each use of one with a Pi. Those Pis can fold afterwards.
//
// The inference is optimistic. Each value starts as unreachable, and its type only
// weakens until all agree.
func inferTypes(g *ir.Graph) {
	var derived []*ir.Value
	indexes := make([]int32, g.NumValues) // in derived, plus 1; 0 for any other value
	for _, b := range g.Blocks {
		for v := range b.All {
			if v.Kind == ir.Reference && !v.IsReplaced() && (v.Op == ir.Phi || v.Op == ir.Pi || v.Alias == ir.ElementAlias(ir.Reference)) {
				derived = append(derived, v)
				indexes[v.ID] = int32(len(derived))
			}
		}
	}
	types := slices.Repeat([]ir.Type{ir.UnreachableType}, len(derived))
	typeOf := func(v *ir.Value) ir.Type {
		v = v.Resolve()
		if index := indexes[v.ID]; index != 0 {
			return types[index-1]
		}
		return v.Type
	}
	for changed := true; changed; {
		changed = false
		for i, v := range derived {
			weakened := types[i].Meet(deriveType(v, typeOf))
			changed = changed || weakened != types[i]
			types[i] = weakened
		}
		changed = changed && (len(g.Loops) > 0 || g.Irreducible)
	}
	for i, v := range derived {
		if types[i].Implies(v.Type) {
			v.Type = types[i]
		}
	}
}

func deriveType(v *ir.Value, typeOf func(*ir.Value) ir.Type) ir.Type {
	switch v.Op {
	case ir.Pi:
		return typeOf(v.Args[0]).Join(v.Type)
	case ir.Load:
		return typeOf(v.Args[0]).ElementType().Join(v.Type)
	}
	t := ir.UnreachableType
	for _, a := range v.Args {
		t = t.Meet(typeOf(a))
	}
	return t.Join(v.Type)
}

// replaceLoad makes each use of load a use of value, which memory is known to hold. If
// value lacks the type of load, the test that proves it may be anywhere before the load.
// A Pi then pins the uses to the position of the load.
func replaceLoad(g *ir.Graph, load, value *ir.Value) {
	if value.HasType(load.Type) {
		load.ReplaceWith(value)
		return
	}
	anchor := g.NewValue(ir.Anchor, ir.Void)
	pi := g.NewPi(value, anchor, load.Type)
	insertAt(load.Block, slices.Index(load.Block.Values, load), anchor, pi)
	load.ReplaceWith(pi)
}

// insertAt copies the block's list, which a pass may be walking.
func insertAt(b *ir.Block, index int, values ...*ir.Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Concat(b.Values[:index], values, b.Values[index:])
}
