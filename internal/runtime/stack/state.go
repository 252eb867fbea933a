package stack

import (
	"gvm/classfile"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// State says where the frame's values are, whichever tier it is of. That of an
// optimized frame is the compiler's; any other has its values in their slots.
func (f *Frame) State() *nmethod.FrameState {
	if f.IsOptimized() {
		return f.Safepoint.State
	}
	bci, depth := f.getPosition()
	s := &nmethod.FrameState{Method: f.Method, BCI: bci, Resume: nmethod.After}
	if f.Method.IsSynchronized() {
		s.Lock = nmethod.Location{Storage: nmethod.StackSlot, Kind: classfile.Reference, N: layout.FrameLock}
	}
	body := f.Method.Body()
	if body.Code == nil {
		return s
	}
	flow := f.Method.Flow()
	kinds, live := flow.KindsAt(bci), flow.LiveAt(bci)
	s.Slots = make([]nmethod.Location, min(depth, len(kinds)))
	for i := range s.Slots {
		l := nmethod.Location{Storage: nmethod.StackSlot, Kind: kinds[i], N: int64(layout.FrameSlots + i*layout.SlotSize)}
		// Deoptimization clears a dead local, so a dead local is reported only if it is not zero.
		if l.Kind != classfile.Void && (i >= body.MaxLocals || live.Has(i) || f.Read(l)<<(64-8*l.Kind.Size()) != 0) {
			s.Slots[i] = l
		}
	}
	if f.Code != nil {
		s.Resume = f.Safepoint.Resume
		for _, v := range f.Code.Unflushed[f.Safepoint.UnflushedStart:][:f.Safepoint.UnflushedCount] {
			if kind := kinds[v.Slot]; kind != classfile.Void {
				s.Slots[v.Slot] = nmethod.Location{Storage: v.Storage, Kind: kind, N: v.N}
			}
		}
	}
	return s
}
