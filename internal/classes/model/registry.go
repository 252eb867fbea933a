package model

import (
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Registry gives classes and methods their ids and tables, and maps a table back to its Class or Method.
type Registry struct {
	Metadata      *mem.Pool
	GlobalHandles *heap.GlobalHandles
	CallStub      mem.Addr // the entry of a method that has no code
	Poison        bool     // overwrite freed metadata, to catch a stale address

	emptyLookupCache   mem.Addr
	classes            Table[ClassID, Class]
	methods            Table[MethodID, Method]
	lastClass          atomic.Uint32
	lastMethod         atomic.Uint32
	freeIDs            freeIDs
	footprint          atomic.Int64 // see GetFootprint
	startupPrefetchIDs []ClassID
	archivedClasses    *archivedClasses // nil unless classes have come from an archive
}

// NewRegistry returns a registry with no classes.
func NewRegistry(metadata *mem.Pool, handles *heap.GlobalHandles) *Registry {
	r := &Registry{Metadata: metadata, GlobalHandles: handles}
	r.emptyLookupCache, _ = r.Alloc(layout.LookupEntrySize) // the pool is empty
	return r
}

// ClassAt returns the class with that table, or nil once it is unloaded.
func (r *Registry) ClassAt(table mem.Addr) *Class {
	return r.Class(ClassID((table + layout.ClassID).U32()))
}

// Class returns the class with that id, or nil once it is unloaded.
func (r *Registry) Class(id ClassID) *Class {
	if c := r.classes.Get(id); c != nil {
		return c
	}
	r.archivedClasses.materialize(id)
	return r.classes.Get(id)
}

// FindClass is ClassAt for an address that may be anything.
func (r *Registry) FindClass(table mem.Addr) *Class {
	if table%8 != 0 || table < r.Metadata.Start || table+layout.ClassID >= r.Metadata.Start.Plus(r.Metadata.GetExtent()) {
		return nil
	}
	if id := (table + layout.ClassID).U32(); id > r.lastClass.Load() || r.ClassAt(table) == nil || r.ClassAt(table).Table != table {
		return nil
	}
	return r.ClassAt(table)
}

// ClassOf returns the class of an object.
func (r *Registry) ClassOf(obj heap.Ref) *Class { return r.ClassAt(obj.Table()) }

// MethodAt returns the method that a record or selector names.
func (r *Registry) MethodAt(record mem.Addr) *Method { return r.Method(readMethodID(record)) }

func readMethodID(record mem.Addr) MethodID { return MethodID((record + layout.MethodID).U32()) }

// Method returns the method with that id, or nil once it is unloaded.
func (r *Registry) Method(id MethodID) *Method {
	if m := r.methods.Get(id); m != nil {
		return m
	}
	r.archivedClasses.materializeOwner(id)
	return r.methods.Get(id)
}

// EachClass visits the classes that are loaded.
func (r *Registry) EachClass(visit func(*Class) bool) {
	for id := ClassID(1); id <= ClassID(r.lastClass.Load()); id++ {
		if c := r.Class(id); c != nil && !visit(c) {
			return
		}
	}
}

// EachMaterializedClass is EachClass without the archived classes that have not been materialized.
// Those cannot be unloaded, and hold no state of this run.
func (r *Registry) EachMaterializedClass(visit func(*Class) bool) {
	for id := ClassID(1); id <= ClassID(r.lastClass.Load()); id++ {
		if c := r.classes.Get(id); c != nil && !visit(c) {
			return
		}
	}
}

// EachMethod visits the methods of the classes that are loaded, oldest first.
func (r *Registry) EachMethod(visit func(*Method) bool) {
	for id := MethodID(1); id <= MethodID(r.lastMethod.Load()); id++ {
		if m := r.methods.Get(id); m != nil && !visit(m) {
			return
		}
	}
}

// Remove unregisters an unloaded class. Its metadata and ids stay reserved until Recycle.
func (r *Registry) Remove(c *Class) {
	c.unloaded.Store(true)
	r.footprint.Add(-c.footprint.Swap(0))
	r.classes.Set(c.ID, nil)
	for m := range c.EachMethodVersion {
		r.methods.Set(m.ID, nil)
	}
}

// Alloc returns zeroed metadata that is never freed.
func (r *Registry) Alloc(size int) (mem.Addr, error) {
	block, ok := r.Metadata.Alloc(size)
	if !ok {
		return 0, ErrNoMetadata
	}
	return block.Start, nil
}

// ErrNoMetadata is the error of an allocation that does not fit in Registry.Metadata.
var ErrNoMetadata = Errorf(OutOfMemoryError, "Metaspace")

// CheckGlobalHandles returns ErrNoGlobalHandles if few global handles are free. The threshold leaves
// enough for any one class and for the VM itself.
func (r *Registry) CheckGlobalHandles() error {
	if r.GlobalHandles.CountFree() < 1<<18 {
		return ErrNoGlobalHandles
	}
	return nil
}

// ErrNoGlobalHandles is the error of a program that holds too many references outside the heap.
var ErrNoGlobalHandles = Errorf(OutOfMemoryError, "too many static fields, constants and interned strings")

// Add completes a class whose names, supertypes and file are set: it makes the
// members, lays out the fields, builds the vtable and writes the class table.
// Injected fields are added to those of the file. After an error c holds no
// resources, and Add may be called again.
func (r *Registry) Add(c *Class, injected []classfile.Member) error {
	err := r.build(c, injected)
	if err != nil {
		r.Discard(c)
		return err
	}
	r.AddFootprint(c, c.estimateGoHeapSize())
	r.classes.Set(c.ID, c)
	return nil
}

func (r *Registry) build(c *Class, injected []classfile.Member) (err error) {
	if err := r.CheckGlobalHandles(); err != nil {
		return err
	}
	c.inherit()
	if c.File != nil {
		c.declareMembers(injected)
		if err := r.allocateStatics(c); err != nil {
			return err
		}
		if err := r.registerMethods(c); err != nil {
			return err
		}
	}
	if err := c.buildVtable(); err != nil {
		return err
	}
	c.Table, err = r.AllocFor(c, vtableOffset(len(c.Vtable)))
	if err != nil {
		return err
	}
	c.ID = r.newClassID()
	c.Mirror = r.GlobalHandles.New(c.Group, 0)
	return r.writeTable(c)
}

// Instantiate returns a copy of a signature-polymorphic method for one descriptor.
func (r *Registry) Instantiate(generic *Method, descriptor string, linker Linker) (*Method, error) {
	record, err := r.Alloc(layout.MethodSize)
	if err != nil {
		return nil, err
	}
	m := newPolymorphicInstance(generic, descriptor, linker)
	r.register(m, record)
	return m, nil
}

func newPolymorphicInstance(generic *Method, descriptor string, linker Linker) *Method {
	declared := *generic.Member.Member
	declared.Descriptor = descriptor
	declared.Flags = declared.Flags&^classfile.AccVarargs | classfile.AccSynthetic
	return &Method{Member: Member{&declared, generic.Class, generic.Slot}, Version: generic.Version, Linker: linker}
}
