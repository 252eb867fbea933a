package regalloc

import (
	"fmt"
	"slices"

	"gvm/c2/ir"
	"gvm/internal/arch"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// The verifier shares no state with the allocator. It executes the allocated code symbolically:
// each register and stack slot holds the set of values that it is known to equal on all paths.
// Each operand and each slot of a frame state must then be where the allocator says.
//
// At a safepoint the collector may move objects, and updates only what the reference map names.
// So any other copy of a reference is lost there, and a later use of it is an error.

// contents has a set of values for each register, and then for each stack slot. The sets are never modified in place.
type contents [][]*ir.Value

func indexOfSlot(offset int32) int { return arch.RegisterCount + int(offset)/layout.SlotSize }

func (l Location) index() int {
	if l.Reg != NoReg {
		return int(l.Reg)
	}
	return indexOfSlot(l.Slot)
}

func (l Location) isConstant() bool { return l.Reg == NoReg && l.Value.IsConst() }

func (l Location) String() string {
	if l.Reg != NoReg {
		return fmt.Sprint("register ", l.Reg)
	}
	return fmt.Sprint("slot ", l.Slot)
}

// remove makes c forget the values for which isStale is true.
func (c contents) remove(isStale func(index int, v *ir.Value) bool) (changed bool) {
	for index, values := range c {
		if slices.ContainsFunc(values, func(v *ir.Value) bool { return isStale(index, v) }) {
			c[index], changed = slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return isStale(index, v) }), true
		}
	}
	return changed
}

func (c contents) clear(registers RegisterSet) {
	for r := range registers.all {
		c[r] = nil
	}
}

func (c contents) read(l Location) []*ir.Value {
	if l.isConstant() {
		return []*ir.Value{l.Value}
	}
	return c[l.index()]
}

type verifier struct {
	Machine
	Allocation
	err error // the first failed check of the current iteration
}

func (vf *verifier) check(holds bool, step *Step, format string, args ...any) {
	if !holds && vf.err == nil {
		vf.err = fmt.Errorf("%s in %s: %s", step.Definition(), step.Block, fmt.Sprintf(format, args...))
	}
}

// Verify checks an allocation of g for the machine m.
func (a Allocation) Verify(g *ir.Graph, m Machine) error {
	vf := &verifier{Machine: m, Allocation: a}
	entries := make([]contents, len(g.Blocks))
	entries[0] = make(contents, indexOfSlot(int32(a.FrameSize)))
	for _, v := range g.Entry.Values {
		if vf.isRegisterParam(v) {
			entries[0][m.ParamRegister(v)] = []*ir.Value{v}
		}
	}
	// The sets start large and only shrink, so a check that fails now would fail at the fixed point too.
	for changed := true; changed && vf.err == nil; {
		changed = false
		for _, b := range g.Blocks {
			current := slices.Clone(entries[b.Index])
			for i := range a.Blocks[b.Index].Steps {
				vf.execute(current, &a.Blocks[b.Index].Steps[i])
			}
			for _, successor := range b.Succs {
				incoming := vf.crossEdge(current, b, successor)
				if entries[successor.Index] == nil {
					entries[successor.Index] = incoming
					continue
				}
				isShrunk := entries[successor.Index].remove(func(index int, v *ir.Value) bool { return !slices.Contains(incoming[index], v) })
				changed = changed || isShrunk && successor.Index <= b.Index
			}
		}
	}
	return vf.err
}

func (vf *verifier) isRegisterParam(v *ir.Value) bool {
	return v.Op == ir.Param && vf.ParamRegister(v) != NoReg
}

// crossEdge returns the contents after the parallel move and the phis of an edge.
func (vf *verifier) crossEdge(exit contents, from, to *ir.Block) contents {
	moved := slices.Clone(exit)
	for _, move := range vf.Blocks[from.Index].Edge {
		moved[move.To.index()] = exit.read(move.From)
	}
	if len(to.Phis) == 0 {
		return moved
	}
	entry, predIndex := slices.Clone(moved), slices.Index(to.Preds, from)
	entry.remove(func(_ int, v *ir.Value) bool { return v.Op == ir.Phi && v.Block == to })
	for index, values := range moved {
		for _, phi := range to.Phis {
			if slices.Contains(values, phi.Args[predIndex]) {
				entry[index] = append(slices.Clip(entry[index]), phi)
			}
		}
	}
	return entry
}

func (vf *verifier) execute(c contents, step *Step) {
	if vf.isRegisterParam(step.Value) {
		return
	}
	for _, move := range step.Before {
		c[move.To.index()] = c.read(move.From)
	}
	constraints := vf.Constraints(step.Value)
	c.clear(constraints.Clobbers)
	if constraints.EarlyResult && step.Result != NoReg {
		c.clear(SetOf(step.Result))
	}
	for n, l := range step.Locations {
		vf.check(slices.Contains(c.read(l), step.Args[n]), step, "%s does not hold %s", l, step.Args[n])
		vf.check(n >= 8 || constraints.InRegister&(1<<n) == 0 || l.Reg != NoReg, step, "%s is in no register", step.Args[n])
	}
	c.clear(constraints.Destroys)
	if step.State != nil {
		atSafepoint := c
		if !resumesAfterSafepoint(step.Value) {
			atSafepoint = slices.Clone(c)
		}
		vf.collect(atSafepoint, step)
		vf.checkFrameState(atSafepoint, step)
	}
	if step.Kind == ir.Void {
		return
	}
	class := vf.General
	if ir.IsFloating(step.Kind) {
		class = vf.Floating
	}
	vf.check(class.has(step.Result) && (constraints.Result == NoReg || constraints.Result == step.Result), step, "the result cannot be in register %d", step.Result)
	c.remove(func(_ int, v *ir.Value) bool { return v == step.Value }) // its value on an earlier trip
	if step.Result != NoReg {
		c[step.Result] = []*ir.Value{step.Value}
	}
}

// resumesAfterSafepoint is false for a value that reaches its safepoint only to trap.
func resumesAfterSafepoint(v *ir.Value) bool {
	return !v.Op.Is(ir.Pure|ir.Addresses) && v.Op != ir.Guard && v.Op != ir.Unlock
}

func (vf *verifier) checkFrameState(c contents, step *Step) {
	checkedObjects := map[int64]bool{}
	var checkLocation func(v *ir.Value, l nmethod.Location)
	checkLocation = func(v *ir.Value, l nmethod.Location) {
		switch l.Storage {
		case nmethod.Dead:
			vf.check(v == nil, step, "the frame state has lost %s", v)
		case nmethod.Constant:
			vf.check(v != nil && v.Is(l.N), step, "the frame state has a constant for %s", v)
		case nmethod.Register:
			vf.check(slices.Contains(c[l.N], v), step, "register %d of the frame state does not hold %s", l.N, v)
		case nmethod.StackSlot:
			vf.check(slices.Contains(c[indexOfSlot(int32(l.N))], v), step, "slot %d of the frame state does not hold %s", l.N, v)
		case nmethod.ScalarReplaced:
			if checkedObjects[l.N] {
				return
			}
			checkedObjects[l.N] = true
			nonZero := slices.DeleteFunc(slices.Clone(v.Args), func(field *ir.Value) bool { return field.Is(0) })
			for i, field := range step.Safepoint.Objects[l.N].Fields {
				checkLocation(nonZero[i], field.Value)
			}
		}
	}
	described := step.Safepoint.State
	for state := step.State; state != nil; state, described = state.Caller, described.Caller {
		for i, l := range append(slices.Clip(described.Slots), described.Lock) {
			checkLocation(state.Slots[i], l)
		}
	}
}

// collect checks that the reference map names only references, and invalidates those that it omits.
func (vf *verifier) collect(c contents, step *Step) {
	isMapped := make([]bool, len(c))
	for r := range RegisterSet(step.Safepoint.RefRegisters).all {
		isMapped[r] = true
	}
	for _, offset := range step.Safepoint.RefSlots {
		isMapped[indexOfSlot(offset)] = true
	}
	isReference := func(v *ir.Value) bool { return v.Kind == ir.Reference }
	for index := range c {
		if isMapped[index] {
			vf.check(slices.ContainsFunc(c[index], isReference), step, "entry %d of the reference map is no reference", index)
		}
	}
	c.remove(func(index int, v *ir.Value) bool { return isReference(v) && !isMapped[index] })
}
