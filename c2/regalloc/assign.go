package regalloc

import (
	"gvm/c2/ir"
)

// getHint returns the register that would save v a move later, or NoReg.
func (a *allocator) getHint(v *ir.Value) Reg {
	if v.IsConst() {
		return NoReg
	}
	if l := a.block.Loop; l != nil && a.entries[l.Header.Index] != nil && a.entries[l.Header.Index].regOf(v) != NoReg {
		return a.entries[l.Header.Index].regOf(v)
	}
	hint := a.registerHints[v.ID]
	for phi, depth := a.phiUsers[v.ID], 0; phi != nil && depth < 4; phi, depth = a.phiUsers[phi.ID], depth+1 {
		if a.definitionRegisters[phi.ID] != 0 {
			return a.definitionRegisters[phi.ID] - 1
		}
		if a.registerHints[phi.ID] != 0 && (hint == 0 || depth == 0) {
			hint = a.registerHints[phi.ID]
		}
	}
	return hint - 1
}

func (a *allocator) resultRegister(v *ir.Value, constraints Constraints) Reg {
	if constraints.Result != NoReg {
		return constraints.Result
	}
	allowed, hint := a.classOf(v), a.getHint(v)
	if constraints.EarlyResult {
		allowed &^= constraints.Clobbers | constraints.Destroys
	}
	if !(a.freeRegisters() & allowed).has(hint) && len(v.Args) > 0 {
		// Most instructions overwrite their first operand.
		hint = a.step.Locations[0].Reg
		if !(a.freeRegisters() & allowed).has(hint) && v.Op.Is(ir.Commutative) {
			hint = a.step.Locations[1].Reg
		}
	}
	return a.allocateRegister(allowed, hint)
}

// allocateRegister returns a free register in allowed, preferably hint. If none is free,
// it spills the value whose next use is farthest away.
func (a *allocator) allocateRegister(allowed RegisterSet, hint Reg) Reg {
	free := a.freeRegisters() & allowed
	if free.has(hint) {
		return hint
	}
	if free != 0 {
		// Avoid the registers that the loop header assigns: the back edge would have to restore them.
		if l := a.block.Loop; l != nil && a.entries[l.Header.Index] != nil {
			for r := range free.all {
				if a.entries[l.Header.Index].contents[r] == nil {
					return r
				}
			}
		}
		return free.first()
	}
	victim, farthest := NoReg, int32(-1)
	for r := range (allowed &^ a.pinned).all {
		distance := a.nextUse(a.contents[r], a.position)
		if a.inSlot.has(a.contents[r].ID) {
			distance += distance/2 + 1 // already in its slot, so spilling it needs no store
		}
		if distance > farthest {
			victim, farthest = r, distance
		}
	}
	a.spill(victim)
	return victim
}

func (a *allocator) spill(r Reg) {
	v := a.contents[r]
	if !a.inSlot.has(v.ID) {
		a.step.Before = append(a.step.Before, Move{a.slotOf(v), Location{v, r, -1}})
		a.inSlot.add(v.ID)
	}
	a.contents[r] = nil
}

// evict moves the value in r to a free register that is not in avoid, or else spills it.
func (a *allocator) evict(r Reg, avoid RegisterSet) {
	v := a.contents[r]
	if v == nil {
		return
	}
	free := a.freeRegisters() & a.classOf(v) &^ avoid
	if free == 0 || a.nextUse(v, a.position) >= noFurtherUse {
		a.spill(r)
		return
	}
	a.step.Before = append(a.step.Before, Move{Location{v, free.first(), -1}, Location{v, r, -1}})
	a.contents[r], a.contents[free.first()] = nil, v
}
