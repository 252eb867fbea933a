package rt

import (
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/stack"
)

// A NativeFunc implements a native method. A reference that it returns is raw, so it must not allocate
// or block between reading that reference and returning it.
type NativeFunc func(t *Thread, a Args) (heap.Value, error)

// Args are the arguments of a native method, numbered from 0 with the receiver
// first. A long or double counts once.
type Args struct {
	Method *model.Method
	Frame  stack.Activation
}

func (a Args) Value(i int) heap.Value { return heap.Value(a.Frame.Slot(i).U64()) }
func (a Args) Bool(i int) bool        { return a.Value(i).Bool() }
func (a Args) Int(i int) int32        { return a.Value(i).Int() }
func (a Args) Long(i int) int64       { return a.Value(i).Long() }
func (a Args) Double(i int) float64   { return a.Value(i).Double() }
func (a Args) Ref(i int) heap.Ref     { return a.Value(i).Ref() }

// Last is the index of the last argument, for a native whose others differ between JDKs.
func (a Args) Last() int { return len(a.Method.Body().Params) - 1 }

// Object returns a handle of a reference argument, or heap.Null.
func (a Args) Object(i int) heap.Handle {
	if a.Ref(i) == 0 {
		return heap.Null
	}
	return heap.Handle(a.Frame.Slot(i))
}

// Return converts a handle and an error to the results of a NativeFunc: return
// rt.Return(t.Strings.New(s)).
func Return(obj heap.Handle, err error) (heap.Value, error) { return obj.Value(), err }

// Native binds a function to the methods of one name. The name may go on with the
// start of a descriptor, to pick among overloads: "stat0(J".
type Native struct {
	Name string
	Func NativeFunc
}

// Natives holds the natives of each class, by internal name.
type Natives map[string][]Native

// Binder binds a native. Where the JDKs have renamed the method, names has each
// spelling: "length length0".
type Binder func(names string, f NativeFunc)

// Of returns the binder of a class, or of several if the JDKs have moved its natives.
func (n Natives) Of(classes ...string) Binder {
	return func(names string, f NativeFunc) {
		for name := range strings.SplitSeq(names, " ") {
			for _, class := range classes {
				n[class] = append(n[class], Native{name, f})
			}
		}
	}
}

// NoOp is a native that has no work to do on this VM, such as registerNatives.
func NoOp(*Thread, Args) (heap.Value, error) { return 0, nil }

// ReturnConstant returns a native that always returns v.
func ReturnConstant(v heap.Value) NativeFunc {
	return func(*Thread, Args) (heap.Value, error) { return v, nil }
}

// NotNull throws NullPointerException before f if one of these arguments is null.
func NotNull(f NativeFunc, arguments ...int) NativeFunc {
	return func(t *Thread, a Args) (heap.Value, error) {
		for _, i := range arguments {
			if a.Ref(i) == 0 {
				return 0, model.NullPointerException
			}
		}
		return f(t, a)
	}
}

// Find returns the function of a native or replaced method, or nil. Only the JDK's
// own classes have any.
func (n Natives) Find(m *model.Method) NativeFunc {
	if !m.Class.Trusted {
		return nil
	}
	for _, native := range n[m.Class.Name] {
		if rest, ok := strings.CutPrefix(native.Name, m.Name); ok && strings.HasPrefix(m.Descriptor, rest) {
			return native.Func
		}
	}
	return nil
}

// markReplaced sets Replaced on the methods of c that have both bytecode and a bound native, so that
// the native runs. It applies only to the classes below. In any other class, bytecode means that this
// JDK implements the method in Java, and the native is for another release.
func (n Natives) markReplaced(c *model.Class) {
	var name string // "" for all that are bound
	switch {
	case c.Is("java/lang/Object"):
		name = "<init>" // registers a finalizer
	case c.Is("java/lang/StrictMath"):
		name = "sqrt" // one instruction, not the library's software routine
	case c.Is("java/lang/Math"): // faster than StrictMath, and alike in all tiers
	default:
		return
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; name == "" || m.Name == name {
			m.Replaced = !m.IsNative() && !m.Instrumented && n.Find(m) != nil
		}
	}
}
