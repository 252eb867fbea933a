package lang

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// registerNesting binds the natives of Class that tell how classes enclose, host
// and permit one another.
func registerNesting(n rt.Natives) {
	bind := n.Of("java/lang/Class")
	bind("getEnclosingMethod0", newClassFileNative(getEnclosingMethod))
	bind("getDeclaringClass0", newClassFileNative(getDeclaringClass))
	bind("getSimpleBinaryName0", newClassFileNative(getSimpleBinaryName))
	bind("getDeclaredClasses0", newClassNative(getDeclaredClasses))
	bind("getNestHost0", newClassNative(func(t *rt.Thread, c *model.Class) (heap.Handle, error) {
		host, err := t.Resolver.NestHost(c)
		return t.Mirrors.GetMirror(host), err
	}))
	bind("getNestMembers0", newClassFileNative(getNestMembers))
	bind("getPermittedSubclasses0", newClassFileNative(getPermittedSubclasses))
}

func getEnclosingMethod(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	method := c.File.EnclosingMethod()
	if method.Class == 0 || c.File.Attributes.Find("InnerClasses") == nil { // HotSpot ignores EnclosingMethod without InnerClasses
		return heap.Null, nil
	}
	return t.Objects.NewArrayOf(t.VM.Known.Object, 3, func(i int) (heap.Handle, error) {
		if i > 0 {
			return t.Strings.InternSymbolOrNull([...]string{1: method.Name, 2: method.Descriptor}[i])
		}
		return t.Object(t.Linker.LoadConstant(c.Original, method.Class))
	})
}

func getDeclaringClass(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	entry, _ := c.InnerEntry(c)
	if entry.Outer == 0 {
		return heap.Null, nil
	}
	outer, err := t.Linker.ResolveClass(c.Original, entry.Outer)
	if err == nil && !c.Hidden && !outer.Encloses(c) {
		err = model.Errorf(model.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute", outer, c)
	}
	return t.Mirrors.GetMirror(outer), err
}

func getSimpleBinaryName(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	if entry, _ := c.InnerEntry(c); entry.Name != 0 {
		return t.Strings.InternSymbol(c.File.Pool.UTF8(entry.Name))
	}
	return heap.Null, nil
}

func getDeclaredClasses(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	var members []classfile.Index
	if c.File != nil {
		for _, entry := range c.File.InnerClasses() {
			if entry.Inner != 0 && c.IsClassEntryFor(entry.Outer, c) {
				members = append(members, entry.Inner)
			}
		}
	}
	return t.Mirrors.NewArrayOf(len(members), func(i int) (*model.Class, error) { return t.Linker.ResolveClass(c.Original, members[i]) })
}

// resolveLoadable resolves a list of classes, and leaves out those that fail to link.
func resolveLoadable(t *rt.Thread, from *model.Class, list []classfile.Index) (classes []*model.Class, err error) {
	for _, i := range list {
		switch c, err := t.Linker.ResolveClass(from.Original, i); {
		case t.Throws(err, "java/lang/VirtualMachineError"):
			return nil, err
		case err != nil:
			t.ClearPending()
		case !c.IsArray():
			classes = append(classes, c)
		}
	}
	return classes, nil
}

func getNestMembers(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	host, err := t.Resolver.NestHost(c)
	if err != nil {
		return heap.Null, err
	}
	members := []*model.Class{host}
	if host.Hidden {
		return t.Mirrors.NewArray(members)
	}
	listed, err := resolveLoadable(t, host, host.File.NestMembers())
	if err != nil {
		return heap.Null, err
	}
	for _, member := range listed {
		if isNestmate, err := t.Resolver.AreNestmates(host, member); err != nil {
			return heap.Null, err
		} else if isNestmate {
			members = append(members, member)
		}
	}
	return t.Mirrors.NewArray(members)
}

func getPermittedSubclasses(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	list, sealed := c.File.PermittedSubclasses()
	if !sealed {
		return heap.Null, nil
	}
	permitted, err := resolveLoadable(t, c, list)
	if err != nil {
		return heap.Null, err
	}
	return t.Mirrors.NewArray(permitted)
}
