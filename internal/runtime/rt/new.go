package rt

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
)

// An ObjectFactory creates objects and arrays for Go code. Unlike [Allocator], it initializes
// their classes and returns local handles.
type ObjectFactory struct{ thread *Thread }

// New returns a zeroed instance of c, after initializing c.
func (factory ObjectFactory) New(c *model.Class) (heap.Handle, error) {
	t := factory.thread
	if err := t.Initialize(c); err != nil {
		return heap.Null, err
	}
	r, err := t.Allocator.Allocate(c)
	return t.Handle(r), err
}

// NewBoot returns an instance of a boot class on which no constructor has run.
func (factory ObjectFactory) NewBoot(class string) (heap.Handle, error) {
	c, err := factory.thread.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	return factory.New(c)
}

// NewArray returns a zeroed array with the given component type.
func (factory ObjectFactory) NewArray(component *model.Class, n int) (heap.Handle, error) {
	t := factory.thread
	c, err := t.Resolver.ArrayOf(component)
	if err != nil {
		return heap.Null, err
	}
	r, err := t.Allocator.AllocateArray(c, n)
	return t.Handle(r), err
}

// GetPrimitiveArrayClass returns the class of arrays of a primitive kind.
func (factory ObjectFactory) GetPrimitiveArrayClass(kind classfile.Kind) (*model.Class, error) {
	component, err := factory.thread.Resolver.Primitive(kind)
	if err != nil {
		return nil, err
	}
	return factory.thread.Resolver.ArrayOf(component)
}

// NewPrimitiveArray returns an array of a primitive kind that holds a copy of elements.
func NewPrimitiveArray[T mem.Word](t *Thread, kind classfile.Kind, elements []T) (heap.Handle, error) {
	c, err := t.Objects.GetPrimitiveArrayClass(kind)
	if err != nil {
		return heap.Null, err
	}
	r, err := t.Allocator.AllocateArray(c, len(elements))
	if err == nil {
		copy(heap.Elements[T](r), elements)
	}
	return t.Handle(r), err
}

// NewBytes returns a byte array that holds a copy of data.
func (factory ObjectFactory) NewBytes(data []byte) (heap.Handle, error) {
	return NewPrimitiveArray(factory.thread, classfile.Byte, data)
}

// NewArrayOf returns a reference array whose elements are made by element.
func (factory ObjectFactory) NewArrayOf(component *model.Class, n int, element func(i int) (heap.Handle, error)) (heap.Handle, error) {
	array, err := factory.NewArray(component, n)
	for i := 0; i < n && err == nil; i++ {
		scope := factory.thread.Scope()
		var e heap.Handle
		e, err = element(i)
		if err == nil {
			array.Ref().SetElem(i, e.Ref())
		}
		factory.thread.Release(scope)
	}
	return array, err
}

// MapArray returns an array of a boot class, with an element made of each value.
func MapArray[T any](t *Thread, class string, values []T, element func(T) (heap.Handle, error)) (heap.Handle, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	return t.Objects.NewArrayOf(c, len(values), func(i int) (heap.Handle, error) { return element(values[i]) })
}

// NewArrayFrom returns an array of a boot class that holds the given objects.
func (factory ObjectFactory) NewArrayFrom(class string, elements []heap.Handle) (heap.Handle, error) {
	return MapArray(factory.thread, class, elements, func(h heap.Handle) (heap.Handle, error) { return h, nil })
}

// Box returns a new wrapper of a primitive, a handle of a reference, or null for void.
func (factory ObjectFactory) Box(kind classfile.Kind, v heap.Value) (heap.Handle, error) {
	switch kind {
	case classfile.Void:
		return heap.Null, nil
	case classfile.Reference:
		return factory.thread.Handle(v.Ref()), nil
	}
	box, err := factory.NewBoot(kind.Wrapper())
	if err == nil {
		factory.thread.Fields.Set(box, "value", v)
	}
	return box, err
}

// NewDirectBuffer returns a ByteBuffer over memory that it does not own.
func (factory ObjectFactory) NewDirectBuffer(start mem.Addr, size int) (heap.Handle, error) {
	const class = "java/nio/DirectByteBuffer"
	c, err := factory.thread.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	descriptor := "(JJ)V"
	if c.DeclaredMethod("<init>", descriptor) == nil {
		descriptor = "(JI)V"
	}
	return factory.thread.Construct(class, descriptor, heap.Value(start), heap.Value(size))
}
