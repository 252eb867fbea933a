package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
)

// findRefinement returns v with all that the checks on the way here have proved of it.
func (b *builder) findRefinement(v *ir.Value) *ir.Value {
	const maxRefinementCount = 8 // older ones are left to value numbering
	pis := b.refinements[v.StripPis()]
	for i := len(pis) - 1; i >= max(len(pis)-maxRefinementCount, 0); i-- {
		if pi := pis[i]; b.isDominatedBy(pi) {
			if pi.Type.Implies(ir.Type{Class: v.Type.Class, Elements: v.Type.Elements}) {
				return pi
			}
			break
		}
	}
	return v
}

// isDominatedBy reports whether the present block is dominated by pi's. In a long method it
// climbs only as far as where it was last asked.
func (b *builder) isDominatedBy(pi *ir.Value) bool {
	const minCachedDistance = 64
	if b.block.Depth-pi.Block.Depth < minCachedDistance {
		return dominates(pi.Block, b.block)
	}
	if b.dominatedBlocks == nil {
		b.dominatedBlocks = map[*ir.Value]*ir.Block{}
	}
	at, known := b.block, b.dominatedBlocks[pi]
	for at != known && at.Depth > pi.Block.Depth {
		at = at.Idom
	}
	if at != known && at != pi.Block {
		return false
	}
	b.dominatedBlocks[pi] = b.block
	return true
}

// refine returns v with a type that proof has established. With no proof, it is all that
// has led here, and so the uses of the result cannot move above this point.
func (b *builder) refine(v *ir.Value, t ir.Type, proof *ir.Value) *ir.Value {
	if v.Type.Implies(t) {
		return v
	}
	if proof == nil {
		proof = b.addAnchor()
	}
	pi := b.block.Add(b.g.NewPi(v, proof, t))
	b.refinements[v.StripPis()] = append(b.refinements[v.StripPis()], pi)
	return pi
}

func (b *builder) addAnchor() *ir.Value { return b.addOp(ir.Anchor, ir.Void) }

// pinType returns v as the operand of an operation that requires the type t. The
// bytecode verifier, a method handle's type or a branch guarantees t here. Unless
// v has that type already, it may not hold any earlier.
func (b *builder) pinType(v *ir.Value, t ir.Type) *ir.Value {
	if v.HasType(t) {
		return v
	}
	if refined := b.findRefinement(v); refined.HasType(t) {
		return refined
	}
	return b.refine(v, t, nil)
}

// addChecked returns an index or a divisor whose uses stay behind proof.
func (b *builder) addChecked(v, proof *ir.Value) *ir.Value { return b.add(b.g.NewChecked(v, proof)) }

func (b *builder) isNotNull(v *ir.Value) condition { return condition{ir.Ne, v, b.g.Null()} }

// nullCheck returns v, known not to be null.
func (b *builder) nullCheck(v *ir.Value) *ir.Value {
	v = b.findRefinement(v)
	if v.Type.NonNull {
		return v
	}
	action := profile.MakeNotEntrant // the check may be implicit, and a fault is slow
	if b.hasTrapped(profile.NullCheck) {
		action = profile.NoAction
	}
	return b.refine(v, ir.Type{NonNull: true}, b.emitRuntimeCheck(b.isNotNull(v), profile.NullCheck, action))
}

// declaredType is what a descriptor in a class promises.
func (b *builder) declaredType(in *model.Class, descriptor string) ir.Type {
	if classfile.KindOf(descriptor) != ir.Reference {
		return ir.Type{}
	}
	class, _ := b.Resolver.LoadType(in.Loader, descriptor) // nil if it is not loaded
	if class == nil && descriptor[0] == '[' {
		return ir.ArrayOf(classfile.KindOf(descriptor[1:]))
	}
	return ir.TypeOf(class)
}
