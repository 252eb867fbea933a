package rt

import (
	"fmt"
	"os"

	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// ErrDelayedOverflow is thrown to the caller of a method that has used the stack's reserved zone.
var ErrDelayedOverflow = model.Errorf(model.StackOverflowError, "Delayed StackOverflowError due to ReservedStackAccess annotated method")

// HandleOverflow handles a call on a full stack. It returns nil if the call may use the reserved zone.
func (t *Thread) HandleOverflow() error {
	m := t.OpenReservedZone()
	if m == nil {
		return model.StackOverflowError
	}
	fmt.Fprintf(os.Stderr, "Warning: potentially dangerous stack overflow in ReservedStackAccess annotated method %s.%s%s\n", m.Class, m.Name, m.Descriptor)
	return nil
}

// hasHeadroom reports whether there is enough stack and heap for a short call into the library.
// A call that the program has not asked for needs that: if it fails in a static initializer,
// that class of the library is erroneous from then on.
func (t *Thread) hasHeadroom() bool {
	const minFreeStackSize, minFreeUpcalls = 32 * mem.KB, 16
	return t.GetFreeSize() >= minFreeStackSize && maxUpcalls-t.upcalls >= minFreeUpcalls && !t.VM.Heap.IsNearlyFull()
}
