package stack

import (
	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// EachRoot visits the address of every reference that the thread holds, once.
func (s *Stack) EachRoot(visit func(mem.Addr)) {
	visit(mem.Addr(s.Current()))
	visit(mem.Addr(s.Pending()))
	s.handles.visitAll(visit)
	for entry := s.Word(layout.ThreadLockTop); entry > s.locks; entry -= layout.LockSize {
		visit(entry + layout.LockObject)
	}
	for f := range s.Frames {
		if f.IsOptimized() {
			f.eachMappedRoot(visit)
		} else {
			f.eachSlotRoot(visit)
		}
	}
}

// eachMappedRoot uses the map that the register allocator made.
func (f *Frame) eachMappedRoot(visit func(mem.Addr)) {
	for _, offset := range f.Safepoint.RefSlots {
		visit(f.Body().Plus(int(offset)))
	}
	if f.Registers == 0 {
		return
	}
	for register := range arch.RegisterSet(f.Safepoint.RefRegisters).All {
		visit(f.Register(register))
	}
}

// eachSlotRoot uses the analysis of the bytecode. The frame of a native method
// holds just its arguments, one to a slot.
func (f *Frame) eachSlotRoot(visit func(mem.Addr)) {
	a, body := Activation(f.Body()), f.Method.Body()
	if f.Method.IsSynchronized() {
		visit(mem.Addr(a.Lock()))
	}
	kinds := body.Params
	if body.Code != nil {
		bci, depth := f.getPosition()
		kinds = f.Method.KindsAt(bci)
		kinds = kinds[:min(depth, len(kinds))]
	}
	for i, kind := range kinds {
		if kind == classfile.Reference {
			visit(a.Slot(i))
		}
	}
}
