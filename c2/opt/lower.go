package opt

import (
	"math"
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

func removeAll(g *ir.Graph, op ir.Op) {
	for _, b := range g.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Op == op })
	}
	g.EliminateDeadCode()
}

// RemovePiNodes removes the Pis. From here on only their order keeps values safe.
func RemovePiNodes(g *ir.Graph) {
	g.Scheduled = true
	for _, b := range g.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Pi {
				v.ReplaceWith(v.Args[0])
			}
		}
	}
	RemoveTrivialPhis(g)
	removeAll(g, ir.LoopEntry)
	MergeBlocks(g)
}

// Lower rewrites operations into cheaper forms. Those that only some processors have depend on g.Features.
func Lower(g *ir.Graph) {
	maskRemainders(g)
	for _, b := range g.Blocks {
		values := b.Values
		b.Values = make([]*ir.Value, 0, len(values))
		for _, v := range values {
			v.ResolveArgs()
			switch {
			case (v.Op == ir.Div || v.Op == ir.Rem) && !ir.IsFloating(v.Kind) && v.Args[1].IsConst():
				strengthReducer{g, b, v}.reduceDivision()
			case (v.Op == ir.Add || v.Op == ir.Mul) && !ir.IsFloating(v.Kind):
				strengthReducer{g, b, v}.shortenDependencyChain()
			case v.Op == ir.Store && v.Args[2].Op == ir.Narrow && v.Args[2].Mem != classfile.Boolean && v.Args[2].Mem.Size() >= v.Mem.Size():
				v.Args[2] = v.Args[2].Args[0]
			}
			if g.Features.DisplacedIndexes {
				foldDisplacement(v)
			}
			b.Add(v)
		}
	}
	uses := g.EliminateDeadCode()
	for _, b := range g.Blocks {
		if g.Features.MemoryOperands {
			fuseClassTests(b, uses)
			fuseUpdates(b, uses)
		}
		fuseMasks(b, uses)
	}
	g.EliminateDeadCode()
	for _, b := range g.Blocks {
		makeNullChecksImplicit(b)
		elideBarriers(b)
	}
}

// foldDisplacement moves the constant of a[i+1] into the displacement of the address, if i is not negative.
func foldDisplacement(v *ir.Value) {
	if !v.Op.Is(ir.Addresses) {
		return
	}
	if sum := v.Args[1]; sum.Op == ir.Add && sum.Args[1].IsConst() && max(sum.Args[1].Aux, -sum.Args[1].Aux) < 1<<16 && (sum.Kind == ir.Long || ir.BoundsOf(sum.Args[0]).Min >= 0) {
		v.Args[1], v.Aux = sum.Args[0], v.Aux+sum.Args[1].Aux*int64(v.Scale)
	}
}

// fuseMasks turns bytes[i] & 0xff into an unsigned load, and i & 0xffffffffL into a zero extension.
func fuseMasks(b *ir.Block, uses []int32) {
	for _, v := range b.Values {
		if v.Op == ir.And && v.Args[1].Is(0xff) && v.Args[0].Op == ir.Load && v.Args[0].Mem == classfile.Byte && uses[v.Args[0].ID] == 1 {
			v.Args[0].Mem = classfile.Boolean
			v.ReplaceWith(v.Args[0])
		}
		if v.Op == ir.And && v.Args[1].Is(math.MaxUint32) && v.Args[0].Op == ir.Convert && v.Args[0].Args[0].Kind == ir.Int {
			v.Op, v.Aux, v.Args = ir.Convert, ir.ZeroExtend, append(v.Args[:0], v.Args[0].Args[0])
		}
	}
}

// fuseUpdates turns x.f += y into one read-modify-write instruction.
func fuseUpdates(b *ir.Block, uses []int32) {
	for i, store := range b.Values {
		if store.Op != ir.Store || store.Flags != 0 || store.Alias == ir.Anywhere || store.Mem != ir.Int && store.Mem != ir.Long {
			continue
		}
		op := store.Args[2]
		if op.Op != ir.Add && op.Op != ir.Sub && (op.Op < ir.And || op.Op > ir.Xor) || uses[op.ID] != 1 {
			continue
		}
		for at := i - 1; at >= max(i-16, 0); at-- {
			v := b.Values[at]
			if side := slices.Index(op.Args, v); v.Op == ir.Load && uses[v.ID] == 1 && v.Flags == 0 && locationOf(v) == locationOf(store) && (side == 0 || side == 1 && op.Op != ir.Sub) {
				store.Fused, store.Args[2], uses[v.ID], uses[op.ID] = op.Op, op.Args[1-side], 0, 0
				break
			}
			if v.Clobbers() == store.Alias || v.Clobbers() == ir.Anywhere {
				break
			}
		}
	}
}

// fuseClassTests makes a guard compare with the header in memory, if the class has no other use.
func fuseClassTests(b *ir.Block, uses []int32) {
	for _, v := range b.Values {
		if v.Op == ir.Guard && v.Args[0].Op == ir.LoadClass && uses[v.Args[0].ID] == 1 && v.Args[0].Block == b && v.Args[1].IsConst() {
			class := v.Args[0]
			v.Args[0], v.Flags, uses[class.ID] = class.Args[0], v.Flags|ir.ComparesClass, 0
		}
	}
}

// makeNullChecksImplicit removes a null check and gives its frame state to the first access of
// the object, which faults instead. Only loads and pure operations may be in between.
func makeNullChecksImplicit(b *ir.Block) {
	const maxDistance = 8
	for i, check := range b.Values {
		if check.Op != ir.Guard || check.Reason != profile.NullCheck && check.Reason != profile.Predicate ||
			check.Has(ir.HasTrapped|ir.ComparesClass) || check.Cond != ir.Ne || !check.Args[1].IsNull() || check.Args[0].IsConst() {
			continue
		}
		for _, v := range b.Values[i+1 : min(i+1+maxDistance, len(b.Values))] {
			if faultsOnNull(v, check.Args[0]) && (v.State == nil || v.State == check.State) {
				v.NullCheck = check
				v.State, b.Values[i] = check.State, nil
				break
			}
			if v.State != nil || !v.Op.Is(ir.Pure|ir.Reads) || slices.Contains(v.Args, check.Args[0]) {
				break
			}
		}
	}
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v == nil })
}

// faultsOnNull reports whether v's first instruction touches the null page if obj is null.
func faultsOnNull(v, obj *ir.Value) bool {
	if len(v.Args) == 0 || v.Args[0] != obj {
		return false
	}
	if v.Op == ir.Guard {
		return v.Has(ir.ComparesClass) && v.NullCheck == nil
	}
	return v.State == nil && (v.Op == ir.LoadClass || v.Op == ir.Length ||
		(v.Op == ir.Load || v.Op == ir.Store) && v.Args[1].Is(0) && v.Aux < layout.NullPage)
}

// elideBarriers marks the stores that need no card mark: those of null, and those into an
// instance that is still young because there has been no safepoint since its allocation.
func elideBarriers(b *ir.Block) {
	var young *ir.Value
	for _, v := range b.Values {
		switch v.Op {
		case ir.New:
			young = v
		case ir.NewArray, ir.NewMultiArray, ir.Box, ir.Lock, ir.Poll, ir.Call:
			young = nil
		case ir.Store:
			if v.Args[0] == young || v.Args[2].IsNull() || v.Args[0].Kind != ir.Reference {
				v.Flags |= ir.NoBarrier
			}
		}
	}
}
