package regalloc

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/memory/heap"
	"gvm/nmethod"
)

// safepointBuilder keeps the previous records, so that equal frame states and reference maps are shared.
type safepointBuilder struct {
	last      map[*ir.State]*nmethod.FrameState
	lastSlots []int32
	buffer    []nmethod.Location

	virtuals []*ir.Value // of the safepoint being described
}

// describeSafepoint says where the values of v's state are now, and where all references are.
func (a *allocator) describeSafepoint(v *ir.Value) *nmethod.Optimized {
	a.safepoints.virtuals = a.safepoints.virtuals[:0]
	safepoint := &nmethod.Optimized{State: a.describeFrameState(v.State), Unwinds: v.Has(ir.Unwinds)}
	for n := 0; n < len(a.safepoints.virtuals); n++ {
		virtual := a.safepoints.virtuals[n]
		layout := virtual.Layout
		fields := layout.Fields
		object := nmethod.VirtualObject{Class: virtual.Class, Length: int32(len(fields)), Locks: int32(virtual.Aux)}
		if layout.Cache != nil {
			object.Cache = heap.Handle(layout.Cache.Aux)
		}
		for i, field := range virtual.Args {
			if !field.Is(0) {
				object.Fields = append(object.Fields, nmethod.VirtualField{Offset: int32(fields[i].Offset), Kind: fields[i].Kind, Value: a.describeLocation(field)})
			}
		}
		safepoint.Objects = append(safepoint.Objects, object)
	}

	for r, held := range a.contents {
		if held != nil && held.Kind == ir.Reference {
			safepoint.RefRegisters |= 1 << r
		}
	}
	var buffer [32]int32
	slots := buffer[:0]
	for id := range a.inSlot.all {
		if a.values[id].Kind == ir.Reference {
			slots = append(slots, a.slotOf(a.values[id]).Slot)
		}
	}
	if !slices.Equal(slots, a.safepoints.lastSlots) {
		a.safepoints.lastSlots = slices.Clone(slots)
	}
	safepoint.RefSlots = a.safepoints.lastSlots
	return safepoint
}

func (a *allocator) describeFrameState(s *ir.State) *nmethod.FrameState {
	if s == nil {
		return nil
	}
	caller := a.describeFrameState(s.Caller)
	locations := a.safepoints.buffer[:0]
	for _, v := range s.Slots {
		locations = append(locations, a.describeLocation(v))
	}
	a.safepoints.buffer = locations
	slots, lock := locations[:len(locations)-1], locations[len(locations)-1]
	if last := a.safepoints.last[s]; last != nil && last.Caller == caller && last.Lock == lock && slices.Equal(last.Slots, slots) {
		return last
	}
	if a.safepoints.last == nil {
		a.safepoints.last = map[*ir.State]*nmethod.FrameState{}
	}
	a.safepoints.last[s] = &nmethod.FrameState{Method: s.Method, BCI: s.BCI, Resume: s.Resume, Slots: slices.Clone(slots), Lock: lock, Caller: caller}
	return a.safepoints.last[s]
}

func (a *allocator) describeLocation(v *ir.Value) nmethod.Location {
	switch {
	case v == nil:
		return nmethod.Location{}
	case v.IsConst():
		return nmethod.Location{Storage: nmethod.Constant, Kind: v.Kind, N: v.Aux}
	case v.Op == ir.Virtual:
		if !slices.Contains(a.safepoints.virtuals, v) {
			a.safepoints.virtuals = append(a.safepoints.virtuals, v)
		}
		return nmethod.Location{Storage: nmethod.ScalarReplaced, Kind: v.Kind, N: int64(slices.Index(a.safepoints.virtuals, v))}
	}
	// A slot is preferred: it does not change, so more frame states can be shared.
	if a.inSlot.has(v.ID) {
		return nmethod.Location{Storage: nmethod.StackSlot, Kind: v.Kind, N: int64(a.slotOf(v).Slot)}
	}
	r := a.regOf(v)
	if r == NoReg {
		panic("regalloc: " + v.Definition() + " has no register and no slot")
	}
	return nmethod.Location{Storage: nmethod.Register, Kind: v.Kind, N: int64(r)}
}
