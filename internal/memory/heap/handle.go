package heap

import (
	"gvm/internal/memory/mem"
)

// Handle is the address of a reference that the collector keeps up to date: a
// global handle, a slot of a frame, or one of a thread's local handles. Null stands for
// the null reference.
type Handle mem.Addr

// Null is the handle of no object.
const Null Handle = 0

// Ref returns the object's present reference.
func (h Handle) Ref() Ref {
	if h == Null {
		return 0
	}
	return LoadRef(mem.Addr(h))
}

// Value returns the object as an operand.
func (h Handle) Value() Value { return Value(h.Ref()) }

// Set makes h, which must not be Null, hold r.
func (h Handle) Set(r Ref) { mem.Addr(h).SetU32(uint32(r)) }
