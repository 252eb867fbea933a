package verify

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// Subroutines (JVMS 4.10.2.5) are polymorphic in the locals that they leave
// alone. After a ret, such a local has the type it had at that particular jsr,
// and any other has the type it has at the ret.

// A subroutine is the code that some jsr instructions jump to.
type subroutine struct {
	callers []bytecode.Instruction // those found reachable so far
	ret     classfile.BCI          // noBCI until one is reached
}

const noBCI = -1

// An activation is a subroutine that is running on every path to an instruction.
type activation struct {
	entry    classfile.BCI
	accessed []bool // by local, since the jsr
}

func indexOf(active []activation, entry classfile.BCI) int {
	return slices.IndexFunc(active, func(a activation) bool { return a.entry == entry })
}

func (x *inference) cloneActivations(active []activation) []activation {
	x.chargeWork(len(active) * (x.code.MaxLocals + 32))
	active = slices.Clone(active)
	for i := range active {
		active[i].accessed = slices.Clone(active[i].accessed)
	}
	return active
}

// mergeActivations keeps in s the activations that it has in common with active.
func (x *inference) mergeActivations(s *state, active []activation) (changed bool) {
	x.chargeWork(len(s.active) * (x.code.MaxLocals + len(active)))
	common := s.active[:0]
	for _, a := range s.active {
		i := indexOf(active, a.entry)
		if i < 0 {
			changed = true
			continue
		}
		for local, accessed := range active[i].accessed {
			if accessed && !a.accessed[local] {
				a.accessed[local], changed = true, true
			}
		}
		common, active = append(common, a), active[i+1:]
	}
	s.active = common
	return changed
}

// recordAccesses records the locals that an instruction is about to touch.
func (x *inference) recordAccesses(in *bytecode.Instruction) {
	if len(x.active) == 0 {
		return
	}
	note := func(local int) {
		x.chargeWork(len(x.active))
		for _, a := range x.active {
			x.localsChanged = x.localsChanged || !a.accessed[local]
			a.accessed[local] = true
		}
	}
	for i := range localSlots(in) {
		note(in.Local + i)
	}
	if in.Op == bytecode.Invokespecial { // it may initialize them
		x.chargeWork(len(x.locals))
		for local, t := range x.locals {
			if t.isUninitialized() {
				note(local)
			}
		}
	}
}

// clearAllocations keeps uninitialized objects from entering or leaving a subroutine.
func clearAllocations(f *frame) {
	for _, slots := range [...][]vtype{f.locals, f.stack} {
		for i, t := range slots {
			if t.tag() == tagUninitialized {
				slots[i] = top
			}
		}
	}
}

func (x *inference) call(jsr *bytecode.Instruction) {
	if indexOf(x.active, jsr.Target) >= 0 {
		x.fail("Recursive call to jsr entry")
	}
	sub := x.subroutines[jsr.Target]
	if sub == nil {
		sub = &subroutine{ret: noBCI}
		x.subroutines[jsr.Target] = sub
	}
	x.chargeWork(len(sub.callers))
	if !slices.Contains(sub.callers, *jsr) {
		sub.callers = append(sub.callers, *jsr)
	}
	clearAllocations(&x.frame)
	x.flowTo(jsr.Target, x.frame, append(x.active, activation{jsr.Target, make([]bool, x.code.MaxLocals)}))
	if sub.ret != noBCI { // what follows this jsr depends on its state too
		x.pending[sub.ret], x.again = true, true
	}
}

func (x *inference) ret(ret *bytecode.Instruction) {
	address := x.local(ret.Local)
	if address.tag() != tagReturnAddress {
		x.fail("Register %d does not contain return address", ret.Local)
	}
	entry := classfile.BCI(address.payload())
	depth, sub := indexOf(x.active, entry), x.subroutines[entry]
	switch {
	case depth < 0:
		x.fail("Illegal return from subroutine")
	case sub.ret != noBCI && sub.ret != ret.BCI:
		x.fail("Multiple returns to single jsr")
	}
	sub.ret = ret.BCI
	after := frame{locals: make([]vtype, x.code.MaxLocals), stack: x.stack, thisUninit: x.thisUninit}
	for _, jsr := range sub.callers {
		before := x.states[jsr.BCI]
		for i, accessed := range x.active[depth].accessed {
			after.locals[i] = before.local(i)
			if accessed {
				after.locals[i] = x.local(i)
			}
		}
		clearSplitValues(after.locals)
		clearAllocations(&after)
		x.flowTo(jsr.Next, after, x.active[:depth])
	}
}

// clearSplitValues invalidates each long or double of which only one half is left.
func clearSplitValues(locals []vtype) {
	for i, t := range locals {
		if t.isWide() && (i+1 == len(locals) || locals[i+1] != t.secondHalf()) ||
			t.isSecondHalf() && (i == 0 || locals[i-1] != t.firstHalf()) {
			locals[i] = top
		}
	}
}
