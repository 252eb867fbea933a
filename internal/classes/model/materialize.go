package model

import (
	"cmp"
	"slices"
	"sync"

	"gvm/classfile"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/startup/archive"
)

// archivedClasses holds the classes restored from an archive. Such a class is fully loaded, with its
// table, mirror, statics and instances, but its Class is materialized only on the first lookup by id
// or by name. A short program looks up few of them. None is ever unloaded.
//
// Materializing accesses no Java object and runs no Java code, so any goroutine may do it at any time.
// Constants that the class had resolved are resolved again.
type archivedClasses struct {
	*Registry
	graph   *Graph
	files   ArchiveHooks
	records archive.Table // indexed by id-1
	spans   []methodSpan  // in the order of the methods' ids

	publishMu sync.Mutex
}

// A methodSpan is the method records of one class.
type methodSpan struct {
	records mem.Addr
	count   int
}

// ArchiveHooks are the loader's callbacks for materializing a class.
type ArchiveHooks struct {
	// Find returns the class file of a class of the JDK's image.
	Find func(*Class) []byte
	// Injected returns the fields that the VM adds to a class.
	Injected func(*Class) []classfile.Member
	// Finish makes the last changes to the class before it is published.
	Finish func(*Class)
}

// An archivedClassIndex maps names to the archived classes of one loader. The zero value is empty.
type archivedClassIndex struct {
	registry *Registry
	ids      archive.Index[string, ClassID]
}

// find returns the archived class of that name, or nil.
func (s *archivedClassIndex) find(name string) *Class {
	if id := s.ids.Find(name); id != 0 {
		return s.registry.Class(id)
	}
	return nil
}

// list materializes and returns all classes in the index.
func (s *archivedClassIndex) list() (all []*Class) {
	for _, id := range s.ids.All {
		all = append(all, s.registry.Class(id))
	}
	return all
}

// SetPrefetchList records that a run which materializes trigger will soon need classes, in that order.
// They are then materialized on another processor. If trigger is nil, every run needs them, and the
// archive includes their class files.
func (r *Registry) SetPrefetchList(trigger *Class, classes []*Class) {
	var ids []ClassID
	var add func(*Class) bool
	add = func(c *Class) bool {
		if !slices.Contains(ids, c.ID) {
			c.DirectSupertypes(add)
			ids = append(ids, c.ID)
		}
		return true
	}
	for _, c := range classes {
		add(c)
	}
	if trigger == nil {
		r.startupPrefetchIDs = ids
	} else {
		trigger.prefetchIDs = ids
	}
}

func (r *Registry) materializeAll(ids []ClassID) {
	for _, id := range ids {
		r.Class(id)
	}
}

// materializeOwner materializes the class that declares a method, if it is an archived one.
func (d *archivedClasses) materializeOwner(id MethodID) {
	if d == nil {
		return
	}
	i, _ := slices.BinarySearchFunc(d.spans, id, func(s methodSpan, id MethodID) int {
		return cmp.Compare(readMethodID(s.records)+MethodID(s.count-1), id)
	})
	if i < len(d.spans) {
		d.ClassAt((d.spans[i].records + layout.MethodReceiver).Low())
	}
}

// materialize rebuilds a class, if it is an archived one. Two threads may both do the
// work; the first to finish publishes it.
func (d *archivedClasses) materialize(id ClassID) {
	if d == nil || id == 0 || int(id) > d.records.Len() {
		return
	}
	a, exists := d.records.At(int(id-1)), false
	a.Bool(&exists)
	if !exists {
		return
	}
	c, record := &Class{ID: id}, &classRecord{}
	d.archiveClass(a, c, record)
	c.inherit()
	if !c.IsArray() && !c.IsPrimitive() {
		d.rebuildMembers(c, record)
	}
	d.rebuildVtable(c, record)
	c.state.Store(uint32(record.state))
	c.MarkInHierarchy()
	if record.nestHost == id {
		c.NestHost.Store(c)
	} else {
		c.NestHost.Store(d.Class(record.nestHost))
	}
	d.files.Finish(c)

	d.publishMu.Lock()
	defer d.publishMu.Unlock()
	if d.classes.Get(id) == nil {
		for i := range c.Methods {
			d.methods.Set(c.Methods[i].ID, &c.Methods[i])
		}
		d.classes.Set(id, c)
		if len(c.prefetchIDs) > 0 {
			go d.materializeAll(c.prefetchIDs)
		}
	}
}

func (d *archivedClasses) rebuildMembers(c *Class, record *classRecord) {
	if len(record.file) == 0 {
		record.file = d.files.Find(c)
	}
	var err error
	c.File, err = classfile.Parse(record.file)
	if err != nil {
		panic("model: the class file of " + c.Name + " has changed under the VM: " + err.Error())
	}
	c.Original = NewVersion(c, c.File, record.file)
	c.declareMembers(d.files.Injected(c))
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			f.Offset, record.statics = record.statics[0], record.statics[1:]
		}
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Record = record.methods.Plus(i * layout.MethodSize)
		m.ID = readMethodID(m.Record)
	}
}

func (d *archivedClasses) rebuildVtable(c *Class, record *classRecord) {
	c.Vtable = make([]*Method, record.vtableSize)
	for slot := range c.Vtable {
		m := c.Table.Plus(vtableOffset(slot)).Low()
		if own := (m - record.methods) / layout.MethodSize; own < mem.Addr(len(c.Methods)) {
			c.Vtable[slot] = &c.Methods[own]
		} else {
			c.Vtable[slot] = c.Super.Vtable[slot]
		}
	}
}

// ArchivedSubtypes visits the archived classes of which c is a direct supertype.
// They were added to the hierarchy before the archive was written, and are not added again.
func (c *Class) ArchivedSubtypes(visit func(*Class) bool) {
	for _, id := range c.archivedSubtypes {
		if sub := c.Loader.archived.registry.Class(id); sub != nil && !visit(sub) {
			return
		}
	}
}
