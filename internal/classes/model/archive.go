package model

import (
	"fmt"
	"slices"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/startup/archive"
)

// Graph is all loaders and modules, listed so that an archive can number them.
type Graph struct {
	Loaders []*Loader // the boot loader first
	Modules []*Module // java.base first
}

// Archive saves or restores the graph. It must list the boot loader and java.base
// and, to be saved, the other loaders. It finds the other modules itself.
func (g *Graph) Archive(a *archive.Archive) {
	others := g.Loaders[1:]
	a.List(&others, func(a *archive.Archive, l **Loader) {
		if a.IsReading() {
			*l = NewLoader(heap.Null, heap.Strong, "")
		}
	})
	g.Loaders = append(g.Loaders[:1], others...)
	for _, l := range g.Loaders {
		g.archiveLoader(a, l)
	}
	for _, m := range g.Modules {
		a.Int(&m.Object)
		a.String(&m.Name, &m.Version, &m.Location)
		a.Bool(&m.Open)
		a.Map(&m.grants, func(grant *grant, granted *bool) {
			a.String(&grant.pkg)
			a.Ref(&grant.to, g.Modules)
			a.Bool(&grant.isUnqualified, granted)
		})
	}
}

func (g *Graph) archiveLoader(a *archive.Archive, l *Loader) {
	a.Int(&l.Object)
	a.String(&l.Name)
	a.Bool(&l.Builtin, &l.Privileged, &l.Reflective)
	a.Ref(&l.Parent, g.Loaders)
	g.Modules = append(g.Modules, l.Unnamed)
	a.List(&l.modules, func(a *archive.Archive, m **Module) {
		isBase := *m == g.Modules[0]
		a.Bool(&isBase)
		if isBase {
			*m = g.Modules[0]
			return
		}
		if a.IsReading() {
			*m = &Module{Loader: l}
		}
		g.Modules = append(g.Modules, *m)
	})
	a.Map(&l.packages, func(pkg *string, m **Module) {
		a.String(pkg)
		a.Ref(m, g.Modules)
	})
}

// Archive saves the classes, whose loaders must be built in, or restores them into a
// registry that has none. Restored classes are materialized on demand.
func (r *Registry) Archive(a *archive.Archive, g *Graph, files ArchiveHooks) error {
	d := &archivedClasses{Registry: r, graph: g, files: files}
	if !a.IsReading() {
		if err := d.writeRecords(); err != nil {
			return err
		}
	}
	used, lastMethod := r.Metadata.GetExtent(), r.lastMethod.Load()
	a.Memory(r.Metadata.Start, &used)
	a.Int(&lastMethod)
	d.records.Archive(a)
	a.List(&r.startupPrefetchIDs, (*archive.Archive).Int)
	for _, l := range g.Loaders {
		l.archived.registry = r
		if a.IsReading() {
			l.archived.ids.Archive(a)
		} else {
			new(archive.IndexOf(l.indexDefinedClasses())).Archive(a)
		}
	}
	a.List(&d.spans, func(a *archive.Archive, s *methodSpan) {
		a.Int(&s.records)
		a.Int(&s.count)
	})
	if !a.IsReading() {
		return nil
	}
	r.Metadata.Alloc(used - r.Metadata.GetExtent())
	r.lastClass.Store(uint32(d.records.Len()))
	r.lastMethod.Store(lastMethod)
	r.archivedClasses = d
	// Generated code may reach a method through a table before its class is materialized.
	for _, s := range d.spans {
		for i := range s.count {
			s.records.Plus(i*layout.MethodSize + layout.MethodEntry).SetU64(uint64(r.CallStub))
		}
	}
	go r.materializeAll(r.startupPrefetchIDs)
	return nil
}

func (l *Loader) indexDefinedClasses() map[string]ClassID {
	ids := map[string]ClassID{}
	for _, c := range l.DefinedClasses() {
		ids[c.Name] = c.ID
	}
	return ids
}

// writeRecords writes the record of every class.
func (d *archivedClasses) writeRecords() error {
	subtypes := map[*Class][]ClassID{}
	for c := range d.EachClass {
		if !c.Loader.Builtin || c.State() == BeingInitialized || c.State() == Erroneous || !c.IsInHierarchy() || c.hasInterfaceFlags() {
			return fmt.Errorf("%s cannot be archived", c)
		}
		if len(c.Methods) > 0 {
			d.spans = append(d.spans, methodSpan{c.Methods[0].Record, len(c.Methods)})
		}
		if c.File != nil {
			for super := range c.DirectSupertypes {
				subtypes[super] = append(subtypes[super], c.ID)
			}
		}
	}
	for id := range ClassID(d.lastClass.Load()) {
		c := d.Class(id + 1)
		d.records.Add(func(a *archive.Archive) {
			a.Bool(new(c != nil))
			if c != nil {
				c.archivedSubtypes = subtypes[c]
				d.archiveClass(a, c, d.newRecord(c))
			}
		})
	}
	return nil
}

// hasInterfaceFlags reports whether c2's code has stored an interface test result in the table of c.
// The flags are indexed in first-come order, which differs between runs.
func (c *Class) hasInterfaceFlags() bool {
	return slices.Max((c.Table + layout.ClassInterfaceFlags).Slice[byte](layout.InterfaceFlagCount)) != 0
}

// A classRecord holds the data needed to materialize a class, other than the fields of Class that are
// archived directly.
type classRecord struct {
	file       []byte // if the class is prefetched at start-up, or is not in the JDK's image
	state      State
	statics    []int
	methods    mem.Addr
	vtableSize int
	nestHost   ClassID // of a hidden class
}

func (d *archivedClasses) newRecord(c *Class) *classRecord {
	record := &classRecord{state: c.State(), vtableSize: len(c.Vtable)}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			record.statics = append(record.statics, f.Offset)
		}
	}
	if len(c.Methods) > 0 {
		record.methods = c.Methods[0].Record
	}
	if c.File != nil && (c.Source != "jrt:/"+c.Module.Name || slices.Contains(d.startupPrefetchIDs, c.ID)) {
		record.file = c.Original.Bytes
	}
	if c.Hidden {
		record.nestHost = c.NestHost.Load().ID
	}
	return record
}

func (d *archivedClasses) archiveClass(a *archive.Archive, c *Class, record *classRecord) {
	a.String(&c.Name, &c.Source)
	a.Bool(&c.Hidden, &c.Privileged, &c.Trusted, &c.Generated)
	a.Int(&c.Flags)
	a.Int(&c.Primitive)
	a.Int(&c.Shape)
	a.Int(&c.Table)
	a.Int(&c.Mirror)
	a.Int(&c.lookupEntryCount)
	a.List(&c.prefetchIDs, (*archive.Archive).Int)
	a.Ref(&c.Loader, d.graph.Loaders)
	a.Ref(&c.Module, d.graph.Modules)
	d.ArchiveClass(a, &c.Super)
	d.ArchiveClass(a, &c.Component)
	a.List(&c.Interfaces, d.ArchiveClass)
	a.List(&c.archivedSubtypes, (*archive.Archive).Int)

	a.Bytes(&record.file)
	a.Int(&record.state)
	a.List(&record.statics, (*archive.Archive).Int)
	a.Int(&record.methods)
	a.Int(&record.vtableSize)
	a.Int(&record.nestHost)
}

// ArchiveClass archives a reference to a class, or nil. Reading it materializes the class.
func (r *Registry) ArchiveClass(a *archive.Archive, c **Class) {
	var id ClassID
	if *c != nil {
		id = (*c).ID
	}
	a.Int(&id)
	if id != 0 {
		*c = r.Class(id)
	}
}

// ArchiveInstance archives a method that Instantiate has made.
func (r *Registry) ArchiveInstance(a *archive.Archive, p **Method) {
	m := *p
	if a.IsReading() {
		m = &Method{Member: Member{Member: new(classfile.Member)}}
	}
	r.ArchiveClass(a, &m.Class)
	a.Int(&m.Slot)
	a.Int(&m.Linker)
	a.Int(&m.Record)
	a.String(&m.Descriptor)
	if a.IsReading() {
		*p = newPolymorphicInstance(&m.Class.Methods[m.Slot], m.Descriptor, m.Linker)
		(*p).ID, (*p).Record = readMethodID(m.Record), m.Record
		(*p).SetEntry(r.CallStub)
		r.methods.Set((*p).ID, *p)
	}
}
