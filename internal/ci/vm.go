package ci

import (
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
)

// VM is the part of the running VM that c2 uses to fold constants and to expand intrinsics.
type VM struct {
	Registry *model.Registry
	Boot     *model.Loader
	Known    *model.WellKnown

	// ReadHeap calls read while no object can move. A heap.Ref is valid only during that call.
	ReadHeap func(read func())
	// GetMirroredClass returns the class that a java.lang.Class represents.
	GetMirroredClass func(mirror heap.Ref) *model.Class
	// GetPreallocatedException returns the exception that a check throws once it fails often, or heap.Null.
	GetPreallocatedException func(check profile.Reason) heap.Handle
	// GetOptimizedSize returns the size of a method's own c2 code, or 0 if it has none.
	GetOptimizedSize func(*model.Method) int
}

// NewConstantHandle returns a global handle of object that the nmethod owns. It must be called within VM.ReadHeap.
func (t *Task) NewConstantHandle(object heap.Ref) heap.Handle {
	handle := t.VM.Registry.GlobalHandles.New(heap.Strong, object)
	t.ConstantHandles = append(t.ConstantHandles, handle)
	return handle
}

// FreeConstantHandles frees each handle of the nmethod for which isUnused is true.
func (t *Task) FreeConstantHandles(isUnused func(heap.Handle) bool) {
	t.VM.ReadHeap(func() {
		t.ConstantHandles = slices.DeleteFunc(t.ConstantHandles, func(handle heap.Handle) bool {
			if !isUnused(handle) {
				return false
			}
			t.VM.Registry.GlobalHandles.Free(handle)
			return true
		})
	})
}
