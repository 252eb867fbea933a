package rt

import (
	"math"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// An Allocator allocates for one thread, from its allocation buffer if it can. It returns raw
// references, for the interpreter and for compiled code; Go code uses [ObjectFactory].
type Allocator struct {
	thread         *Thread
	bufferSize     int // of the next allocation buffer
	allocatedBytes int // including the unused part of the current buffer
	slowPathCount  int // counted only under -XX:+GCALot
}

const (
	minBuffer = 8 * mem.KB
	maxBuffer = 128 * mem.KB // zeroed in one go, and still in the cache when it is used

	maxArrayLength = math.MaxInt32 - 2
)

var (
	errHeapSpace   = model.Errorf(model.OutOfMemoryError, "Java heap space")
	errArrayLength = model.Errorf(model.OutOfMemoryError, "Requested array size exceeds VM limit")
)

// Allocate returns a zeroed instance of c, which the caller has initialized.
func (al *Allocator) Allocate(c *model.Class) (heap.Ref, error) {
	return al.allocate(allocation{class: c, size: c.Size})
}

// AllocateArray returns a zeroed array of the array class c.
func (al *Allocator) AllocateArray(c *model.Class, n int) (heap.Ref, error) {
	switch {
	case n < 0:
		return 0, model.Errorf(model.NegativeArraySizeException, "%d", n)
	case n > maxArrayLength:
		return 0, errArrayLength
	}
	return al.allocate(allocation{class: c, size: heap.ArraySize(n, c.Log2ElementSize()), length: n})
}

// An allocation describes an object to allocate.
type allocation struct {
	class  *model.Class
	size   int // in bytes
	length int // of an array; 0 for an instance
}

// writeHeader makes the zeroed memory at a an object that the collector can scan.
func (request allocation) writeHeader(a mem.Addr) heap.Ref {
	(a + layout.ObjectClass).SetLow(request.class.Table)
	if request.length != 0 {
		(a + layout.ArrayLength).SetU32(uint32(request.length))
	}
	return heap.RefTo(a)
}

func (al *Allocator) allocate(request allocation) (heap.Ref, error) {
	t := al.thread
	t.MayBlock()
	a := t.Word(layout.ThreadTop)
	if a.Plus(request.size) > t.Word(layout.ThreadEnd) {
		return al.allocateSlow(request)
	}
	t.SetWord(layout.ThreadTop, a.Plus(request.size))
	return request.writeHeader(a), nil
}

// A newObject has its header and a handle, so its thread may block, but it is not ready for use.
type newObject struct {
	handle    heap.Handle // Null if there was no space
	origin    heap.Ref    // where it was allocated
	dirtySize int         // bytes from its start that may not be zero, if it is a long array
}

// allocateSlow runs increasingly thorough collections until the request fits. It retries after each
// one before the world resumes, so that no other thread can take the freed space first.
func (al *Allocator) allocateSlow(request allocation) (heap.Ref, error) {
	t := al.thread
	defer t.Release(t.Scope())
	t.Poll() // for Go code that allocates in a loop
	if t.VM.GCALot {
		al.collectALot()
	}
	var obj newObject
	tryAllocate := func(justCollected bool) bool {
		obj = al.tryAllocate(request, justCollected)
		return obj.handle != heap.Null
	}
	kind := gc.Young
	if t.VM.Heap.IsLarge(request.size) {
		kind = gc.Full
	}
	tryAllocate(false)
	for ; obj.handle == heap.Null && kind <= gc.FullClearSoft; kind++ {
		if t.VM.Heap.NeedsShiftedReferences(request.size) {
			t.GC.enableShiftedReferences()
			tryAllocate(true)
			if obj.handle != heap.Null {
				break
			}
		}
		t.GC.collect(collectionRequest{kind: kind, isRedundant: func() bool { return tryAllocate(false) }, afterCollection: func() { tryAllocate(true) }})
	}
	if obj.handle == heap.Null {
		return 0, errHeapSpace
	}
	return al.finishAllocation(request, obj), nil
}

// tryAllocate neither collects nor blocks.
func (al *Allocator) tryAllocate(request allocation, justCollected bool) (obj newObject) {
	t := al.thread
	var a mem.Addr
	if request.size > chunkSize {
		a, obj.dirtySize = t.VM.Heap.AllocateUncleared(request.size, justCollected)
		if a != 0 {
			al.allocatedBytes += request.size
		}
	} else {
		a = al.allocateInEden(request.size)
	}
	if a == 0 {
		return obj
	}
	switch {
	case obj.dirtySize == 0:
	case request.class.IsArray():
		mem.Clear(a, layout.ArrayData)
		if request.class.Shape == layout.ShapeRefArray {
			request.class = t.VM.PrimitiveArray(classfile.Int) // of the same size, and the collector ignores its elements
		}
	default:
		mem.Clear(a, obj.dirtySize)
		obj.dirtySize = 0
	}
	obj.origin = request.writeHeader(a)
	obj.handle = t.Handle(obj.origin)
	return obj
}

// finishAllocation clears the elements of a long array, with safepoint polls, and gives it its class.
func (al *Allocator) finishAllocation(request allocation, obj newObject) heap.Ref {
	for offset, size := range al.thread.Chunks(obj.dirtySize-layout.ArrayData, 0, Ascending) {
		mem.Clear(obj.handle.Ref().Data().Plus(offset), size)
	}
	r := obj.handle.Ref()
	r.At(layout.ObjectClass).SetLow(request.class.Table)
	if r != obj.origin && request.class.Shape != layout.ShapePrimitiveArray {
		heap.MarkCardsDirty(r.Addr(), request.size) // it may be old now, and compiled code initializes a new object without card marks
	}
	return r
}

// allocateInEden returns size zeroed bytes, or 0. It may start a new allocation buffer after them.
func (al *Allocator) allocateInEden(size int) mem.Addr {
	t := al.thread
	al.bufferSize = min(max(2*al.bufferSize, minBuffer), maxBuffer)
	bufferSize := al.bufferSize
	if size > bufferSize/8 || t.VM.GCALot {
		bufferSize = size // keep the present buffer for the small objects to come
	}
	r, _ := t.VM.Heap.AllocateYoung(size, bufferSize)
	al.allocatedBytes += r.Size()
	if r.Size() > size {
		al.retireBuffer()
		t.SetWord(layout.ThreadTop, r.Start.Plus(size))
		t.SetWord(layout.ThreadEnd, r.End)
	}
	return r.Start
}

// retireBuffer discards the rest of the allocation buffer.
func (al *Allocator) retireBuffer() {
	al.allocatedBytes = al.GetAllocatedBytes()
	al.thread.SetWord(layout.ThreadTop, 0)
	al.thread.SetWord(layout.ThreadEnd, 0)
}

// AllocateMultiArray is multianewarray, for the array class c.
func (al *Allocator) AllocateMultiArray(c *model.Class, lengths []heap.Value) (heap.Ref, error) {
	t := al.thread
	for _, n := range lengths {
		if n.Int() < 0 {
			return al.AllocateArray(c, int(n.Int()))
		}
	}
	if len(lengths) == 1 {
		return al.AllocateArray(c, int(lengths[0].Int()))
	}
	defer t.Release(t.Scope())
	array, err := t.Objects.NewArrayOf(c.Component, int(lengths[0].Int()), func(int) (heap.Handle, error) {
		r, err := al.AllocateMultiArray(c.Component, lengths[1:])
		return t.Handle(r), err
	})
	return array.Ref(), err
}

// RegisterFinalizer queues obj for finalization if its class has a finalizer.
func (t *Thread) RegisterFinalizer(obj heap.Handle) error {
	if !t.ClassOf(obj).HasFinalizer {
		return nil
	}
	_, err := t.CallStatic("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", obj)
	return err
}

// GetAllocatedBytes returns the size of all that the thread has allocated. It must be
// the caller, or stopped.
func (al *Allocator) GetAllocatedBytes() int {
	return al.allocatedBytes - int(al.thread.Word(layout.ThreadEnd)-al.thread.Word(layout.ThreadTop))
}
