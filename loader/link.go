package loader

import (
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// Link verifies c and its supertypes (JVMS 5.4). Two threads may both do the
// work; they get the same result.
func (r *Resolver) Link(c *model.Class) error {
	if c.State() != model.Loaded {
		return nil
	}
	if c.Super != nil {
		if err := r.Link(c.Super); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := r.Link(i); err != nil {
			return err
		}
	}
	if err := r.verify(c); err != nil {
		return err
	}
	if c.Original.MayHaveSubroutines() {
		for i := range c.Methods {
			if err := c.Methods[i].Prepare(); err != nil {
				return model.Errorf(model.VerifyError, "%s: %v", &c.Methods[i], err)
			}
		}
	}
	if err := r.constrainOverrides(c); err != nil {
		return err
	}
	err := r.AddToHierarchy(c)
	c.MarkLinked()
	if r.env != nil {
		r.env.Linked(c)
	}
	return err
}

// constrainOverrides makes a method and the one it overrides mean the same types (JVMS 5.4.2).
func (r *Resolver) constrainOverrides(c *model.Class) error {
	if c.Trusted || c.IsInterface() {
		return nil
	}
	for slot, overridden := range c.Super.Vtable {
		if err := r.constrainOverride(c, c.Vtable[slot], overridden); err != nil {
			return err
		}
	}
	for _, iface := range c.AllInterfaces {
		for i := range iface.Methods {
			if err := r.constrainImplementation(c, &iface.Methods[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Resolver) constrainOverride(c *model.Class, m, overridden *model.Method) error {
	name := r.constraints.addForDescriptor(m.Descriptor, m.Class.Loader, overridden.Class.Loader)
	if name == "" {
		return nil
	}
	return model.Errorf(model.LinkageError, "loader constraint violation for class %s: when selecting overriding method '%s' the class loader %s of the selected method's type %s, "+
		"and the class loader %s for its super type %s have different Class objects for the type %s used in the signature (%s)",
		c, m.Declaration(), m.Class.Loader.Name, m.Class, overridden.Class.Loader.Name, overridden.Class, classfile.ExternalName(name), model.DescribeModulesAndParents(m.Class, overridden.Class))
}

func (r *Resolver) constrainImplementation(c *model.Class, declared *model.Method) error {
	if declared.IsStaticallyBound() || strings.HasPrefix(declared.Class.Name, "java/") { // whose descriptors name only classes in java.*
		return nil
	}
	m, _ := c.Select(declared)
	if m == nil {
		return nil // a call will throw
	}
	name := r.constraints.addForDescriptor(m.Descriptor, m.Class.Loader, declared.Class.Loader)
	switch {
	case name == "":
		return nil
	case m.Class == c && c.Super.IsSubtypeOf(declared.Class):
		return r.constrainOverride(c, m, declared)
	}
	return model.Errorf(model.LinkageError, "loader constraint violation in interface itable initialization for class %s: when selecting method '%s' the class loader %s for super interface %s, "+
		"and the class loader %s of the selected method's %s, %s have different Class objects for the type %s used in the signature (%s)",
		c, declared.Declaration(), declared.Class.Loader.Name, declared.Class, m.Class.Loader.Name, m.Class.KindName(), m.Class, classfile.ExternalName(name), model.DescribeModulesAndParents(declared.Class, m.Class))
}
