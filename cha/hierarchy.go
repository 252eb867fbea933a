// Package cha is class hierarchy analysis: the graph of loaded subtypes, and what
// can be concluded from it.
//
// While Foo has no subclass that overrides f, UniqueMethod(Foo, Foo.f) is Foo.f,
// and a call of f on any Foo can be bound to it. Every answer is true only of the
// classes added so far; package dependencies records that code relies on one.
//
// The caller supplies its own types for classes and methods, C and M, whose zero
// values mean "none".
package cha

import (
	"iter"
	"slices"
	"sync"
)

// Class is the constraint on the caller's type for classes and interfaces.
type Class[C, M any] interface {
	comparable
	IsInterface() bool
	// IsAbstract reports whether the class can have no instance of its own.
	IsAbstract() bool
	IsSubtypeOf(C) bool
	// DirectSupertypes visits the superclass and the interfaces that the class declares.
	DirectSupertypes(visit func(C) bool)
	// Select returns the method that a call of resolved runs on an instance (JVMS
	// 5.4.6), or none and the error that the call throws.
	Select(resolved M) (M, error)
}

// Hierarchy is the subtype graph. The zero value has no classes. It is safe for
// concurrent use.
type Hierarchy[C Class[C, M], M comparable] struct {
	// Preloaded, if set, visits direct subtypes that count as added from the start.
	Preloaded func(c C, visit func(C) bool)

	mu             sync.RWMutex
	directSubtypes map[C][]C // direct subclasses, subinterfaces and implementors
}

// Add adds c as a subtype of its direct supertypes, which must have been added.
func (h *Hierarchy[C, M]) Add(c C) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.directSubtypes == nil {
		h.directSubtypes = map[C][]C{}
	}
	for super := range c.DirectSupertypes {
		h.directSubtypes[super] = append(h.directSubtypes[super], c)
	}
}

// Remove deletes classes that have been unloaded.
func (h *Hierarchy[C, M]) Remove(unloaded map[C]bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	supers := map[C]bool{}
	for c := range unloaded {
		delete(h.directSubtypes, c)
		for super := range c.DirectSupertypes {
			supers[super] = true
		}
	}
	for super := range supers {
		if subs, ok := h.directSubtypes[super]; ok {
			h.directSubtypes[super] = slices.DeleteFunc(subs, func(c C) bool { return unloaded[c] })
		}
	}
}

// Subtypes yields root and all its subtypes, each once. The loop body must not modify h.
func (h *Hierarchy[C, M]) Subtypes(root C) iter.Seq[C] {
	return func(yield func(C) bool) {
		h.mu.RLock()
		defer h.mu.RUnlock()
		var isVisited map[C]bool // needed only for an interface, to whose subtypes there can be several paths
		if root.IsInterface() {
			isVisited = map[C]bool{}
		}
		keepWalking := true
		var walk func(C) bool
		walk = func(c C) bool {
			if isVisited[c] {
				return true
			}
			if isVisited != nil {
				isVisited[c] = true
			}
			keepWalking = yield(c)
			for _, subtype := range h.directSubtypes[c] {
				if !keepWalking {
					break
				}
				walk(subtype)
			}
			if keepWalking && h.Preloaded != nil {
				h.Preloaded(c, walk)
			}
			return keepWalking
		}
		walk(root)
	}
}
