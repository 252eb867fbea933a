package loader

import (
	"strings"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// Primitive and array classes have no file.

const builtinFlags = classfile.AccFinal | classfile.AccAbstract

// Primitive returns the class of a primitive type, or of void.
func (r *Resolver) Primitive(kind classfile.Kind) (*model.Class, error) {
	return r.getOrCreateClass(&r.primitives[kind], func() *model.Class {
		return &model.Class{Name: kind.String(), Flags: classfile.AccPublic | builtinFlags, Loader: r.Boot, Module: r.JavaBase, Primitive: kind}
	})
}

// getOrCreateClass returns the class in slot. If that is empty, it creates the primitive or array
// class that describe returns.
func (r *Resolver) getOrCreateClass(slot *atomic.Pointer[model.Class], describe func() *model.Class) (*model.Class, error) {
	if c := slot.Load(); c != nil {
		return c, nil
	}
	if r.env == nil {
		return nil, ErrNotLoaded
	}
	c := describe()
	if err := r.create(c); err != nil {
		return nil, err
	}
	r.publishMu.Lock()
	defer r.publishMu.Unlock()
	if slot.Load() != nil { // another thread has been faster
		r.Registry.Discard(c)
	} else {
		c.SetState(model.Initialized)
		c.MarkInHierarchy()
		slot.Store(c)
	}
	return slot.Load(), nil
}

// ArrayOf returns the class of arrays of component (JVMS 5.3.3).
func (r *Resolver) ArrayOf(component *model.Class) (*model.Class, error) {
	if c := component.Array.Load(); c != nil {
		return c, nil
	}
	if table := (component.Table + layout.ClassArray).Low(); table != 0 { // it has come from an archive
		component.Array.Store(r.Registry.ClassAt(table))
		return component.Array.Load(), nil
	}
	var supers [3]*model.Class
	for i, name := range [...]string{"java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"} {
		var err error
		supers[i], err = r.Load(r.Boot, name)
		if err != nil {
			return nil, err
		}
	}
	if err := r.AddToHierarchy(component); err != nil {
		return nil, err
	}
	c, err := r.getOrCreateClass(&component.Array, func() *model.Class {
		shape := layout.ShapeRefArray
		if component.IsPrimitive() {
			shape = layout.ShapePrimitiveArray
		}
		return &model.Class{
			Name: "[" + component.Descriptor(), Flags: component.Flags&classfile.AccPublic | builtinFlags,
			Loader: component.Loader, Module: component.Module, Group: component.Group,
			Super: supers[0], Interfaces: supers[1:], Component: component, Primitive: classfile.Reference, Shape: shape,
		}
	})
	if err == nil {
		(component.Table + layout.ClassArray).SetLow(c.Table)
	}
	return c, err
}

func (r *Resolver) findArray(l *model.Loader, name string) (*model.Class, error) {
	element := strings.TrimLeft(name, "[")
	isClass := len(element) > 2 && element[0] == 'L' && strings.HasSuffix(element, ";") && element[1] != '['
	if len(name)-len(element) > classfile.MaxDimensions || !isClass && (len(element) != 1 || !strings.Contains("ZBCSIJFD", element)) {
		return nil, newNoClassDefFoundError(name)
	}
	component, err := r.LoadType(l, name[1:])
	if err != nil {
		return nil, err
	}
	return r.ArrayOf(component)
}
