package verify

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// An inference is the data-flow analysis of JVMS 4.10.2. It keeps a state at each
// join point, and runs the code after it again whenever that state widens.
type inference struct {
	*method
	states  map[classfile.BCI]*state
	pending []bool // by bci
	again   bool   // whether a bci that the sweep has passed is pending

	active      []activation // the subroutines around the current instruction
	subroutines map[classfile.BCI]*subroutine
}

// A state is what holds on every path to an instruction.
type state struct {
	frame
	active []activation
}

func (m *method) infer() {
	x := inference{
		method: m, states: map[classfile.BCI]*state{}, pending: make([]bool, len(m.code.Bytes)),
		subroutines: map[classfile.BCI]*subroutine{},
	}
	x.checkStatically()
	m.bci = 0
	m.checkHandlerTable()
	x.flowTo(0, m.frame, nil)
	for x.again {
		x.again = false
		m.chargeWork(len(x.pending))
		for bci := range x.pending {
			if x.pending[bci] {
				x.pending[bci] = false
				x.runFrom(classfile.BCI(bci))
			}
		}
	}
}

// checkStatically checks every instruction, reachable or not, and marks the join points.
func (x *inference) checkStatically() {
	code := x.code.Bytes
	for in := range bytecode.All(code) {
		x.bci = in.BCI
		x.checkOperands(&in)
		if in.Local+localSlots(&in) > x.code.MaxLocals {
			x.fail("Illegal local variable number")
		}
		x.targets = in.AppendTargets(x.targets[:0], code)
		for _, target := range x.targets {
			if !x.isInstruction(target) {
				x.fail("Illegal target of jump or branch")
			}
			x.marks[target] |= joinPoint
		}
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			x.marks[in.BCI] |= joinPoint // a return needs the states at both
		}
	}
	for _, h := range x.code.Handlers {
		x.marks[h.Target] |= joinPoint
	}
}

// localSlots returns how many locals an instruction reads or writes.
func localSlots(in *bytecode.Instruction) int {
	if in.Op.IsLoad() || in.Op.IsStore() || in.Op == bytecode.Iinc || in.Op == bytecode.Ret {
		return max(in.Kind.Slots(), 1)
	}
	return 0
}

// runFrom executes from one join point up to the next.
func (x *inference) runFrom(bci classfile.BCI) {
	code := x.code.Bytes
	start := x.states[bci]
	x.copyFrom(&start.frame)
	x.active, x.localsChanged = x.cloneActivations(start.active), true
	throw := func(target classfile.BCI, f frame) {
		if x.code.MaxStack == 0 {
			x.fail("Operand stack overflow")
		}
		x.flowTo(target, f, x.active)
	}
	for {
		x.bci = bci
		x.chargeWork(1)
		in := bytecode.Decode(code, bci)
		x.recordAccesses(&in)
		x.step(&in, throw)
		switch in.Op {
		case bytecode.Jsr:
			x.call(&in)
			return
		case bytecode.Ret:
			x.ret(&in)
			return
		}
		x.targets = in.AppendTargets(x.targets[:0], code)
		for _, target := range x.targets {
			x.flowTo(target, x.frame, x.active)
		}
		bci = in.Next
		if !in.Op.FallsThrough() {
			return
		}
		if int(bci) == len(code) || x.marks[bci]&joinPoint != 0 {
			x.flowTo(bci, x.frame, x.active)
			return
		}
	}
}

// flowTo merges a state into that at target, and schedules target if it changed.
func (x *inference) flowTo(target classfile.BCI, f frame, active []activation) {
	if int(target) == len(x.code.Bytes) {
		x.fail("Control flow falls through code end")
	}
	x.chargeWork(x.code.MaxLocals + len(f.stack))
	s := x.states[target]
	if s == nil {
		x.chargeWork(4 * (len(f.locals) + len(f.stack))) // memory weighs more than time
		s = &state{active: x.cloneActivations(active)}
		s.copyFrom(&f)
		x.states[target] = s
	} else {
		hasFrameChanged := x.mergeFrame(&s.frame, &f)
		haveActivationsChanged := x.mergeActivations(s, active)
		if !hasFrameChanged && !haveActivationsChanged {
			return
		}
	}
	x.pending[target] = true
	x.again = x.again || target <= x.bci
}

func (x *inference) mergeFrame(into, f *frame) (changed bool) {
	if len(into.stack) != len(f.stack) {
		x.fail("Inconsistent stack height %d != %d", len(f.stack), len(into.stack))
	}
	for i, old := range into.stack {
		if t := x.join(old, f.stack[i]); t == top && old != top {
			x.fail("Mismatched stack types")
		} else if t != old {
			into.stack[i], changed = t, true
		}
	}
	for i, old := range into.locals {
		if t := x.join(old, f.local(i)); t != old {
			into.locals[i], changed = t, true
		}
	}
	if f.thisUninit && !into.thisUninit {
		into.thisUninit, changed = true, true
	}
	return changed
}
