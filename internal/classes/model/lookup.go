package model

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/memory/layout"
)

const maxLinearSearchMethods = 256 // beyond this a search by name uses a map

// DeclaredMethod returns the method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	if c.byName != nil {
		return c.byName[nameAndType{name, descriptor}]
	}
	expected := hashMethod(name, descriptor)
	for i, s := range c.methodHashes {
		if m := &c.Methods[i]; s == expected && m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// A methodHash differs for most methods of a class, so that a search compares few names.
type methodHash uint16

func hashMethod(name, descriptor string) methodHash {
	return methodHash(len(name)<<8 + len(descriptor))
}

// InheritedMethod searches c and its superclasses.
func (c *Class) InheritedMethod(name, descriptor string) *Method {
	for ; c != nil; c = c.Super {
		if m := c.DeclaredMethod(name, descriptor); m != nil {
			return m
		}
	}
	return nil
}

// LookupMethod is the search of method resolution (JVMS 5.4.3.3 and 5.4.3.4).
func (c *Class) LookupMethod(name, descriptor string) *Method {
	if m := c.InheritedMethod(name, descriptor); m != nil && (!c.IsInterface() || m.Class == c || m.IsPublic() && !m.IsStatic()) {
		return m
	}
	defaults, abstract := c.findMaximallySpecific(name, descriptor)
	if len(defaults) > 0 {
		return defaults[0]
	}
	return abstract
}

// LookupField is the search of field resolution (JVMS 5.4.3.2). An empty
// descriptor matches any.
func (c *Class) LookupField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		if f := c.DeclaredField(name, descriptor); f != nil {
			return f
		}
		for _, i := range c.Interfaces {
			for _, owner := range append([]*Class{i}, i.AllInterfaces...) {
				if f := owner.DeclaredField(name, descriptor); f != nil {
					return f
				}
			}
		}
	}
	return nil
}

// DeclaredField returns the field that c itself declares, or nil. An empty
// descriptor matches any.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == name && (descriptor == "" || f.Descriptor == descriptor && !f.Injected) {
			return f
		}
	}
	return nil
}

// findMaximallySpecific returns the maximally-specific superinterface methods
// (JVMS 5.4.3.3): those with a body, and one of those without.
func (c *Class) findMaximallySpecific(name, descriptor string) (defaults []*Method, abstract *Method) {
	var all []*Method
	overridden := map[*Class]bool{}
	for _, i := range c.AllInterfaces {
		if m := i.DeclaredMethod(name, descriptor); m != nil && !m.IsPrivate() && !m.IsStatic() && !overridden[i] {
			all = append(all, m)
			for _, super := range i.AllInterfaces {
				overridden[super] = true
			}
		}
	}
	for _, m := range all {
		switch {
		case overridden[m.Class]:
		case !m.IsAbstract():
			defaults = append(defaults, m)
		case abstract == nil:
			abstract = m
		}
	}
	return defaults, abstract
}

// Select returns the method that a call of resolved runs on an instance of c
// (JVMS 5.4.6), or the error that the call throws.
func (c *Class) Select(resolved *Method) (*Method, error) {
	m := resolved
	switch d := resolved.Dispatch(); d {
	case layout.DispatchDirect:
	case layout.DispatchByLookup:
		return c.selectByName(resolved)
	default:
		m = c.Vtable[(d-layout.ClassVtable)/4]
	}
	if m.IsAbstract() {
		return nil, c.newAbstractMethodError(resolved, m)
	}
	return m, nil
}

func (c *Class) selectByName(resolved *Method) (*Method, error) {
	for s := c; s != nil; s = s.Super {
		switch m := s.DeclaredMethod(resolved.Name, resolved.Descriptor); {
		case m == nil || m.IsStatic() || m.IsPrivate():
		case !m.IsPublic():
			return nil, Errorf(IllegalAccessError, "Receiver class %s must provide a public implementation of '%s'", c, resolved.Declaration())
		case m.IsAbstract():
			return nil, c.newAbstractMethodError(resolved, m)
		default:
			return m, nil
		}
	}
	return c.SelectDefault(resolved)
}

// SelectDefault returns the one default method that c inherits for resolved.
func (c *Class) SelectDefault(resolved *Method) (*Method, error) {
	switch defaults, _ := c.findMaximallySpecific(resolved.Name, resolved.Descriptor); len(defaults) {
	case 0:
		if slices.ContainsFunc(c.AllInterfaces, (*Class).HasInstanceBodies) { // HotSpot then uses another message
			return nil, Errorf(AbstractMethodError, "Method %s.%s%s is abstract", c.Name, resolved.Name, resolved.Descriptor)
		}
		return nil, c.newAbstractMethodError(resolved, resolved)
	case 1:
		return defaults[0], nil
	default:
		return nil, Errorf(IncompatibleClassChangeError, "Conflicting default methods: %s.%s %s.%s",
			defaults[0].Class.Name, resolved.Name, defaults[1].Class.Name, resolved.Name)
	}
}

// HasInstanceBodies reports whether an interface declares a default or private instance method.
func (c *Class) HasInstanceBodies() bool {
	return slices.ContainsFunc(c.File.Methods, func(m classfile.Member) bool { return !m.Flags.Has(classfile.AccAbstract | classfile.AccStatic) })
}

func (c *Class) newAbstractMethodError(resolved, selected *Method) error {
	modifier, tail := "", ""
	if resolved.IsAbstract() {
		modifier = "abstract "
	}
	if selected != resolved {
		tail = " Selected method is 'abstract " + selected.Declaration() + "'."
	}
	return Errorf(AbstractMethodError, "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
		c, modifier, Declaration(resolved.Name, resolved.Descriptor), resolved.Class.KindName(), resolved.Class, tail)
}

func (m *Method) isVirtual() bool { return !m.IsStatic() && !m.IsPrivate() && m.Name[0] != '<' }

// buildVtable gives each overridable method a slot, and fills the inherited
// slots that c overrides.
func (c *Class) buildVtable() error {
	for i := range c.Methods {
		if m := &c.Methods[i]; !c.Trusted && m.isVirtual() {
			if err := m.checkNotOverridingFinal(); err != nil {
				return err
			}
		}
	}
	if c.Super != nil {
		c.Vtable = slices.Clone(c.Super.Vtable)
	}
	if c.IsInterface() {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.isVirtual() {
				m.setDispatch(layout.DispatchByLookup)
			}
		}
		return nil
	}
	for slot, inherited := range c.Vtable {
		m := c.DeclaredMethod(inherited.Name, inherited.Descriptor)
		if m == nil || !m.isVirtual() || !m.overridesSlot(slot) {
			continue
		}
		c.Vtable[slot] = m
		// A method that narrows access has fewer overriders, so it needs its own slot too.
		if offset := vtableOffset(slot); !m.IsPackagePrivate() || inherited.IsPackagePrivate() && inherited.Dispatch() == offset {
			m.setDispatch(offset)
		}
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		if !m.isVirtual() {
			continue
		}
		if m.IsStaticallyBound() {
			m.setDispatch(layout.DispatchDirect)
		} else if m.Dispatch() == layout.DispatchDirect {
			m.setDispatch(vtableOffset(len(c.Vtable)))
			c.Vtable = append(c.Vtable, m)
		}
	}
	return nil
}

func vtableOffset(slot int) int { return layout.ClassVtable + 4*slot }

// overridesSlot applies JVMS 5.4.5: m overrides a method directly, or through
// another that has held the slot in between.
func (m *Method) overridesSlot(slot int) bool {
	for s := m.Class.Super; s != nil && slot < len(s.Vtable); s = s.Super {
		if m.canOverride(s.Vtable[slot]) {
			return true
		}
		if m.Class.File.Major < classfile.Java7 {
			break // the rule was not yet transitive
		}
	}
	return false
}

func (m *Method) canOverride(other *Method) bool {
	return !other.IsPackagePrivate() || m.Class.InSamePackage(other.Class)
}

func (m *Method) checkNotOverridingFinal() error {
	for s := m.Class.Super; s != nil; s = s.Super {
		if other := s.DeclaredMethod(m.Name, m.Descriptor); other != nil && other.IsFinal() && other.isVirtual() && m.canOverride(other) {
			return Errorf(IncompatibleClassChangeError, "class %s overrides final method %s.%s%s", m.Class, s, m.Name, m.Descriptor)
		}
	}
	return nil
}
