package rt

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// Arg is an argument of a call into Java: a heap.Handle or a primitive heap.Value.
// It is read only when nothing can move an object any more.
type Arg interface{ Value() heap.Value }

// maxUpcalls bounds the Go stack, which each nested call from Go into Java uses.
const maxUpcalls = 10_000

// Call runs exactly m. A reference that it returns is raw: see Object.
func (t *Thread) Call(m *model.Method, args ...Arg) (heap.Value, error) {
	if m.IsStatic() {
		if err := t.Initialize(m.Class); err != nil {
			return 0, err
		}
	}
	if t.upcalls >= maxUpcalls {
		return 0, model.StackOverflowError
	}
	for i, a := range args {
		t.Args[i] = a.Value()
	}
	t.upcalls++
	result, err := t.VM.Engine.Run(t, m)
	t.upcalls--
	return result, err
}

// Object turns the result of a call into a handle: t.Object(t.Call(m)).
func (t *Thread) Object(result heap.Value, err error) (heap.Handle, error) {
	if err != nil {
		return heap.Null, err
	}
	return t.Handle(result.Ref()), nil
}

// BootClass returns a class of the boot loader, initialized.
func (t *Thread) BootClass(name string) (*model.Class, error) {
	c, err := t.Resolver.Load(t.VM.Boot, name)
	if err == nil {
		err = t.Initialize(c)
	}
	return c, err
}

func (t *Thread) callNamed(c *model.Class, name, descriptor string, args []Arg) (heap.Value, error) {
	m, err := t.Resolver.FindMethod(nil, c, name, descriptor, c.IsInterface())
	if err != nil {
		return 0, err
	}
	return t.Call(m, args...)
}

// CallStatic calls a static method of a boot class.
func (t *Thread) CallStatic(class, name, descriptor string, args ...Arg) (heap.Value, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return 0, err
	}
	return t.callNamed(c, name, descriptor, args)
}

// CallVirtual calls the method that the receiver's class has under that name.
func (t *Thread) CallVirtual(receiver heap.Handle, name, descriptor string, args ...Arg) (heap.Value, error) {
	if receiver.Ref() == 0 {
		return 0, model.NullPointerException
	}
	return t.callNamed(t.ClassOf(receiver), name, descriptor, append([]Arg{receiver}, args...))
}

// Construct makes an instance of a boot class with the constructor of that descriptor.
func (t *Thread) Construct(class, descriptor string, args ...Arg) (heap.Handle, error) {
	obj, err := t.Objects.NewBoot(class)
	if err == nil {
		_, err = t.CallVirtual(obj, "<init>", descriptor, args...)
	}
	return obj, err
}
