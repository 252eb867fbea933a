package stack

import (
	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

// Frame is a physical frame of a Java method.
type Frame struct {
	SP        mem.Addr // of its pc
	PC        mem.Addr
	Method    *model.Method
	Code      *nmethod.Nmethod // nil if interpreted
	Safepoint *nmethod.Safepoint
	Registers mem.Addr // where they are saved, if the frame has called the runtime
}

// Body is the frame without its pc: the stack pointer of compiled code.
func (f *Frame) Body() mem.Addr { return f.SP + arch.ReturnAddressSize }

// End is the SP of the caller's frame.
func (f *Frame) End() mem.Addr {
	if f.Code != nil {
		return f.Body().Plus(f.Code.FrameSize)
	}
	return f.Body().Plus(ActivationSize(f.Method.Body()))
}

// IsOptimized reports whether the frame is one of c2's.
func (f *Frame) IsOptimized() bool { return f.Code != nil && f.Safepoint.Optimized != nil }

// GetResume says how the interpreter would go on from the safepoint of a compiled frame.
func (f *Frame) GetResume() nmethod.Resume {
	if f.IsOptimized() {
		return f.Safepoint.State.Resume
	}
	return f.Safepoint.Resume
}

// IsRedirected reports whether the frame is to be deoptimized when control comes back to it.
func (f *Frame) IsRedirected() bool { return mem.Addr(f.SP.U64()) != f.PC }

// Register is the address of a saved register.
func (f *Frame) Register(n int) mem.Addr { return f.Registers.Plus(arch.RegisterSize * n) }

// Read returns the value at a location that is not scalar-replaced.
func (f *Frame) Read(l nmethod.Location) heap.Value {
	switch l.Storage {
	case nmethod.Register:
		return heap.Value(f.Register(int(l.N)).U64())
	case nmethod.StackSlot:
		return heap.Value(f.Body().Plus(int(l.N)).U64())
	case nmethod.Constant:
		if l.Kind == classfile.Reference {
			return heap.Handle(l.N).Value()
		}
		return heap.Value(l.N)
	}
	return 0
}

// getPosition returns the bci and the slots in use of a frame that is not optimized.
func (f *Frame) getPosition() (bci classfile.BCI, depth int) {
	if f.Code != nil {
		return f.Safepoint.BCI, int(f.Safepoint.Depth)
	}
	bci, depth, _ = Activation(f.Body()).Position()
	return bci, depth
}
