package ir

import (
	"slices"

	"gvm/internal/arch/asm"
	"gvm/internal/classes/model"
)

// Graph is one method with all that has been inlined into it.
type Graph struct {
	Entry  *Block
	Blocks []*Block // after Analyze: the reachable ones, in reverse postorder, each loop's together
	Loops  []*Loop  // after Analyze: inner before outer

	// Features are those of the processor that the graph is compiled for.
	Features asm.Features

	// Irreducible says that some cycle can be entered at two places, and so is no Loop.
	Irreducible bool
	// Scheduled says that the Pis are gone, so no access to memory may move any more.
	Scheduled bool
	// SkipFold, if not nil, says whether Fold is to leave an arithmetic operation as it is.
	SkipFold func() bool

	NumValues int32
	numBlocks int32
	walkCount uint32
	constants map[constant]*Value
	*arena
}

type constant struct {
	kind Kind
	bits int64
}

// Block is a basic block.
type Block struct {
	ID            int32
	Phis          []*Value // Args are in the order of Preds
	Values        []*Value
	Control       *Value
	Preds         []*Block
	Succs         []*Block
	Probabilities []float64 // of each successor
	Keys          []int32   // of a Switch, ascending

	// Set by Analyze.
	Index int
	Idom  *Block
	Depth int     // in the dominator tree
	Loop  *Loop   // the innermost
	Freq  float64 // executions for each of the entry

	graph                         *Graph
	dominatorFirst, dominatorLast int32 // the numbers of the subtree that it dominates
}

// NewGraph returns a graph with an empty entry block.
func NewGraph() *Graph {
	g := &Graph{arena: arenas.Get().(*arena), constants: map[constant]*Value{}}
	g.Entry = g.NewBlock()
	return g
}

// NewBlock returns a block that nothing leads to.
func (g *Graph) NewBlock() *Block {
	b := &g.blocks.allocate(1)[0]
	b.ID, b.graph, b.Preds, b.Values = g.numBlocks, g, g.edges.allocate(2)[:0], g.NewValueList(4)[:0]
	g.numBlocks++
	return b
}

// NumBlocks counts all that have been made.
func (g *Graph) NumBlocks() int32 { return g.numBlocks }

// NewValue returns a value that is in no block.
func (g *Graph) NewValue(op Op, kind Kind, args ...*Value) *Value {
	v := &g.values.allocate(1)[0]
	v.ID, v.Op, v.Kind, v.Args = g.NumValues, op, kind, g.NewValueList(len(args))
	copy(v.Args, args)
	g.NumValues++
	return v
}

// NewPi returns a Pi, in no block, that adds t to what is known of the reference v.
func (g *Graph) NewPi(v, proof *Value, t Type) *Value {
	pi := g.NewValue(Pi, Reference, v, proof)
	pi.Type = v.Type.Join(t)
	return pi
}

// NewChecked returns a Pi, in no block, for an index or a divisor that proof has checked.
func (g *Graph) NewChecked(v, proof *Value) *Value {
	pi := g.NewValue(Pi, v.Kind, v, proof)
	pi.Aux = Checked
	return pi
}

// Copy returns a value like v that is in no block.
func (g *Graph) Copy(v *Value) *Value {
	copied := g.NewValue(v.Op, v.Kind, v.Args...)
	id, args := copied.ID, copied.Args
	*copied = *v
	copied.ID, copied.Args, copied.Block = id, args, nil
	return copied
}

// Const returns the constant with those bits. An Int or Float is kept sign-extended.
func (g *Graph) Const(kind Kind, bits int64) *Value {
	if kind == Int || kind == Float {
		bits = int64(int32(bits))
	}
	v := g.constants[constant{kind, bits}]
	if v == nil {
		v = g.NewValue(Const, kind)
		v.Aux, g.constants[constant{kind, bits}] = bits, v
		if v.IsNull() {
			v.Type = NullType
		}
	}
	return v
}

// Int returns an int constant.
func (g *Graph) Int(n int) *Value { return g.Const(Int, int64(n)) }

// Bool returns 1 or 0.
func (g *Graph) Bool(b bool) *Value {
	if b {
		return g.Int(1)
	}
	return g.Int(0)
}

// Null returns the null constant.
func (g *Graph) Null() *Value { return g.Const(Reference, 0) }

// Table returns the address of a class table.
func (g *Graph) Table(c *model.Class) *Value {
	v := g.Const(Int, int64(c.Table))
	v.Class = c
	return v
}

// Add appends v to the block.
func (b *Block) Add(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// AddPhi adds a phi to the block.
func (b *Block) AddPhi(phi *Value) *Value {
	phi.Block, b.Phis = b, append(b.Phis, phi)
	return phi
}

// End gives the block its last instruction, and successors that are equally likely.
func (b *Block) End(control *Value, succs ...*Block) {
	control.Block, b.Control, b.Succs, b.Probabilities = b, control, append(b.graph.edges.allocate(len(succs))[:0], succs...), b.graph.probabilities.allocate(len(succs))
	for i, s := range succs {
		s.Preds, b.Probabilities[i] = append(s.Preds, b), 1/float64(len(succs))
	}
}

// Jump ends from with a jump.
func (g *Graph) Jump(from, to *Block) { from.End(g.NewValue(Jump, Void), to) }

// RemovePred removes the nth edge into the block.
func (b *Block) RemovePred(n int) {
	b.Preds = slices.Delete(b.Preds, n, n+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, n, n+1)
	}
}

// ReplaceControl makes the block end in control, and removes its edges but the one to keep, if any.
func (b *Block) ReplaceControl(keep *Block, control *Value) {
	for _, s := range b.Succs {
		if s != keep {
			s.RemovePred(slices.Index(s.Preds, b))
		}
	}
	control.Block, b.Control, b.Succs, b.Probabilities, b.Keys = b, control, nil, nil, nil
	if keep != nil {
		b.Succs, b.Probabilities = []*Block{keep}, []float64{1}
	}
}

// SplitEdge puts an empty block on the nth edge out of b.
func (g *Graph) SplitEdge(b *Block, n int) *Block {
	mid, to := g.NewBlock(), b.Succs[n]
	mid.Control, mid.Preds, mid.Succs, mid.Probabilities = g.NewValue(Jump, Void), []*Block{b}, []*Block{to}, []float64{1}
	mid.Control.Block, b.Succs[n], to.Preds[slices.Index(to.Preds, b)] = mid, mid, mid
	return mid
}

// All visits the block's phis, values and control.
func (b *Block) All(visit func(*Value) bool) {
	for _, list := range [...][]*Value{b.Phis, b.Values} {
		for _, v := range list {
			if !visit(v) {
				return
			}
		}
	}
	visit(b.Control)
}

// EliminateDeadCode brings all uses up to date, and removes the values that are replaced or unused.
// It returns how often each value is used, which holds until the next Sweep; all uses
// in states count as one or more.
func (g *Graph) EliminateDeadCode() (uses []int32) {
	g.useCounts = append(g.useCounts[:0], make([]int32, g.NumValues)...)
	uses, walk := g.useCounts, g.NewWalk()
	use := func(v *Value) {
		if uses[v.ID]++; uses[v.ID] == 1 && v.IsRemovable() {
			g.worklist = append(g.worklist, v)
		}
	}
	keep := func(v *Value) {
		for i, a := range v.Args {
			if a.replacement != nil {
				a = a.Resolve()
				v.Args[i] = a
			}
			use(a)
		}
		if v.State != nil {
			walk.VisitUses(v.State, use)
		}
	}
	for _, b := range g.Blocks {
		for _, v := range b.Values {
			if !v.IsReplaced() && !v.IsRemovable() {
				keep(v)
			}
		}
		for keep(b.Control); len(g.worklist) > 0; {
			v := g.worklist[len(g.worklist)-1]
			g.worklist = g.worklist[:len(g.worklist)-1]
			keep(v)
		}
	}
	isDead := func(v *Value) bool { return v.IsReplaced() || uses[v.ID] == 0 && v.IsRemovable() }
	for _, b := range g.Blocks {
		b.Phis, b.Values = deleteValues(b.Phis, isDead), deleteValues(b.Values, isDead)
	}
	return uses
}

// deleteValues is slices.DeleteFunc, small enough to be inlined with its test.
func deleteValues(values []*Value, isDeleted func(*Value) bool) []*Value {
	kept := 0
	for i, v := range values {
		if !isDeleted(v) {
			if kept != i {
				values[kept] = v
			}
			kept++
		}
	}
	return values[:kept]
}
