package verify

import (
	"slices"

	"gvm/classfile/bytecode"
)

// A frame is the abstract state between two instructions. A long or double
// takes two slots.
type frame struct {
	locals, stack []vtype // locals beyond the slice are top
	thisUninit    bool    // on some path, this constructor has not yet called another
}

func (f *frame) local(i int) vtype {
	if i < len(f.locals) {
		return f.locals[i]
	}
	return top
}

func (f *frame) copyFrom(other *frame) {
	f.locals = append(f.locals[:0], other.locals...)
	f.stack = append(f.stack[:0], other.stack...)
	f.thisUninit = other.thisUninit
}

// setLocal writes one slot, and invalidates a long or double that it was half of.
func (f *frame) setLocal(i int, t vtype) {
	for len(f.locals) <= i {
		f.locals = append(f.locals, top)
	}
	switch old := f.locals[i]; {
	case old.isWide() && i+1 < len(f.locals):
		f.locals[i+1] = top
	case old.isSecondHalf():
		f.locals[i-1] = top
	}
	f.locals[i] = t
}

func (m *method) push(t vtype) {
	m.stack = appendSlots(m.stack, t)
	if len(m.stack) > m.code.MaxStack {
		m.fail("Operand stack overflow")
	}
}

// popSlot pops one slot, which must be assignable to expected, and returns its type.
func (m *method) popSlot(expected vtype) vtype {
	n := len(m.stack) - 1
	if n < 0 {
		m.fail("Operand stack underflow")
	}
	actual := m.stack[n]
	if !m.isAssignable(actual, expected) {
		m.rejectOperand(actual, expected)
	}
	m.stack = m.stack[:n]
	return actual
}

// pop pops a value, which must be assignable to expected, and returns its type.
func (m *method) pop(expected vtype) vtype {
	if expected.isWide() {
		if len(m.stack) < 2 {
			m.fail("Operand stack underflow")
		}
		m.popSlot(expected.secondHalf())
	}
	return m.popSlot(expected)
}

// shuffle performs swap, a pop or a dup, none of which may split a long or double.
func (m *method) shuffle(op bytecode.Op) {
	s := op.Shuffle()
	upper := max(len(s.Pushes)-s.Pops, 1) // the slots that are copied or moved as a unit
	if op == bytecode.Pop2 {
		upper = 2
	}
	for depth := 1; depth <= s.Pops; depth++ {
		if depth > len(m.stack) {
			m.fail("Operand stack underflow")
		}
		if t := m.stack[len(m.stack)-depth]; t == top || t.isSecondHalf() && (depth == upper || depth == s.Pops) {
			m.reject(Error{Message: "Bad type on operand stack", Reason: "Type " + m.describe(t) + " is not a whole value"})
		}
	}
	m.stack = bytecode.ApplyShuffle(op, m.stack)
	if len(m.stack) > m.code.MaxStack {
		m.fail("Operand stack overflow")
	}
}

func (m *method) checkLocal(i int, t vtype) {
	if i >= m.code.MaxLocals || t.isWide() && i+1 >= m.code.MaxLocals {
		m.fail("Local variable table overflow")
	}
}

// loadLocal returns the type of a local, which must be assignable to expected.
func (m *method) loadLocal(i int, expected vtype) vtype {
	if expected.isWide() && i+1 >= m.code.MaxLocals {
		m.fail("get long/double overflows locals")
	}
	m.checkLocal(i, expected)
	actual := m.local(i)
	if !m.isAssignable(actual, expected) {
		m.rejectLocal(i, actual, expected)
	}
	if expected.isWide() && m.local(i+1) != expected.secondHalf() {
		m.rejectLocal(i+1, m.local(i+1), expected.secondHalf())
	}
	return actual
}

func (m *method) storeLocal(i int, t vtype) {
	m.checkLocal(i, t)
	if m.local(i) == t && !t.isWide() {
		return
	}
	m.chargeWork(max(i-len(m.locals), 0))
	m.setLocal(i, top)
	if t.isWide() {
		m.setLocal(i+1, t.secondHalf())
	}
	m.locals[i], m.localsChanged = t, true
}

// replace substitutes one type for another throughout the frame.
func (m *method) replace(old, t vtype) {
	m.chargeWork(len(m.locals) + len(m.stack))
	m.localsChanged = m.localsChanged || slices.Contains(m.locals, old)
	for _, slots := range [...][]vtype{m.locals, m.stack} {
		for i := range slots {
			if slots[i] == old {
				slots[i] = t
			}
		}
	}
}
