package rt

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/indy"
)

// resolveCallSite links the invokedynamic at bci, whose operand is i.
func (l Linker) resolveCallSite(from *model.Method, bci classfile.BCI, i classfile.Index) (*model.Resolved, error) {
	t := l.thread
	return t.Resolver.ResolveOnce(from.Body().CallSite(bci), func() (*model.Resolved, error) {
		switch plan, err := t.VM.planner.Plan(t.Resolver, from.Version, i); {
		case err == nil:
			return l.linkDirectly(from.Class, plan)
		case err != indy.ErrUnsupportedSite:
			return nil, err
		}
		return l.linkInvoker(from.Class, func(box heap.Handle) (heap.Handle, error) {
			return l.linkDynamic(from.Version, i, "linkCallSite", []Arg{box})
		})
	})
}

func (l Linker) linkDirectly(from *model.Class, plan *indy.Plan) (*model.Resolved, error) {
	t := l.thread
	defer t.Release(t.Scope())
	handles := t.VM.Heap.GlobalHandles
	plan.Finish = func(c *model.Class) {
		if c.Loader == from.Loader {
			t.Mirrors.SetProtectionDomain(c, t.Mirrors.GetProtectionDomain(from))
		}
		if !plan.Strong {
			handles.New(from.Group, c.Mirror.Ref()) // c lives as long as the site
		}
	}
	c, err := t.Resolver.Define(plan.Loader, plan.Definition)
	if err == nil {
		err = t.Initialize(c)
	}
	if t.Throws(err, model.LinkageError) { // as the library reports a lambda's interface that is broken
		return nil, t.ThrowNew(model.InternalError, "(Ljava/lang/Throwable;)V", t.Catch(err))
	}
	appendix := heap.Null
	if err == nil && plan.NeedsInstance {
		appendix, err = t.Objects.New(c)
	}
	if err != nil {
		return nil, err
	}
	return &model.Resolved{Method: &c.Methods[len(c.Methods)-1], Object: handles.New(from.Group, appendix.Ref()), Adapted: true}, nil
}

// linkInvoker runs link, which returns the MemberName of a static method to call
// and leaves an extra last argument for it in box.
func (l Linker) linkInvoker(from *model.Class, link func(box heap.Handle) (heap.Handle, error)) (*model.Resolved, error) {
	t := l.thread
	defer t.Release(t.Scope())
	box, err := t.Objects.NewArray(t.VM.Known.Object, 1)
	if err != nil {
		return nil, err
	}
	member, err := link(box)
	if err != nil {
		return nil, err
	}
	invoker, handles := t.VM.MemberTarget(member.Ref()), t.VM.Heap.GlobalHandles
	if invoker.Class.Group != heap.Strong {
		handles.New(from.Group, invoker.Class.Mirror.Ref())
	}
	return &model.Resolved{Method: invoker, Object: handles.New(from.Group, box.Ref().Elem(0)), Adapted: true}, t.Initialize(invoker.Class)
}

// MemberTarget returns the method of a resolved MemberName.
func (vm *Runtime) MemberTarget(member heap.Ref) *model.Method {
	return vm.Registry.MethodAt(mem.Addr(vm.Known.MemberTarget.Get(member)))
}
