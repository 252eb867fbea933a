package nmethod

import (
	"gvm/classfile"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
)

// Service is the operation that compiled code requests from the runtime at a safepoint. The
// operands, listed below, are in the two scratch registers, and the result is returned in the first.
type Service uint8

const (
	JavaCall      Service = iota // a call of a Java method, not of the runtime
	Poll                         // a safepoint has been requested, or the stack is full
	Trap                         // a guard has failed
	NewInstance                  // class table
	NewArray                     // class table, length
	NewMultiArray                // class table, dimensions; the lengths are in the argument buffer
	MonitorEnter                 // object
	Throw                        // exception
	Resolve                      // c1: address of the resolution slot
	HotMethod                    // c1: the invocation counter has reached a multiple of its period
	HotLoop                      // c1: the back-edge counter has reached a multiple of its period
)

func (s Service) String() string {
	return [...]string{"call", "safepoint", "uncommon_trap", "new_instance", "new_array", "multianewarray",
		"monitorenter", "throw", "resolve", "counter_overflow", "counter_overflow"}[s]
}

// Resume specifies how the interpreter continues from a frame state.
type Resume uint8

const (
	Reexecute Resume = iota // the instruction has not begun
	After                   // it has popped its operands, and its result is still to be pushed
)

// Safepoint is a point where a frame can be inspected, collected or deoptimized: the
// return address of a call.
type Safepoint struct {
	PC      uint32 // offset in the code
	Service Service
	Reason  profile.Reason
	Action  profile.Action
	Resume  Resume        // of a c1 frame
	BCI     classfile.BCI // in the innermost method

	// A c1 frame has the interpreter's layout, so only these are needed to convert it.
	Depth                          int32  // slots in use, locals included
	UnflushedStart, UnflushedCount uint32 // the range of Nmethod.Unflushed: operands not yet in their slots

	*Optimized // nil in c1 code
}

// Optimized describes a c2 frame at a safepoint.
type Optimized struct {
	State   *FrameState
	Objects []VirtualObject

	// The reference map. It is separate from State, because code also holds references that are in no Java variable.
	RefRegisters uint64 // bit n is set if general register n holds a reference
	RefSlots     []int32

	Handler uint32 // offset of the exception handler for this safepoint, or 0
	Unwinds bool   // an exception here only pops the frame: there is no handler and no lock
}

// SlotValue is the location of the value of an interpreter slot.
type SlotValue struct {
	Slot int32
	Location
}

// EachConstant visits the handles of the object constants that deoptimization at the safepoint would read.
func (o *Optimized) EachConstant(visit func(heap.Handle)) {
	visitLocation := func(l Location) {
		if l.Storage == Constant && l.Kind == classfile.Reference && l.N != 0 {
			visit(heap.Handle(l.N))
		}
	}
	for state := o.State; state != nil; state = state.Caller {
		visitLocation(state.Lock)
		for _, l := range state.Slots {
			visitLocation(l)
		}
	}
	for _, object := range o.Objects {
		visitLocation(Location{Storage: Constant, Kind: classfile.Reference, N: int64(object.Cache)})
		for _, field := range object.Fields {
			visitLocation(field.Value)
		}
	}
}
