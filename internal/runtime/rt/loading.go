package rt

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/memory/heap"
	"gvm/loader"
	"gvm/trace"
)

// loaderEnv is a thread as package loader sees it: a [loader.Env].
type loaderEnv struct{ *Thread }

func (t loaderEnv) LoadClass(l *model.Loader, name string) (*model.Class, error) {
	defer t.Release(t.Scope())
	external, err := t.Strings.NewSymbol(classfile.ExternalName(name))
	if err != nil {
		return nil, err
	}
	// A loader that is not parallel capable counts on the VM to lock it.
	if t.Fields.GetObject(l.Object, "parallelLockMap") == heap.Null {
		if err := t.VM.Monitors.Enter(t, l.Object); err != nil {
			return nil, err
		}
		defer func() { _ = t.VM.Monitors.Exit(t, l.Object.Ref()) }()
		if c := l.Find(name); c != nil {
			return c, nil
		}
	}
	mirror, err := t.Object(t.CallVirtual(l.Object, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", external))
	if !t.Throws(err, model.ClassNotFoundException) {
		return t.Mirrors.GetClass(mirror), err
	}
	cause := t.Catch(err)
	missing := t.Catch(&model.Error{Class: model.NoClassDefFoundError, Message: name})
	t.Fields.Set(missing, "cause", cause)
	return nil, t.Throw(missing)
}

func (t loaderEnv) Transform(l *model.Loader, d loader.Definition) (final, base []byte, err error) {
	if t.VM.Agents == nil || d.Hidden {
		return d.Bytes, d.Bytes, nil
	}
	return t.VM.Agents.Transform(t.Thread, l, d)
}

func (t loaderEnv) Define(c *model.Class) error {
	t.VM.Natives.markReplaced(c)
	if t.VM.Known.Class == nil {
		return nil // createInitialMirrors creates its mirror later
	}
	if c.IsUnloadable() {
		t.GC.UnloadIfDue()
	}
	return t.Mirrors.create(c)
}

func (t loaderEnv) Loaded(c *model.Class) { t.ClassEvents.traceLoad(c) }

func (t loaderEnv) Linked(c *model.Class) { t.ClassEvents.traceStep(c, trace.Linked) }

func (t loaderEnv) AddToHierarchy(c *model.Class) {
	if t.VM.Trace.IsEnabled(trace.KindHierarchyAddition) {
		t.VM.Trace.Emit(trace.HierarchyAddition{Class: describe.Class(c), Trigger: t.ClassEvents.GetTrigger(c)})
	}
	t.VM.Speculator.AddToHierarchy(t.Thread, c)
}

func (t loaderEnv) AsLinkageError(err error) *model.Error {
	if !t.Throws(err, model.LinkageError) {
		return nil
	}
	e := t.Describe(err)
	if t.VM.Boot.Find(string(e.Class)) == nil {
		e.Class = model.LinkageError // the user's own subclass
	}
	return e
}

func (t loaderEnv) MarkFieldMutable(f *model.Field, writer *model.Class) {
	t.VM.Speculator.MarkFieldMutable(t.Thread, f, writer)
}

func (t loaderEnv) LinkPolymorphic(from *model.Class, generic *model.Method, descriptor string) (*model.Resolved, error) {
	return t.Linker.linkInvoker(from, func(box heap.Handle) (heap.Handle, error) {
		name, typ, err := t.Linker.resolveNameAndType(from, generic.Name, descriptor)
		if err != nil {
			return heap.Null, err
		}
		return t.Linker.callHandleNatives("linkMethod", from.Mirror, heap.Value(classfile.RefInvokeVirtual), generic.Class.Mirror, name, typ, box)
	})
}

func (t loaderEnv) RetryAfterUnloading(allocate func() error) error {
	return t.GC.RetryAfterUnloading(allocate)
}
