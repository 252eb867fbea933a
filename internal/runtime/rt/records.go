package rt

import (
	"maps"
	"sync"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/loader"
)

// A LoaderAccessor maps ClassLoader and Module objects to the VM's records, for one thread.
type LoaderAccessor struct{ thread *Thread }

// recordTable numbers the VM's loaders and modules, since a Java object cannot hold a Go pointer.
type recordTable struct {
	mu      sync.Mutex
	lastID  int32
	loaders map[int32]*model.Loader
	modules map[int32]*model.Module
}

func (r *recordTable) removeDead(isDead func(*model.Loader) bool) {
	maps.DeleteFunc(r.loaders, func(_ int32, l *model.Loader) bool { return isDead(l) })
	maps.DeleteFunc(r.modules, func(_ int32, m *model.Module) bool { return isDead(m.Loader) })
	for _, m := range r.modules {
		m.RemoveDeadGrants(isDead)
	}
}

// GetLoader returns the record of a java.lang.ClassLoader; null is the boot loader.
func (loaders LoaderAccessor) GetLoader(obj heap.Handle) *model.Loader {
	t := loaders.thread
	if obj.Ref() == 0 {
		return t.VM.Boot
	}
	r := &t.VM.records
	r.mu.Lock()
	l := r.loaders[t.Fields.Get(obj, loader.RecordField).Int()]
	r.mu.Unlock()
	if l != nil {
		return l
	}
	return loaders.newLoader(obj)
}

func (loaders LoaderAccessor) newLoader(obj heap.Handle) *model.Loader {
	t := loaders.thread
	defer t.Release(t.Scope())
	parent, class, handles := loaders.GetLoader(t.Fields.GetObject(obj, "parent")), t.ClassOf(obj), t.VM.Heap.GlobalHandles
	r := &t.VM.records
	r.mu.Lock()
	defer r.mu.Unlock()
	if l := r.loaders[t.Fields.Get(obj, loader.RecordField).Int()]; l != nil {
		return l
	}
	platform := class.Is("jdk/internal/loader/ClassLoaders$PlatformClassLoader")
	builtin, group := platform || class.Is("jdk/internal/loader/ClassLoaders$AppClassLoader"), heap.Strong
	if !builtin {
		group = handles.NewGroup()
	}
	l := model.NewLoader(handles.New(group, obj.Ref()), group, t.Strings.Read(t.Fields.GetObject(obj, "nameAndId")))
	l.Parent, l.Builtin, l.Privileged = parent, builtin, platform
	l.Reflective = class.Is("jdk/internal/reflect/DelegatingClassLoader")
	r.lastID++
	r.loaders[r.lastID] = l
	t.Fields.Set(obj, loader.RecordField, heap.Int(r.lastID))
	t.Fields.Set(obj, model.GroupField, heap.Value(group))
	if unnamed := t.Fields.GetObject(obj, "unnamedModule"); unnamed != heap.Null {
		loaders.bindModule(l.Unnamed, unnamed)
	}
	return l
}

// BindModule makes m the record of a java.lang.Module, and gives that object to
// the mirrors of the classes that m has already. If it can have any, the world must be
// stopped. A class that is still waiting for its mirror reads m.Object later.
func (loaders LoaderAccessor) BindModule(m *model.Module, obj heap.Handle) {
	t := loaders.thread
	t.VM.records.mu.Lock()
	loaders.bindModule(m, obj)
	t.VM.records.mu.Unlock()
	if m == t.VM.JavaBase || m == t.VM.Boot.Unnamed {
		for c := range t.Registry.EachClass {
			if c.Module == m && c.Mirror.Ref() != 0 {
				t.Fields.Set(c.Mirror, "module", obj)
			}
		}
	}
}

func (loaders LoaderAccessor) bindModule(m *model.Module, obj heap.Handle) {
	t := loaders.thread
	r := &t.VM.records
	m.Object = t.VM.Heap.GlobalHandles.New(m.Loader.Group, obj.Ref())
	r.lastID++
	r.modules[r.lastID] = m
	t.Fields.Set(obj, loader.RecordField, heap.Int(r.lastID))
}

// GetModule returns the record of a java.lang.Module, or nil if it is null or not defined.
func (loaders LoaderAccessor) GetModule(obj heap.Handle) *model.Module {
	t := loaders.thread
	if obj.Ref() == 0 {
		return nil
	}
	loaders.GetLoader(t.Fields.GetObject(obj, "loader")) // which binds its unnamed module
	t.VM.records.mu.Lock()
	defer t.VM.records.mu.Unlock()
	return t.VM.records.modules[t.Fields.Get(obj, loader.RecordField).Int()]
}
