package deopt

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// rebuildFrames replaces f, the newest Java frame of t, by interpreter frames, and returns
// the objects that had been scalar-replaced.
//
// c2 may have inlined call and function into main, kept their variables in registers, and never
// allocated the Foo. The frame state of the safepoint gives the location of each value, from
// which rebuildFrames builds the three frames and the Foo that the interpreter would have had.
func rebuildFrames(t *rt.Thread, f stack.Frame) ([]heap.Handle, error) {
	if !f.IsOptimized() {
		ConvertBaselineFrame(t, f)
		return nil, nil
	}
	r := frameReader{Frame: f}
	err := r.reallocateObjects(t)
	// No collection occurs from here on. All values are read first, because the new frames overwrite f.
	var scopes []scope
	for state := f.Safepoint.State; state != nil; state = state.Caller {
		scopes = append(scopes, r.readScope(state))
	}
	t.Pop(f)
	if err != nil {
		releaseLocks(t, scopes)
		return nil, err
	}
	for _, s := range slices.Backward(scopes) {
		pushFrame(t, s)
	}
	return r.objects, nil
}

// ConvertBaselineFrame makes f, the newest Java frame of t and one of c1's, an interpreter frame.
// The layout is the same, so only the operands that c1 has not stored to their slots are written.
func ConvertBaselineFrame(t *rt.Thread, f stack.Frame) {
	t.SetSP(f.SP)
	activation, point := t.Interpret(f.Method), f.Safepoint
	for _, operand := range f.Code.Unflushed[point.UnflushedStart:][:point.UnflushedCount] {
		activation.Slot(int(operand.Slot)).SetU64(uint64(f.Read(operand.Location)))
	}
	activation.SetPosition(point.BCI, int(point.Depth), countResultSlots(stack.Position{Method: f.Method, BCI: point.BCI}, point.Resume))
}

// A scope is the frame state of one method, inlined or not, with the values that it names.
type scope struct {
	state *nmethod.FrameState
	slots []heap.Value
	lock  heap.Ref
}

func (s scope) position() stack.Position {
	return stack.Position{Method: s.state.Method, BCI: s.state.BCI}
}

// A frameReader reads the values that the frame states of one c2 frame name.
type frameReader struct {
	stack.Frame
	objects []heap.Handle // indexed like Safepoint.Objects
}

func (r *frameReader) readValue(l nmethod.Location) heap.Value {
	if l.Storage == nmethod.ScalarReplaced {
		return r.objects[l.N].Value()
	}
	return r.Read(l)
}

func (r *frameReader) readScope(state *nmethod.FrameState) scope {
	s := scope{state: state, slots: make([]heap.Value, len(state.Slots)), lock: r.readValue(state.Lock).Ref()}
	for i, l := range state.Slots {
		s.slots[i] = r.readValue(l)
	}
	return s
}

// pushFrame pushes the interpreter frame for s.
func pushFrame(t *rt.Thread, s scope) {
	body := s.state.Method.Body()
	activation := t.PushActivation(s.state.Method, body)
	copy(activation.Slots(body), s.slots)
	activation.Lock().Set(s.lock)
	activation.SetPosition(s.state.BCI, len(s.slots), countResultSlots(s.position(), s.state.Resume))
}

// releaseLocks unlocks the monitors of scopes whose frames could not be rebuilt. As on HotSpot,
// their exception handlers never run. A synchronized block keeps its object in a local variable.
func releaseLocks(t *rt.Thread, scopes []scope) {
	release := func(lock heap.Ref) {
		if lock != 0 {
			_ = t.VM.Monitors.Exit(t, lock) // fails only if the monitor is not held
		}
	}
	for _, s := range scopes {
		for _, slot := range s.position().LockedSlots() {
			release(s.slots[slot].Ref())
		}
		release(s.lock)
	}
}

// ResultKind returns the kind of the value that the instruction at position pushes.
func ResultKind(position stack.Position) classfile.Kind {
	instruction := bytecode.Decode(position.Method.Body().Bytes, position.BCI)
	_, result := instruction.Effect(position.Method.Pool())
	return result
}

// countResultSlots returns the size of the result that the interpreter is still to receive at position.
func countResultSlots(position stack.Position, resume nmethod.Resume) int {
	if resume == nmethod.Reexecute {
		return 0
	}
	return ResultKind(position).Slots()
}
