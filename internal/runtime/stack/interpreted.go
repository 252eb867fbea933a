package stack

import (
	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Activation is the body of a frame in the layout that the interpreter and c1 share.
type Activation mem.Addr

// ActivationSize is the size of the body of such a frame.
func ActivationSize(b *model.Body) int { return layout.FrameSlots + layout.SlotSize*b.Slots }

// PushActivation adds an interpreted frame of m, with its slots unset.
func (s *Stack) PushActivation(m *model.Method, b *model.Body) Activation {
	a := Activation(s.Push(s.Interpreted, ActivationSize(b)))
	mem.Addr(a + layout.FrameMethod).SetU64(uint64(m.ID)) // and no lock
	return a
}

// Activation returns the newest frame, which must be interpreted.
func (s *Stack) Activation() (Activation, *model.Method) {
	a := Activation(s.SP() + arch.ReturnAddressSize)
	return a, s.Registry.Method(a.methodID())
}

// PopActivation removes the newest frame.
func (s *Stack) PopActivation(b *model.Body) { s.SetSP(s.SP().Plus(8 + ActivationSize(b))) }

// Interpret hands the newest frame, one of c1's, to the interpreter.
func (s *Stack) Interpret(m *model.Method) Activation {
	delete(s.originalPCs, s.SP())
	s.SP().SetU64(uint64(s.Interpreted))
	a := Activation(s.SP() + arch.ReturnAddressSize)
	mem.Addr(a + layout.FrameMethod).SetU32(uint32(m.ID))
	return a
}

func (a Activation) methodID() model.MethodID {
	return model.MethodID(mem.Addr(a + layout.FrameMethod).U32())
}

// Lock is the object that a synchronized method has locked.
func (a Activation) Lock() heap.Handle { return heap.Handle(a + layout.FrameLock) }

// Slots returns the locals, then the operand stack.
func (a Activation) Slots(b *model.Body) []heap.Value {
	return a.Slot(0).Slice[heap.Value](b.Slots)
}

// Slot is the address of a local or an operand.
func (a Activation) Slot(i int) mem.Addr {
	return mem.Addr(a + layout.FrameSlots).Plus(i * layout.SlotSize)
}

// SetPosition stores the current instruction, the slots in use, and the slots
// that the result of a call in progress will take.
func (a Activation) SetPosition(bci classfile.BCI, depth, resultSlots int) {
	mem.Addr(a + layout.FrameBCI).SetU64(uint64(uint32(bci)) | uint64(depth<<2|resultSlots)<<32)
}

// Position returns what SetPosition stored.
func (a Activation) Position() (bci classfile.BCI, depth, resultSlots int) {
	word := mem.Addr(a + layout.FrameBCI).U64()
	return classfile.BCI(word), int(word >> 34), int(word >> 32 & 3)
}
