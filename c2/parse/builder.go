// Package parse builds the graph of a method from its bytecode, and inlines as it goes.
//
// It interprets the bytecode abstractly: a frame holds an ir.Value for each slot.
// What the profile says has never happened is not compiled, and becomes a guard.
// Constants and types are followed at once, because they decide what can be inlined.
package parse

import (
	"gvm/c2/ir"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
)

type builder struct {
	*ci.Task
	*scope // of the method being parsed
	g      *ir.Graph
	block  *ir.Block // where values go; unreachable after a trap or a jump

	loopNests        map[*model.Method]*loopNest
	refinements      map[*ir.Value][]*ir.Value       // the Pis of each value
	dominatedBlocks  map[*ir.Value]*ir.Block         // the latest block found to be far below a Pi
	finalStores      map[finalField]*ir.Value        // the one store to each final field of a new object
	reassignedFields map[*model.Class][]*model.Field // see isAssignedOnce
	objects          []*ir.Value                     // the reference constants
	maxCallFrequency float64                         // of the calls so far
	inlinedSize      int                             // bytes of bytecode
	copiedSlots      int                             // into frame states and edges
	hasAllocation    bool                            // so checkpoints may be of use
	needsCheckpoint  bool                            // a side effect or a merge has come since the last checkpoint
}

// bailout is the panic of a method that cannot be compiled.
type bailout struct{ error }

// Parse builds the graph of a task's method, or of its loop.
// skipFold is that of the graph.
func Parse(task *ci.Task, skipFold func() bool) (g *ir.Graph, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case bailout:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	b := &builder{
		Task: task, g: ir.NewGraph(),
		loopNests: map[*model.Method]*loopNest{}, refinements: map[*ir.Value][]*ir.Value{}, finalStores: map[finalField]*ir.Value{},
		reassignedFields: map[*model.Class][]*model.Field{},
	}
	b.block, b.g.Features, b.g.SkipFold = b.g.Entry, task.Asm.CPU.GetFeatures(), skipFold
	b.parseRootMethod()
	return b.g, nil
}

// isReachable reports whether control can be where the parser is.
func (b *builder) isReachable() bool { return isReachable(b.g, b.block) }

func isReachable(g *ir.Graph, block *ir.Block) bool { return block.Idom != nil || block == g.Entry }

// newBlock returns a block below idom. The parser keeps dominators as it goes.
func (b *builder) newBlock(idom *ir.Block) *ir.Block {
	block := b.g.NewBlock()
	if isReachable(b.g, idom) {
		block.Idom, block.Depth = idom, idom.Depth+1
	}
	return block
}

// endBlock ends the present block. Until the parser turns to another, values go nowhere.
func (b *builder) endBlock(control *ir.Value, succs ...*ir.Block) {
	control.Origin = b.origin()
	if b.isReachable() {
		b.block.End(control, succs...)
	}
	b.detachBlock()
}

// detachBlock returns the present block, unfinished, or nil if it is unreachable.
func (b *builder) detachBlock() (block *ir.Block) {
	if b.isReachable() {
		block, b.block = b.block, b.g.NewBlock()
	}
	return block
}

// continueIn turns to a block that fork or detach has returned.
func (b *builder) continueIn(block *ir.Block) {
	if b.detachBlock(); block != nil {
		b.block = block
	}
}

func dominates(a, b *ir.Block) bool {
	for b != nil && b.Depth > a.Depth {
		b = b.Idom
	}
	return a == b
}

func (b *builder) add(v *ir.Value) *ir.Value {
	if folded := b.g.Fold(v); folded != v {
		return folded
	}
	v.Origin = b.origin()
	b.needsCheckpoint = b.needsCheckpoint || v.Op.Is(ir.Writes|ir.Barrier)
	return b.block.Add(v)
}

func (b *builder) addOp(addOp ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	return b.add(b.g.NewValue(addOp, kind, args...))
}

// addWithAux is op for an operation that has an Aux.
func (b *builder) addWithAux(aux int64, op ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	v := b.g.NewValue(op, kind, args...)
	v.Aux = aux
	return b.add(v)
}

// addWithState is op for an operation that has a frame state.
func (b *builder) addWithState(state *ir.State, op ir.Op, kind ir.Kind, args ...*ir.Value) *ir.Value {
	v := b.g.NewValue(op, kind, args...)
	v.State, v.Site = state, b.in.BCI
	if !b.mayCatch() {
		v.Flags = ir.Unwinds
	}
	return b.add(v)
}

func (b *builder) toLong(v *ir.Value) *ir.Value { return b.addOp(ir.Convert, ir.Long, v) }

func (b *builder) narrow(kind ir.Kind, v *ir.Value) *ir.Value {
	if kind == kind.OnStack() {
		return v
	}
	narrowed := b.g.NewValue(ir.Narrow, ir.Int, v)
	narrowed.Mem = kind
	return b.add(narrowed)
}

// A condition is a comparison that is not yet part of any instruction.
type condition struct {
	cond ir.Cond
	x, y *ir.Value
}

func (c condition) negate() condition { return condition{c.cond.Negate(c.x.Kind), c.x, c.y} }

func (b *builder) newComparison(op ir.Op, kind ir.Kind, c condition, rest ...*ir.Value) *ir.Value {
	v := b.g.NewValue(op, kind, append([]*ir.Value{c.x, c.y}, rest...)...)
	v.Cond = c.cond
	return v
}

func (b *builder) addTest(c condition) *ir.Value { return b.add(b.newComparison(ir.Test, ir.Int, c)) }

// fork goes on where c holds, and returns the block for where it does not, or nil.
func (b *builder) fork(c condition, probability float64) (otherwise *ir.Block) {
	branch := b.newComparison(ir.If, ir.Void, c)
	if holds, known := b.g.FoldCondition(branch); known && holds || !b.isReachable() {
		return nil
	} else if known {
		return b.detachBlock()
	}
	from, then, otherwise := b.block, b.newBlock(b.block), b.newBlock(b.block)
	b.endBlock(branch, then, otherwise)
	from.Probabilities[0], from.Probabilities[1], b.block = probability, 1-probability, then
	return otherwise
}

// Odds for branches that have no profile.
const (
	likelyProbability = 0.999
	evenProbability   = 0.5
)

// An edge is an unfinished block on its way to a merge, and the values it brings.
type edge struct {
	block  *ir.Block
	values []*ir.Value
}

// endWithEdge adds the present block to edges, if it is reachable.
func (b *builder) endWithEdge(edges []edge, values ...*ir.Value) []edge {
	if block := b.detachBlock(); block != nil {
		return append(edges, edge{block, values})
	}
	return edges
}

// join goes on where all the edges meet, and returns their merged values.
func (b *builder) join(edges []edge) []*ir.Value {
	b.needsCheckpoint = true
	if len(edges) <= 1 {
		if b.detachBlock(); len(edges) == 0 {
			return nil
		}
		b.block = edges[0].block
		return edges[0].values
	}
	idom := edges[0].block
	for _, e := range edges[1:] {
		for other := e.block; idom != other; {
			if idom.Depth > other.Depth {
				idom = idom.Idom
			} else {
				other = other.Idom
			}
		}
	}
	b.block = b.newBlock(idom)
	for _, e := range edges {
		b.g.Jump(e.block, b.block)
	}
	merged, args := edges[0].values, make([]*ir.Value, len(edges))
	for i, first := range merged {
		same := true
		for n, e := range edges {
			args[n], same = e.values[i], same && e.values[i] == first
		}
		if !same {
			merged[i] = b.block.AddPhi(b.g.NewValue(ir.Phi, first.Kind, args...))
			merged[i].Type = ir.TypeOfPhi(args)
		}
	}
	return merged
}

// joinValue is join for edges that bring one value of a kind, or none if that is Void.
func (b *builder) joinValue(kind ir.Kind, edges []edge) *ir.Value {
	if merged := b.join(edges); len(merged) > 0 {
		return merged[0]
	}
	return b.placeholder(kind)
}

// placeholder stands for a result in code that cannot be reached.
func (b *builder) placeholder(kind ir.Kind) *ir.Value {
	if kind == ir.Void {
		return nil
	}
	return b.g.Const(kind.OnStack(), 0)
}
