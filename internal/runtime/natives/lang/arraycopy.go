package lang

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func arraycopy(t *rt.Thread, a rt.Args) (heap.Value, error) {
	src, srcPos, dst, dstPos, n := a.Ref(0), int(a.Int(1)), a.Ref(2), int(a.Int(3)), int(a.Int(4))
	from, to := t.Registry.ClassOf(src), t.Registry.ClassOf(dst)
	if err := checkArrayTypes(from, to); err != nil {
		return 0, err
	}
	if srcPos|dstPos|n < 0 || srcPos+n > src.Len() || dstPos+n > dst.Len() {
		return 0, copyOutOfBounds(elementName(from), srcPos, src.Len(), dstPos, dst.Len(), n)
	}
	if from.IsSubtypeOf(to) {
		t.CopyElements(a.Object(0), srcPos, a.Object(2), dstPos, n)
		return 0, nil
	}
	for start, count := range t.Chunks(n, from.Log2ElementSize(), rt.Ascending) {
		src, dst = a.Ref(0), a.Ref(2)
		for i := start; i < start+count; i++ {
			element := src.Elem(srcPos + i)
			if element != 0 && !t.Registry.ClassOf(element).IsSubtypeOf(to.Component) {
				return 0, elementMismatch(from.Component, to.Component)
			}
			dst.SetElem(dstPos+i, element)
		}
	}
	return 0, nil
}

func elementName(array *model.Class) string {
	if array.Component.IsPrimitive() {
		return array.Component.Name
	}
	return "object array"
}

func checkArrayTypes(from, to *model.Class) error {
	switch {
	case !from.IsArray():
		return model.Errorf(model.ArrayStoreException, "arraycopy: source type %s is not an array", from)
	case !to.IsArray():
		return model.Errorf(model.ArrayStoreException, "arraycopy: destination type %s is not an array", to)
	case from.Component.Primitive != to.Component.Primitive:
		return model.Errorf(model.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", elementName(from), elementName(to))
	}
	return nil
}

func copyOutOfBounds(element string, srcPos, srcLen, dstPos, dstLen, n int) error {
	newBoundsError := func(what string, index, length int) error {
		return model.Errorf(model.ArrayIndexOutOfBoundsException, "arraycopy: %s index %d out of bounds for %s[%d]", what, index, element, length)
	}
	switch {
	case srcPos < 0:
		return newBoundsError("source", srcPos, srcLen)
	case dstPos < 0:
		return newBoundsError("destination", dstPos, dstLen)
	case n < 0:
		return model.Errorf(model.ArrayIndexOutOfBoundsException, "arraycopy: length %d is negative", n)
	case srcPos+n > srcLen:
		return newBoundsError("last source", srcPos+n, srcLen)
	}
	return newBoundsError("last destination", dstPos+n, dstLen)
}

func elementMismatch(from, to *model.Class) error {
	if !to.IsSubtypeOf(from) {
		return model.Errorf(model.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", from, to)
	}
	return model.Errorf(model.ArrayStoreException, "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s", from, to)
}
