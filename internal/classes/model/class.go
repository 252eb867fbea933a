// Package model is the loaded program: classes, methods, fields, loaders and
// modules, and the JVMS rules that relate them. It runs no Java code and knows
// nothing of compilers.
//
// Each class and method has two halves. The Go half is here. The other is a
// table in mapped memory (see package layout) that generated code and the
// collector read; it holds ids and addresses, never a Go pointer.
package model

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// State is the loading, linking and initialization state of a class (JVMS 5.3 to 5.5).
type State uint32

const (
	Loaded State = iota
	Linked
	BeingInitialized
	Erroneous
	Initialized
)

// ClassID numbers classes in the order of their creation.
type ClassID uint32

// Class is a class, an interface, an array class or a primitive type.
type Class struct {
	ID         ClassID
	Name       string // internal form: java/lang/String, [I, int
	Flags      classfile.Flags
	File       *classfile.Class // nil for arrays and primitives
	Original   *Version         // File, and what its constants have resolved to
	Loader     *Loader
	Module     *Module
	Group      heap.Group // owns the class's global handles
	Super      *Class     // Object for an interface
	Interfaces []*Class   // direct
	Fields     []Field
	Methods    []Method

	Component *Class         // of an array class
	Primitive classfile.Kind // Reference for all but the primitive types

	Hidden     bool
	Privileged bool // the VM honours its annotations
	Trusted    bool // not verified
	Generated  bool // by the VM, and so not verified either
	Source     string

	Table  mem.Addr
	Mirror heap.Handle

	// Set by Registry.Add.
	Depth         int      // number of superclasses
	AllInterfaces []*Class // direct or not
	Vtable        []*Method
	Size          int // of an instance
	HasFinalizer  bool
	Shape         layout.Shape
	fieldsEnd     int
	refOffsets    []int

	archivedSubtypes []ClassID
	prefetchIDs      []ClassID // see Registry.Expect

	NestHost atomic.Pointer[Class] // once determined
	Array    atomic.Pointer[Class] // the class of arrays of this one, once there is one

	state          atomic.Uint32
	inHierarchy    atomic.Bool
	unloaded       atomic.Bool
	metadataBlocks []mem.Region // metadata to recycle; guarded by the registry
	footprint      atomic.Int64 // its share of Registry.GetFootprint

	redefined  atomic.Pointer[Version]
	successors []*Method // changes only while the world is stopped

	mu               sync.Mutex
	lookupEntryCount int // entries in the lookup cache
	selectors        map[*Method]mem.Addr
	methodHashes     []methodHash            // of Methods
	byName           map[nameAndType]*Method // only for classes with very many methods
}

type nameAndType struct{ name, descriptor string }

func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.AccInterface) }
func (c *Class) IsAbstract() bool {
	return c.Flags.Has(classfile.AccAbstract|classfile.AccInterface) && !c.IsArray()
}
func (c *Class) IsFinal() bool     { return c.Flags.Has(classfile.AccFinal) }
func (c *Class) IsPublic() bool    { return c.Flags.Has(classfile.AccPublic) }
func (c *Class) IsArray() bool     { return c.Component != nil }
func (c *Class) IsPrimitive() bool { return c.Primitive != classfile.Reference }

// IsObject reports whether c is java.lang.Object.
func (c *Class) IsObject() bool { return c.Super == nil && !c.IsPrimitive() }

// IsRecord reports whether c is a record class.
func (c *Class) IsRecord() bool {
	return c.IsFinal() && c.Super != nil && c.Super.Is("java/lang/Record") && c.File.Attributes.Find("Record") != nil
}

// Is reports whether c is the boot class of that name.
func (c *Class) Is(name string) bool { return c.Name == name && c.Loader.IsBoot() }

// HasNoSubtypes reports whether every value of type c has exactly that class,
// whatever is loaded later.
func (c *Class) HasNoSubtypes() bool { return c.Bottom().IsFinal() }

// Bottom is the element type of an array class, with all dimensions removed.
func (c *Class) Bottom() *Class {
	for c.Component != nil {
		c = c.Component
	}
	return c
}

// State returns the current state of c.
func (c *Class) State() State { return State(c.state.Load()) }

// IsInitialized reports whether <clinit> has completed.
func (c *Class) IsInitialized() bool { return c.State() == Initialized }

// SetState publishes s, which must follow the current state.
func (c *Class) SetState(s State) {
	if s == Initialized && c.File != nil && !c.IsAbstract() && !c.Is("java/lang/Class") {
		*(c.Table + layout.ClassTraits).At[uint8]() |= layout.TraitPlainAlloc
	}
	c.state.Store(uint32(s))
}

// Uninitialize takes an initialized class back to Linked. No code may have been compiled.
func (c *Class) Uninitialize() {
	*(c.Table + layout.ClassTraits).At[uint8]() &^= layout.TraitPlainAlloc
	c.state.Store(uint32(Linked))
}

// MarkLinked changes the state from Loaded to Linked. It does nothing if another thread has already
// advanced the state.
func (c *Class) MarkLinked() { c.state.CompareAndSwap(uint32(Loaded), uint32(Linked)) }

// IsInHierarchy reports whether the class is part of the hierarchy that compilers
// see. A class has no instance until it is.
func (c *Class) IsInHierarchy() bool { return c.inHierarchy.Load() }

// MarkInHierarchy records that c is in the hierarchy, and that all code which it invalidates is not
// entrant.
func (c *Class) MarkInHierarchy() { c.inHierarchy.Store(true) }

// Package is the internal name of the class's package.
func (c *Class) Package() string { return PackageOf(c.Bottom().Name) }

// PackageOf returns the package part of an internal class name.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// InSamePackage reports whether both classes are in one run-time package.
func (c *Class) InSamePackage(d *Class) bool {
	return c == d || c.Loader == d.Loader && c.Package() == d.Package()
}

// String is the name that Class.getName returns.
func (c *Class) String() string { return c.formatHiddenName(classfile.ExternalName(c.Name), "/") }

// formatHiddenName replaces the + before a hidden class's suffix.
func (c *Class) formatHiddenName(name, separator string) string {
	if !c.Bottom().Hidden {
		return name
	}
	plus := strings.LastIndexByte(name, '+')
	return name[:plus] + separator + name[plus+1:]
}

// Descriptor is the field descriptor of the type.
func (c *Class) Descriptor() string {
	switch {
	case c.IsArray():
		return c.Name
	case c.IsPrimitive():
		return c.Primitive.Descriptor()
	}
	return "L" + c.Name + ";"
}

// KindName is "interface", "abstract class" or "class", as error messages say it.
func (c *Class) KindName() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.IsAbstract():
		return "abstract class"
	}
	return "class"
}

// Log2ElementSize is that of an array class's elements.
func (c *Class) Log2ElementSize() uint8 { return (c.Table + layout.ClassLog2Element).U8() }

// DisplaySlot is the offset at which the table of every subtype names c, or 0 if
// a subtype test must use the lookup cache.
func (c *Class) DisplaySlot() int { return int((c.Table + layout.ClassDisplaySlot).U32()) }

// IsSubtypeOf is the rule of checkcast (JVMS 6.5).
func (c *Class) IsSubtypeOf(super *Class) bool {
	switch {
	case c == super:
		return true
	case super.IsInterface():
		return slices.Contains(c.AllInterfaces, super)
	case super.IsArray():
		return c.IsArray() && c.Component.IsSubtypeOf(super.Component)
	case super.Depth < layout.DisplayDepth:
		return c.Table.Plus(layout.ClassDisplay+4*super.Depth).Low() == super.Table
	}
	for c.Depth > super.Depth {
		c = c.Super
	}
	return c == super
}

// DirectSupertypes visits the superclass, unless c is an interface, and the direct interfaces.
func (c *Class) DirectSupertypes(visit func(*Class) bool) {
	if c.Super == nil || c.IsInterface() || visit(c.Super) {
		slices.Values(c.Interfaces)(visit)
	}
}

// EachSupertype visits c, its superclasses and all its interfaces.
func (c *Class) EachSupertype(visit func(*Class) bool) {
	for s := c; s != nil; s = s.Super {
		if !visit(s) {
			return
		}
	}
	for _, i := range c.AllInterfaces {
		if !visit(i) {
			return
		}
	}
}
