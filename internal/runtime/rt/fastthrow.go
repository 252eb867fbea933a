package rt

import (
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
)

// preallocatedExceptions holds a global handle for each check that can throw. It refers to the
// exception that optimized code throws where the check fails often. As on HotSpot, that exception has
// neither a message nor a stack trace.
type preallocatedExceptions [profile.Div0Check + 1]atomic.Uintptr

var exceptionClassByCheck = [...]model.Throwable{
	profile.NullCheck: model.NullPointerException, profile.RangeCheck: model.ArrayIndexOutOfBoundsException,
	profile.ClassCheck: model.ClassCastException, profile.ArrayCheck: model.ArrayStoreException, profile.Div0Check: model.ArithmeticException,
}

// FastThrown returns the shared exception of a check, or Null if there is none yet.
func (vm *Runtime) FastThrown(check profile.Reason) heap.Handle {
	return heap.Handle(vm.preallocated[check].Load())
}

// PrepareFastThrow allocates the shared exception of check if necessary, and reports whether it
// exists. It returns false for a check that does not throw.
func (t *Thread) PrepareFastThrow(check profile.Reason) bool {
	if int(check) >= len(exceptionClassByCheck) || exceptionClassByCheck[check] == "" {
		return false
	}
	// The check has thrown before, so the exception class is loaded.
	if c := t.VM.Boot.Find(string(exceptionClassByCheck[check])); t.VM.FastThrown(check) == heap.Null && c != nil && c.IsInitialized() {
		if exception, err := t.Allocator.Allocate(c); err == nil {
			t.VM.preallocated[check].Store(uintptr(t.VM.Heap.GlobalHandles.New(heap.Strong, exception)))
		}
	}
	return t.VM.FastThrown(check) != heap.Null
}
