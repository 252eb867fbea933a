package stack

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// Position is a point in a method: a frame as the Java program sees it.
type Position struct {
	Method *model.Method
	BCI    classfile.BCI
}

// Line is the source line: -1 if unknown, and -2 in a native method.
func (p Position) Line() int {
	if code := p.Method.Body().Code; code != nil {
		return code.Line(p.BCI)
	}
	return -2
}

// Positions visits the methods that f is in, innermost first. It reports whether
// visit has accepted them all.
func (f *Frame) Positions(visit func(Position) bool) bool {
	if !f.IsOptimized() {
		bci, _ := f.getPosition()
		return visit(Position{f.Method, bci})
	}
	for state := f.Safepoint.State; state != nil; state = state.Caller {
		if !visit(Position{state.Method, state.BCI}) {
			return false
		}
	}
	return true
}

// Positions visits the frames of the Java program, inlined ones too, newest first.
func (s *Stack) Positions(visit func(Position) bool) {
	var previous *model.Method
	for f := range s.Frames {
		// An intrinsic that has called its own native is one frame to the program.
		isDuplicate := f.Method == previous && f.IsOptimized() && f.Method.Body().Code == nil
		if !isDuplicate && !f.Positions(visit) {
			return
		}
		previous = f.Method
	}
}

// Locals is Positions, with a way to read each frame's local variables. A local
// has a value only while it is live, and an object only if it has escaped.
func (s *Stack) Locals(visit func(Position, func(slot int) heap.Value) bool) {
	for f := range s.Frames {
		if !f.IsOptimized() {
			bci, _ := f.getPosition()
			if !visit(Position{f.Method, bci}, func(slot int) heap.Value { return heap.Value(Activation(f.Body()).Slot(slot).U64()) }) {
				return
			}
			continue
		}
		for state := f.Safepoint.State; state != nil; state = state.Caller {
			if !visit(Position{state.Method, state.BCI}, func(slot int) heap.Value { return f.Read(state.Slots[slot]) }) {
				return
			}
		}
	}
}

// LockedSlots returns the locals that the handlers at p would unlock, innermost
// first: each such handler begins astore, aload, monitorexit.
func (p Position) LockedSlots() (slots []int) {
	body := p.Method.Body()
	for _, h := range body.Handlers {
		if h.CatchType != 0 || !h.Covers(p.BCI) {
			continue
		}
		in := bytecode.Decode(body.Bytes, h.Target)
		if in.Op == bytecode.Astore {
			in = bytecode.Decode(body.Bytes, in.Next)
		}
		if in.Op == bytecode.Aload && bytecode.Op(body.Bytes[in.Next]) == bytecode.Monitorexit {
			slots = append(slots, in.Local)
		}
	}
	return slots
}
