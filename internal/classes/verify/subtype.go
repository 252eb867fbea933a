package verify

import "gvm/classfile"

// isAssignable reports whether a value of type from may be used as a to.
func (v *verifier) isAssignable(from, to vtype) bool {
	return from == to || v.widens(from, to)
}

func (v *verifier) widens(from, to vtype) bool {
	switch {
	case to == top:
		return true
	case to == anyReference:
		return from.isObject() || from.isUninitialized()
	case to.tag() != tagReference || !from.isObject():
		return false
	case from == null || to == object:
		return true
	}
	ok, known := v.assignable[[2]vtype{from, to}]
	if !known {
		ok = v.isSubtype(from, to)
		v.assignable[[2]vtype{from, to}] = ok
	}
	return ok
}

// isSubtype decides for two different reference types, loading as little as it can.
func (v *verifier) isSubtype(from, to vtype) bool {
	switch {
	case v.isArray(to):
		return v.elementKind(from) == classfile.Reference && v.elementKind(to) == classfile.Reference &&
			v.isAssignable(v.component(from), v.component(to))
	case v.isArray(from) && v.inferring:
		// HotSpot's older verifier takes a primitive array for an Object, and so for any interface.
		return to == cloneable || to == serializable || v.elementKind(from) != classfile.Reference && v.load(to).IsInterface()
	case v.isArray(from):
		return v.load(to).IsInterface() && (to == cloneable || to == serializable)
	}
	return v.load(to).IsInterface() || extends(v.load(from), v.load(to))
}

func extends(class, ancestor Type) bool {
	for class != nil && class != ancestor {
		class = class.Super()
	}
	return class != nil
}

// join returns the type that inference gives a slot holding old, when another
// path brings t: their nearest common superclass, or top.
func (v *verifier) join(old, t vtype) vtype {
	switch {
	case v.isAssignable(t, old):
		return old
	case !old.isObject() || !t.isObject():
		return top
	case old == null:
		return t
	case v.elementKind(old) == classfile.Reference && v.elementKind(t) == classfile.Reference:
		return v.arrayOf(v.join(v.component(old), v.component(t)))
	case v.isArray(old) && (t == cloneable || t == serializable):
		return t
	case v.isArray(old) || v.isArray(t):
		return object
	}
	ancestors := map[Type]bool{}
	for c := v.load(old); c != nil; c = c.Super() {
		ancestors[c] = true
	}
	for c := v.load(t); c != nil; c = c.Super() {
		if ancestors[c] {
			common := v.getTypeByName(c.Name())
			if entry := &v.classes[common.payload()]; entry.loaded == nil {
				entry.loaded = c // our loader may not see it by name
			}
			return common
		}
	}
	return object
}

// isSuperclass reports whether a proper superclass of this class has the name of t.
func (v *verifier) isSuperclass(t vtype) bool {
	name := v.name(t)
	c := v.load(v.this).Super()
	for c != nil && c.Name() != name {
		c = c.Super()
	}
	return c != nil
}

// mayAccess applies the protected check (JVMS 4.10.1.8): a protected member that
// this class inherits from another package may be used only on objects of this class.
func (v *verifier) mayAccess(ref classfile.MemberRef, receiver vtype) bool {
	if receiver == v.this || receiver == null {
		return true
	}
	this, class := v.load(v.this), v.classAt(ref.Class)
	if !v.isSuperclass(class) {
		return true
	}
	for c := v.load(class); c != nil; c = c.Super() {
		flags, declared := c.Declared(ref.Name, ref.Descriptor)
		switch {
		case !declared:
			continue
		case !flags.Has(classfile.AccProtected) || this.SamePackage(c):
			return true
		case class == object && ref.Name == "clone" && v.isArray(receiver):
			return true // arrays make it public
		}
		return receiver != object && v.isAssignable(receiver, v.this)
	}
	return true
}
