package reflect

import (
	"slices"
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

func registerArray(n rt.Natives) {
	bind := n.Of("java/lang/reflect/Array")
	bind("getLength", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if _, err := getComponentType(t, a.Object(0)); err != nil {
			return 0, err
		}
		return heap.Value(a.Ref(0).Len()), nil
	})
	bind("get", newElementNative(func(t *rt.Thread, _ rt.Args, element mem.Addr, component *model.Class) (heap.Value, error) {
		return rt.Return(t.Objects.Box(component.Primitive, heap.Load(element, component.Primitive)))
	}))
	bind("set", newElementNative(setBoxed))
	for _, name := range []string{"Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double"} {
		bind("get"+name, newPrimitiveElementNative(getPrimitive))
		bind("set"+name, newPrimitiveElementNative(setPrimitive))
	}
	bind("newArray", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return allocate(t, t.Mirrors.GetClass(a.Object(0)), a.Value(1))
	}, 0))
	bind("multiNewArray", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		var lengths []heap.Value
		for _, n := range heap.Elements[int32](a.Ref(1)) {
			lengths = append(lengths, heap.Int(n))
		}
		return allocate(t, t.Mirrors.GetClass(a.Object(0)), lengths...)
	}, 0, 1))
}

func getComponentType(t *rt.Thread, array heap.Handle) (*model.Class, error) {
	if array == heap.Null {
		return nil, model.NullPointerException
	}
	if c := t.ClassOf(array); c.IsArray() {
		return c.Component, nil
	}
	return nil, model.Errorf(model.IllegalArgumentException, "Argument is not an array")
}

type elementFunc func(t *rt.Thread, a rt.Args, element mem.Addr, component *model.Class) (heap.Value, error)

// newElementNative adapts a function of one element to a native that takes an array and an index.
func newElementNative(f elementFunc) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		component, err := getComponentType(t, a.Object(0))
		if err != nil {
			return 0, err
		}
		if uint32(a.Int(1)) >= uint32(a.Ref(0).Len()) {
			return 0, model.ArrayIndexOutOfBoundsException
		}
		return f(t, a, a.Ref(0).Data().Plus(int(a.Int(1))*component.Primitive.Size()), component)
	}
}

// newPrimitiveElementNative is newElementNative for an array of primitives. It checks the type before the index.
func newPrimitiveElementNative(f elementFunc) rt.NativeFunc {
	access := newElementNative(f)
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if component, _ := getComponentType(t, a.Object(0)); component != nil && !component.IsPrimitive() {
			return 0, model.Errorf(model.IllegalArgumentException, "Argument is not an array of primitive type")
		}
		return access(t, a)
	}
}

func getPrimitive(_ *rt.Thread, a rt.Args, element mem.Addr, component *model.Class) (heap.Value, error) {
	return widen(heap.Load(element, component.Primitive), component.Primitive, a.Method.Body().Result)
}

func setPrimitive(_ *rt.Thread, a rt.Args, element mem.Addr, component *model.Class) (heap.Value, error) {
	v, err := widen(a.Value(2), a.Method.Body().Params[2], component.Primitive)
	if err == nil {
		heap.Store(element, component.Primitive, v)
	}
	return 0, err
}

func setBoxed(t *rt.Thread, a rt.Args, element mem.Addr, component *model.Class) (v heap.Value, err error) {
	v = a.Value(2)
	if component.IsPrimitive() {
		v, err = unbox(t, a.Object(2), component.Primitive)
	} else if v.Ref() != 0 && !t.ClassOf(a.Object(2)).IsSubtypeOf(component) {
		err = model.Errorf(model.IllegalArgumentException, "array element type mismatch")
	}
	if err == nil {
		heap.Store(element, component.Primitive, v)
	}
	return 0, err
}

func allocate(t *rt.Thread, c *model.Class, lengths ...heap.Value) (_ heap.Value, err error) {
	if i := slices.IndexFunc(lengths, func(n heap.Value) bool { return n.Int() < 0 }); i >= 0 {
		return 0, model.Errorf(model.NegativeArraySizeException, "%d", lengths[i].Int())
	}
	dimensions := len(lengths) + len(c.Name) - len(strings.TrimLeft(c.Name, "["))
	if c.Primitive == classfile.Void || len(lengths) == 0 || dimensions > classfile.MaxDimensions {
		return 0, model.IllegalArgumentException
	}
	for range lengths {
		c, err = t.Resolver.ArrayOf(c)
		if err != nil {
			return 0, err
		}
	}
	array, err := t.Allocator.AllocateMultiArray(c, lengths)
	return array.Value(), err
}
