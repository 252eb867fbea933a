package rt

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/safepoint"
	"gvm/internal/runtime/stack"
	"gvm/loader"
)

// Thread is a Java thread: a goroutine with a mapped stack. Its own methods start and end it,
// call Java and throw. Each other job has a component.
type Thread struct {
	*stack.Stack
	*safepoint.Mutator
	Waiter // embedded, so that a Thread is a monitor.Thread

	Resolver    *loader.Resolver
	Linker      Linker
	Allocator   Allocator
	GC          Collector
	Objects     ObjectFactory
	Fields      FieldAccessor
	Strings     StringAccessor
	Mirrors     MirrorAccessor
	Loaders     LoaderAccessor
	StackTraces StackTracer
	ClassEvents ClassTracer

	VM     *Runtime
	ID     int64 // kept in Thread.eetop while it is alive
	Daemon bool
	// CallerLockCounts has, for each frame of a method that HasUnbalancedMonitors, the number of locks held at its entry.
	CallerLockCounts []int

	virtual  bool
	upcalls  int
	stopping heap.Handle // a global handle with the exception from Thread.stop, or Null
}

// initComponents connects the components to t, whose Stack and VM are set.
func (t *Thread) initComponents() {
	t.Waiter = Waiter{thread: t, Interrupt: make(chan struct{}, 1), Permit: make(chan struct{}, 1)}
	t.Resolver = t.VM.NewResolver(loaderEnv{t})
	t.Linker = Linker{thread: t}
	t.Allocator = Allocator{thread: t}
	t.GC = Collector{thread: t}
	t.Objects = ObjectFactory{thread: t}
	t.Fields = FieldAccessor{registry: t.Registry, stack: t.Stack}
	t.Strings = StringAccessor{thread: t}
	t.Mirrors = MirrorAccessor{thread: t}
	t.Loaders = LoaderAccessor{thread: t}
	t.StackTraces = StackTracer{thread: t}
	t.ClassEvents = ClassTracer{thread: t}
}

// Name is that of the java.lang.Thread. Early in booting there is none.
func (t *Thread) Name() string {
	self := t.Current().Ref()
	if self == 0 {
		return ""
	}
	name := t.Fields.Find(t.Current(), "name")
	if name.Get(self).Ref() == 0 {
		return ""
	}
	return t.Strings.Read(heap.Handle(self.At(name.Offset)))
}

// IsVirtual reports whether a java.lang.Thread is a virtual one. It has a Thread like
// any other, but the library does not expect it in a list of threads.
func (t *Thread) IsVirtual(obj heap.Handle) bool {
	return t.IsInstance(obj, "java/lang/BaseVirtualThread")
}

// ThreadFields returns the object that has a Thread's status, priority and daemon flag.
func (t *Thread) ThreadFields(obj heap.Handle) heap.Handle {
	if t.Fields.Find(obj, "holder") != nil {
		return t.Fields.GetObject(obj, "holder")
	}
	return obj
}

// IdentityHash returns the hash in the object's header, choosing it if necessary.
func (t *Thread) IdentityHash(obj heap.Ref) int32 { return t.VM.Monitors.Hash(t, obj) }

// HashSeed is the same for all threads between two collections.
func (t *Thread) HashSeed() uint32 { return (t.Base + layout.ThreadHashSeed).U32() }

// Poll stops here if the world is stopping.
func (t *Thread) Poll() {
	t.MayBlock()
	if t.PollRequested() {
		t.Yield()
	}
}

// ClassOf returns the class of an object.
func (t *Thread) ClassOf(obj heap.Handle) *model.Class { return t.Registry.ClassOf(obj.Ref()) }

// IsInstance reports whether obj is an instance of the boot class of that name.
func (t *Thread) IsInstance(obj heap.Handle, class string) bool {
	c := t.VM.Boot.Find(class)
	return c != nil && obj.Ref() != 0 && t.ClassOf(obj).IsSubtypeOf(c)
}
