package rt

import (
	"cmp"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/loader"
)

// A MirrorAccessor maps between classes and their java.lang.Class objects, for one thread.
type MirrorAccessor struct{ thread *Thread }

// GetClass returns the class that a java.lang.Class represents, or nil for null.
func (mirrors MirrorAccessor) GetClass(mirror heap.Handle) *model.Class {
	return mirrors.thread.VM.Mirrored(mirror.Ref())
}

// Mirrored returns the class that a java.lang.Class represents, or nil for null.
func (vm *Runtime) Mirrored(mirror heap.Ref) *model.Class {
	if mirror == 0 {
		return nil
	}
	return vm.Registry.ClassAt(mem.Addr(vm.Known.MirrorClass.Get(mirror)))
}

// GetMirror returns the java.lang.Class of c, or null for nil. The handle keeps c loaded.
func (mirrors MirrorAccessor) GetMirror(c *model.Class) heap.Handle {
	if c == nil {
		return heap.Null
	}
	return mirrors.thread.Handle(c.Mirror.Ref())
}

// NewArrayOf returns a Class[] of n classes, each found by class.
func (mirrors MirrorAccessor) NewArrayOf(n int, class func(i int) (*model.Class, error)) (heap.Handle, error) {
	return mirrors.thread.Objects.NewArrayOf(mirrors.thread.VM.Known.Class, n, func(i int) (heap.Handle, error) {
		c, err := class(i)
		if err != nil {
			return heap.Null, err
		}
		return c.Mirror, nil
	})
}

// NewArray returns classes as a Class[].
func (mirrors MirrorAccessor) NewArray(classes []*model.Class) (heap.Handle, error) {
	return mirrors.NewArrayOf(len(classes), func(i int) (*model.Class, error) { return classes[i], nil })
}

// protectionDomainField is the field of a mirror that holds its protection domain:
// the library's, where it has one.
func (vm *Runtime) protectionDomainField() *model.Field {
	return cmp.Or(vm.Known.Class.DeclaredField("protectionDomain", ""), vm.Known.Class.DeclaredField(loader.ProtectionDomainField, ""))
}

// GetProtectionDomain returns that of c, or of its elements; null is the system's.
func (mirrors MirrorAccessor) GetProtectionDomain(c *model.Class) heap.Handle {
	return mirrors.thread.Handle(mirrors.thread.VM.protectionDomainField().Get(c.Bottom().Mirror.Ref()).Ref())
}

// SetProtectionDomain sets the protection domain of c, which must still be being defined.
func (mirrors MirrorAccessor) SetProtectionDomain(c *model.Class, domain heap.Handle) {
	mirrors.thread.VM.protectionDomainField().Set(c.Mirror.Ref(), domain.Value())
}

func (mirrors MirrorAccessor) create(c *model.Class) error {
	t := mirrors.thread
	r, err := t.Allocator.Allocate(t.VM.Known.Class)
	if err != nil {
		return err
	}
	mirror := c.Mirror
	mirror.Set(r)
	t.Fields.Set(mirror, loader.ClassField, heap.Value(c.Table))
	t.Fields.Set(mirror, model.GroupField, heap.Value(c.Group))
	t.Fields.Set(mirror, "classLoader", c.Loader.Object)
	t.Fields.Set(mirror, "module", c.Module.Object)
	if c.IsArray() {
		t.Fields.Set(mirror, "componentType", c.Component.Mirror)
	}
	if f := t.Fields.Find(mirror, "modifiers"); f != nil {
		f.Set(r, heap.Value(Modifiers(c)))
		t.Fields.SetIfPresent(mirror, "primitive", heap.Bool(c.IsPrimitive()))
	}
	return nil
}

// Modifiers is Class.getModifiers.
func Modifiers(c *model.Class) classfile.Flags {
	const visibility = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
	switch {
	case c.IsArray():
		return Modifiers(c.Bottom())&visibility | classfile.AccAbstract | classfile.AccFinal
	case c.IsPrimitive():
		return c.Flags
	}
	flags := c.Flags
	if entry, ok := c.InnerEntry(c); ok {
		flags = entry.Flags
	}
	return flags &^ classfile.AccSuper & 0x7fff
}
