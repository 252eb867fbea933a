package model

import "gvm/classfile"

// IsClassEntryFor reports whether entry i of c's pool, which may be 0, has the name of other.
func (c *Class) IsClassEntryFor(i classfile.Index, other *Class) bool {
	return i != 0 && c.File.Pool.ClassName(i) == other.File.Name
}

// InnerEntry returns what the InnerClasses attribute of c says of inner, which may be c.
func (c *Class) InnerEntry(inner *Class) (classfile.InnerClass, bool) {
	for _, entry := range c.File.InnerClasses() {
		if c.IsClassEntryFor(entry.Inner, inner) {
			return entry, true
		}
	}
	return classfile.InnerClass{}, false
}

// Encloses reports whether the InnerClasses attribute of c lists inner as its nested class.
func (c *Class) Encloses(inner *Class) bool {
	if known := c.Loader.Find(inner.Name); c.File == nil || known != nil && known != inner {
		return false
	}
	entry, ok := c.InnerEntry(inner)
	return ok && (entry.Outer == 0 || c.IsClassEntryFor(entry.Outer, c))
}
