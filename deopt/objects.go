package deopt

import (
	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/nmethod"
)

// reallocateObjects allocates, fills and locks the objects that c2 had scalar-replaced. All are
// allocated before any is filled, because they may refer to each other. The compiled frame is still
// on the stack, so a collection finds and updates the references that are to be stored in them.
func (r *frameReader) reallocateObjects(t *rt.Thread) error {
	virtualObjects := r.Safepoint.Objects
	r.objects = make([]heap.Handle, len(virtualObjects))
	for i, virtual := range virtualObjects {
		object, err := r.allocateObject(t, virtual)
		if err != nil {
			clear(r.objects)
			return err
		}
		r.objects[i] = t.Handle(object)
	}
	var err error
	for i, virtual := range virtualObjects {
		for _, field := range virtual.Fields { // for a cached box, this stores the value that it has
			heap.Store(r.objects[i].Ref().At(int(field.Offset)), field.Kind, r.readValue(field.Value))
		}
		// No other thread has seen the object, so locking it cannot block.
		for count := int32(0); count < virtual.Locks && err == nil; count++ {
			t.WithLockReserve(func() { err = t.VM.Monitors.Enter(t, r.objects[i]) })
		}
	}
	return err
}

func (r *frameReader) allocateObject(t *rt.Thread, virtual nmethod.VirtualObject) (heap.Ref, error) {
	if box := r.findCachedBox(virtual); box != 0 {
		return box, nil
	}
	if virtual.Class.IsArray() {
		return t.Allocator.AllocateArray(virtual.Class, int(virtual.Length))
	}
	return t.Allocator.Allocate(virtual.Class)
}

// findCachedBox returns the shared box that valueOf would have returned for virtual, or 0.
func (r *frameReader) findCachedBox(virtual nmethod.VirtualObject) heap.Ref {
	if virtual.Cache == heap.Null {
		return 0
	}
	var value int64
	for _, field := range virtual.Fields { // a box has one field, which is omitted if it is zero
		value = r.Read(field.Value).Long()
		if field.Kind == classfile.Int {
			value = int64(int32(value))
		}
	}
	cache, index := virtual.Cache.Ref(), value-nmethod.FirstCachedBox
	if uint64(index) >= uint64(cache.Len()) {
		return 0
	}
	return cache.Elem(int(index))
}
