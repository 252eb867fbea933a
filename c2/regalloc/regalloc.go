// Package regalloc gives each value a register or a stack slot, in one pass over
// the blocks.
//
// At each point a value is in at most one register, and may be in its slot as well.
// When registers run out, the value whose next use is farthest is spilled
// (Belady's rule; Braun and Hack, 2009). A merge takes over the registers of its most
// frequent predecessor, and the other edges move values to match. So a call on a cold
// path saves and restores registers on that path alone, at no cost to the hot path.
//
// The allocator also records, for deoptimization and the collector, where each value
// is at each safepoint.
package regalloc

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/arch"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// Location is where a value is: a register or a stack slot. A constant
// that has not been loaded into a register has neither.
type Location struct {
	Value *ir.Value
	Reg   Reg
	Slot  int32 // offset from the stack pointer; -1 if none
}

// Move copies a value.
type Move struct{ To, From Location }

// Step is one instruction with its operands.
type Step struct {
	*ir.Value
	Before    []Move     // the spills and reloads that precede the instruction, in order
	Locations []Location // of the arguments
	Result    Reg
	Safepoint *nmethod.Optimized
}

// Block is the allocation of one block.
type Block struct {
	Steps []Step // the last one is the control instruction
	Edge  []Move // the parallel move before a Jump
}

// Allocation is the result.
type Allocation struct {
	Blocks    []Block // by index
	FrameSize int
}

// state says where the live values are.
type state struct {
	contents [arch.RegisterCount]*ir.Value // by register; nil if it is free
	inSlot   bitSet                        // by value ID: its stack slot holds the value
}

func (s *state) clone() *state { return &state{s.contents, slices.Clone(s.inSlot)} }

func (s *state) regOf(v *ir.Value) Reg { return Reg(slices.Index(s.contents[:], v)) }

type allocator struct {
	Machine
	*liveness
	*state
	g      *ir.Graph
	result Allocation

	entries, exits []*state
	block          *ir.Block
	position       int32
	step           *Step
	pinned         RegisterSet // hold operands of the current instruction

	slots               []int32     // slot number + 1, indexed by value ID; 0 means no slot yet
	slotEnds            []int32     // the last position at which each slot is in use
	definitionRegisters []Reg       // defining register + 1, indexed by value ID; 0 means not defined yet
	registerHints       []Reg       // register hint + 1, indexed by value ID; 0 means no hint
	phiUsers            []*ir.Value // a phi that has the value as an input, indexed by value ID
	safepoints          safepointBuilder
}

// Allocate assigns registers and slots to the values of g, which must have no critical edges.
func Allocate(g *ir.Graph, m Machine) Allocation {
	a := &allocator{Machine: m, g: g, liveness: analyze(g)}
	n := len(a.values)
	a.result.Blocks, a.entries, a.exits = make([]Block, len(g.Blocks)), make([]*state, len(g.Blocks)), make([]*state, len(g.Blocks))
	a.slots, a.definitionRegisters, a.registerHints, a.phiUsers = make([]int32, n), make([]Reg, n), make([]Reg, n), make([]*ir.Value, n)
	a.collectHints()
	for _, b := range g.Blocks {
		a.allocateBlock(b)
	}
	for _, b := range g.Blocks {
		if b.Control.Op == ir.Jump {
			a.result.Blocks[b.Index].Edge = a.resolveEdge(b, b.Succs[0])
		}
	}
	a.result.FrameSize = layout.SlotSize * len(a.slotEnds)
	return a.result
}

func (a *allocator) collectHints() {
	for _, b := range slices.Backward(a.g.Blocks) {
		for v := range b.All {
			for n, arg := range v.Args {
				switch {
				case arg.IsConst():
				case v.Op == ir.Phi && (a.phiUsers[arg.ID] == nil || !b.Preds[n].IsCold()):
					a.phiUsers[arg.ID] = v
				case (v.Op == ir.Call || v.Op == ir.Return) && !b.IsCold() && !ir.IsFloating(arg.Kind):
					a.registerHints[arg.ID] = a.ArgRegister(v, n) + 1
				}
			}
		}
	}
}

func (a *allocator) allocateBlock(b *ir.Block) {
	a.block, a.position = b, a.starts[b.Index]
	a.state = a.stateOnEntry(b)
	a.entries[b.Index] = a.state.clone()
	a.findLastUses(b)
	steps := make([]Step, len(b.Values)+1)
	for i := range steps {
		a.position++
		a.step = &steps[i]
		if i < len(b.Values) {
			a.allocateStep(b.Values[i])
		} else {
			a.allocateStep(b.Control)
		}
	}
	a.result.Blocks[b.Index].Steps, a.exits[b.Index] = steps, a.state
}

func (a *allocator) allocateStep(v *ir.Value) {
	constraints, step := a.Constraints(v), a.step
	step.Value, step.Result, a.pinned = v, NoReg, 0
	if v.Op == ir.Param && a.ParamRegister(v) != NoReg {
		step.Result = a.ParamRegister(v) // stateOnEntry has defined it there
		a.freeIfUnused(v)
		return
	}

	for r := range constraints.Clobbers.all {
		a.evict(r, constraints.Clobbers|constraints.Destroys)
	}
	a.assignArguments(v, constraints)
	for r := range constraints.Destroys.all {
		if held := a.contents[r]; held != nil && (!a.isLastUse(held) || a.isInState(v, held)) {
			a.evict(r, constraints.Clobbers|constraints.Destroys)
		}
		a.contents[r] = nil
	}
	if v.Kind != ir.Void && constraints.EarlyResult {
		step.Result = a.resultRegister(v, constraints)
	}
	if v.State != nil {
		step.Safepoint = a.describeSafepoint(v)
	}
	for _, dead := range a.getLastUses() {
		a.freeLocations(dead)
	}
	if v.Kind == ir.Void {
		return
	}
	if step.Result == NoReg {
		a.pinned = a.constantsIn(step)
		step.Result = a.resultRegister(v, constraints)
	}
	a.define(v, step.Result)
	a.freeIfUnused(v)
}

// freeIfUnused frees the register of a value that has no uses.
func (a *allocator) freeIfUnused(v *ir.Value) {
	if a.isUnused(v) {
		a.freeLocations(v)
	}
}

func (a *allocator) constantsIn(step *Step) (regs RegisterSet) {
	for _, p := range step.Locations {
		if p.Value.IsConst() && p.Reg != NoReg {
			regs |= SetOf(p.Reg)
		}
	}
	return regs
}

func (a *allocator) assignArguments(v *ir.Value, constraints Constraints) {
	step := a.step
	step.Locations = make([]Location, len(v.Args))
	for _, arg := range v.Args {
		if r := a.regOf(arg); r != NoReg {
			a.pinned |= SetOf(r)
		}
	}
	for n, arg := range v.Args {
		allowed := a.classOf(arg) &^ constraints.Clobbers
		required := n < 8 && constraints.InRegister&(1<<n) != 0
		// Load a value that has another use nearby, if that needs no spill.
		isProfitable := v.Op != ir.Call && !arg.IsConst() && a.freeRegisters()&allowed&^constraints.Destroys != 0 && a.nextUse(arg, a.position+1) < nearUseDistance
		step.Locations[n] = a.locate(arg)
		if step.Locations[n].Reg != NoReg || !required && !isProfitable {
			continue
		}
		r := a.allocateRegister(allowed, a.getHint(arg))
		step.Before = append(step.Before, Move{Location{arg, r, -1}, step.Locations[n]})
		step.Locations[n] = Location{arg, r, -1}
		a.pinned |= SetOf(r)
		if !arg.IsConst() {
			a.contents[r] = arg
		}
	}
}

func (a *allocator) classOf(v *ir.Value) RegisterSet {
	if ir.IsFloating(v.Kind) {
		return a.Floating
	}
	return a.General
}

func (a *allocator) freeRegisters() (regs RegisterSet) {
	for r, v := range a.contents {
		if v == nil {
			regs |= SetOf(Reg(r))
		}
	}
	return regs &^ a.pinned
}

func (a *allocator) locate(v *ir.Value) Location { return a.locateIn(a.state, v) }

func (a *allocator) locateIn(s *state, v *ir.Value) Location {
	if v.IsConst() {
		return Location{v, NoReg, -1}
	}
	if r := s.regOf(v); r != NoReg {
		return Location{v, r, -1}
	}
	return a.slotOf(v)
}

// slotOf returns the slot of v. The first call assigns one for the whole live range of v.
func (a *allocator) slotOf(v *ir.Value) Location {
	if a.slots[v.ID] == 0 {
		lifetime := a.ranges[v.ID]
		n := slices.IndexFunc(a.slotEnds, func(end int32) bool { return end < lifetime.start })
		if n < 0 {
			n, a.slotEnds = len(a.slotEnds), append(a.slotEnds, 0)
		}
		a.slots[v.ID], a.slotEnds[n] = int32(n+1), lifetime.end
	}
	return Location{v, NoReg, layout.SlotSize * (a.slots[v.ID] - 1)}
}

func (a *allocator) define(v *ir.Value, r Reg) {
	a.contents[r], a.definitionRegisters[v.ID] = v, r+1
	if phi := a.phiUsers[v.ID]; phi != nil && a.registerHints[phi.ID] == 0 && !a.block.IsCold() {
		a.registerHints[phi.ID] = r + 1 // for its other inputs
	}
}

func (a *allocator) freeLocations(v *ir.Value) {
	if r := a.regOf(v); r != NoReg {
		a.contents[r] = nil
	}
	a.inSlot.remove(v.ID)
}
