package cha

// IsLeaf reports whether nothing extends or implements c.
func (h *Hierarchy[C, M]) IsLeaf(c C) bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	leaf := len(h.directSubtypes[c]) == 0
	if leaf && h.Preloaded != nil {
		h.Preloaded(c, func(C) bool {
			leaf = false
			return false
		})
	}
	return leaf
}

// UniqueConcreteSubtype returns the class that every instance of c has, or none if
// instances differ or none can exist.
func (h *Hierarchy[C, M]) UniqueConcreteSubtype(c C) C {
	return h.findUniqueSubtype(c, func(sub C) bool { return !sub.IsAbstract() })
}

// UniqueImplementor returns the one class that all implementors of an interface
// are or extend, or none.
func (h *Hierarchy[C, M]) UniqueImplementor(iface C) C {
	return h.findUniqueSubtype(iface, func(sub C) bool {
		for super := range sub.DirectSupertypes {
			if !super.IsInterface() && super.IsSubtypeOf(iface) {
				return false
			}
		}
		return !sub.IsInterface()
	})
}

// findUniqueSubtype returns the one subtype of root that matches, or none.
func (h *Hierarchy[C, M]) findUniqueSubtype(root C, matches func(C) bool) C {
	var found, none C
	for sub := range h.Subtypes(root) {
		if !matches(sub) {
			continue
		}
		if found != none {
			return none
		}
		found = sub
	}
	return found
}

// UniqueMethod returns the method that a call of resolved selects on every
// instance of c, or none if instances differ, one would throw, or none can exist.
func (h *Hierarchy[C, M]) UniqueMethod(c C, resolved M) M {
	var unique, none M
	for sub := range h.Subtypes(c) {
		if sub.IsAbstract() {
			continue
		}
		selected, _ := sub.Select(resolved)
		if selected == none || unique != none && selected != unique {
			return none
		}
		unique = selected
	}
	return unique
}
