package reflect

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerCalls(n rt.Natives) {
	const pkg = "jdk/internal/reflect/"
	n.Of(pkg+"NativeMethodAccessorImpl", pkg+"DirectMethodHandleAccessor$NativeAccessor")("invoke0", invoke)
	n.Of(pkg+"NativeConstructorAccessorImpl", pkg+"DirectConstructorHandleAccessor$NativeAccessor")("newInstance0", newInstance)
}

func invoke(t *rt.Thread, a rt.Args) (heap.Value, error) {
	m, receiver := MethodOf(t, a.Object(0)), a.Object(1)
	if err := t.Initialize(m.Class); err != nil {
		return 0, err
	}
	var args []rt.Arg
	if !m.IsStatic() {
		if receiver == heap.Null {
			return 0, model.NullPointerException
		}
		c := t.ClassOf(receiver)
		if !c.IsSubtypeOf(m.Class) {
			return 0, model.Errorf(model.IllegalArgumentException, "object is not an instance of declaring class")
		}
		var err error
		m, err = t.Registry.Dispatch(c, m.Record)
		if err != nil {
			return 0, wrapTargetException(t, err)
		}
		args = append(args, receiver)
	}
	result, err := call(t, m, args, a.Object(0), a.Object(2))
	if err != nil {
		return 0, err
	}
	return rt.Return(t.Objects.Box(m.Body().Result, result))
}

func newInstance(t *rt.Thread, a rt.Args) (heap.Value, error) {
	m := MethodOf(t, a.Object(0))
	obj, err := Instantiate(t, m.Class)
	if err == nil {
		_, err = call(t, m, []rt.Arg{obj}, a.Object(0), a.Object(1))
	}
	return obj.Value(), err
}

// Instantiate returns an instance of c on which no constructor has run.
func Instantiate(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	switch {
	case c.File == nil || c.IsAbstract():
		return heap.Null, &model.Error{Class: model.InstantiationException, Message: c.String()}
	case c == t.VM.Known.Class:
		return heap.Null, &model.Error{Class: "java/lang/IllegalAccessException", Message: c.String()}
	}
	return t.Objects.New(c)
}

// call runs m with args and then the boxed ones, which must suit the parameter types of executable.
func call(t *rt.Thread, m *model.Method, args []rt.Arg, executable, boxed heap.Handle) (heap.Value, error) {
	types, given := t.Fields.Get(executable, "parameterTypes").Ref(), 0
	if boxed != heap.Null {
		given = boxed.Ref().Len()
	}
	if given != types.Len() {
		return 0, model.Errorf(model.IllegalArgumentException, "wrong number of arguments")
	}
	for i := range given {
		arg, expected := t.Handle(boxed.Ref().Elem(i)), t.VM.Mirrored(types.Elem(i))
		switch {
		case expected.IsPrimitive():
			v, err := unbox(t, arg, expected.Primitive)
			if err != nil {
				return 0, err
			}
			args = append(args, v)
		case arg != heap.Null && !t.ClassOf(arg).IsSubtypeOf(expected):
			return 0, errTypeMismatch
		default:
			args = append(args, arg)
		}
	}
	result, err := t.Call(m, args...)
	if err != nil {
		return 0, wrapTargetException(t, err)
	}
	return result, nil
}

func wrapTargetException(t *rt.Thread, err error) error {
	return t.ThrowNew("java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", t.Catch(err))
}

var errTypeMismatch = model.Errorf(model.IllegalArgumentException, "argument type mismatch")

// unbox returns the value in a wrapper, widened to a primitive kind.
func unbox(t *rt.Thread, box heap.Handle, to classfile.Kind) (heap.Value, error) {
	if box == heap.Null {
		return 0, model.IllegalArgumentException
	}
	for from := classfile.Boolean; from < classfile.Reference; from++ {
		if t.ClassOf(box).Is(from.Wrapper()) {
			return widen(t.Fields.Get(box, "value"), from, to)
		}
	}
	return 0, errTypeMismatch
}

// widen is an identity or a widening primitive conversion (JLS 5.1.2).
func widen(v heap.Value, from, to classfile.Kind) (heap.Value, error) {
	rank := func(k classfile.Kind) int {
		return [classfile.Reference + 1]int{classfile.Byte: 1, classfile.Short: 2, classfile.Char: 2, classfile.Int: 3, classfile.Long: 4, classfile.Float: 5, classfile.Double: 6}[k]
	}
	switch {
	case from == to:
		return v, nil
	case rank(from) == 0 || rank(from) >= rank(to) || to == classfile.Char:
		return 0, errTypeMismatch
	case from == classfile.Float:
		return heap.Double(float64(v.Float())), nil
	}
	n := v.Long()
	if from != classfile.Long {
		n = int64(v.Int())
	}
	switch to {
	case classfile.Float:
		return heap.Float(float32(n)), nil
	case classfile.Double:
		return heap.Double(float64(n)), nil
	}
	return heap.Long(n), nil
}
