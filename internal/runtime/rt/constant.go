package rt

import (
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/loader"
)

// The library links java.lang.invoke's constants and calls; the VM asks it through this class.
const handleNatives = "java/lang/invoke/MethodHandleNatives"

// LoadConstant returns the value that ldc pushes. A reference is raw.
func (l Linker) LoadConstant(from *model.Version, i classfile.Index) (heap.Value, error) {
	switch pool := from.File.Pool; pool.Tag(i) {
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return heap.Value(pool.Bits(i)), nil
	case classfile.TagClass:
		c, err := l.ResolveClass(from, i)
		if err != nil {
			return 0, err
		}
		return c.Mirror.Value(), nil
	}
	r, err := l.thread.Resolver.ResolveCached(from, i, func() (*model.Resolved, error) { return l.resolveConstant(from, i) })
	if err != nil {
		return 0, err
	}
	return heap.Load(r.ValueAddress, from.File.Pool.ConstantKind(i)), nil
}

func (l Linker) resolveConstant(from *model.Version, i classfile.Index) (*model.Resolved, error) {
	t := l.thread
	defer t.Release(t.Scope())
	if t.upcalls >= maxUpcalls { // a dynamic constant may be its own argument
		return nil, model.StackOverflowError
	}
	t.upcalls++
	defer func() { t.upcalls-- }()
	var obj heap.Handle
	var err error
	switch pool := from.File.Pool; pool.Tag(i) {
	case classfile.TagString:
		obj, err = t.Strings.InternSymbol(pool.StringValue(i))
	case classfile.TagMethodType:
		obj, err = l.ResolveMethodType(from.Class, pool.Descriptor(i))
	case classfile.TagMethodHandle:
		obj, err = l.resolveMethodHandle(from, i)
	default:
		obj, err = l.linkDynamic(from, i, "linkDynamicConstant", nil)
		if err == nil && pool.ConstantKind(i) != classfile.Reference {
			var handle mem.Addr
			err := t.GC.RetryAfterUnloading(func() (err error) {
				handle, err = t.Registry.AllocFor(from.Class, 8)
				return err
			})
			if err == nil {
				handle.SetU64(uint64(t.Fields.Get(obj, "value")))
			}
			return &model.Resolved{ValueAddress: handle}, err
		}
	}
	if err != nil {
		return nil, err
	}
	return &model.Resolved{ValueAddress: mem.Addr(t.VM.Heap.GlobalHandles.New(from.Group, obj.Ref()))}, nil
}

// resolveTypeMirror returns the mirror of a type that from must be able to name.
func (l Linker) resolveTypeMirror(from *model.Class, descriptor string) (heap.Handle, error) {
	c, err := l.thread.Resolver.AccessibleType(from, descriptor)
	if err != nil {
		return heap.Null, err
	}
	return c.Mirror, nil
}

// ResolveMethodType resolves a method descriptor as from would (JVMS 5.4.3.5).
func (l Linker) ResolveMethodType(from *model.Class, descriptor string) (heap.Handle, error) {
	params, result := classfile.SplitMethod(descriptor)
	types, err := l.thread.Objects.NewArrayOf(l.thread.VM.Known.Class, len(params), func(i int) (heap.Handle, error) { return l.resolveTypeMirror(from, params[i]) })
	if err != nil {
		return heap.Null, err
	}
	resultType, err := l.resolveTypeMirror(from, result)
	if err != nil {
		return heap.Null, err
	}
	return l.callHandleNatives("findMethodHandleType", resultType, types)
}

// resolveNameAndType returns a String, and a MethodType or a Class.
func (l Linker) resolveNameAndType(from *model.Class, name, descriptor string) (nameObj, typeObj heap.Handle, err error) {
	if descriptor[0] == '(' {
		typeObj, err = l.ResolveMethodType(from, descriptor)
	} else {
		typeObj, err = l.resolveTypeMirror(from, descriptor)
	}
	if err == nil {
		nameObj, err = l.thread.Strings.InternSymbol(name)
	}
	return nameObj, typeObj, err
}

func (l Linker) findHandleNativesMethod(name string) (*model.Method, error) {
	c, err := l.thread.BootClass(handleNatives)
	if err != nil {
		return nil, err
	}
	for i := range c.Methods {
		if c.Methods[i].Name == name {
			return &c.Methods[i], nil
		}
	}
	return nil, model.Errorf(model.NoSuchMethodError, "%s.%s", c, name)
}

func (l Linker) callHandleNatives(name string, args ...Arg) (heap.Handle, error) {
	m, err := l.findHandleNativesMethod(name)
	if err != nil {
		return heap.Null, err
	}
	return l.thread.Object(l.thread.Call(m, args...))
}

func (l Linker) resolveMethodHandle(from *model.Version, i classfile.Index) (heap.Handle, error) {
	kind, member := from.File.Pool.MethodHandle(i)
	ref := from.File.Pool.Member(member)
	via, err := l.ResolveClass(from, ref.Class)
	if err != nil {
		return heap.Null, err
	}
	if tag := from.File.Pool.Tag(member); tag != classfile.TagFieldref && via.IsInterface() != (tag == classfile.TagInterfaceMethodref) {
		return heap.Null, model.Errorf(model.IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d has the wrong kind of reference",
			via, model.Declaration(ref.Name, ref.Descriptor), i)
	}
	if err := l.checkMemberExists(via, kind, ref); err != nil {
		return heap.Null, err
	}
	name, typ, err := l.resolveNameAndType(from.Class, ref.Name, ref.Descriptor)
	if err != nil {
		return heap.Null, err
	}
	return l.callHandleNatives("linkMethodHandleConstant", from.Mirror, heap.Value(kind), via.Mirror, name, typ)
}

// checkMemberExists throws the linkage errors of ref itself. The library would report them with other
// messages, or only after a missing class in the descriptor.
func (l Linker) checkMemberExists(via *model.Class, kind classfile.RefKind, ref classfile.MemberRef) error {
	t := l.thread
	err := t.Resolver.Link(via)
	switch {
	case err != nil:
	case kind <= classfile.RefPutStatic:
		_, err = t.Resolver.FindField(nil, via, ref.Name, ref.Descriptor)
	case loader.Polymorphic(via, ref.Name) == nil:
		var m *model.Method
		m, err = t.Resolver.FindMethod(nil, via, ref.Name, ref.Descriptor, via.IsInterface())
		if err == nil {
			err = loader.CheckStatic(m, kind == classfile.RefInvokeStatic)
		}
	}
	return err
}

// linkDynamic has the library run the bootstrap method of a dynamic constant or call site.
func (l Linker) linkDynamic(from *model.Version, i classfile.Index, linker string, box []Arg) (heap.Handle, error) {
	t := l.thread
	index, name, descriptor := from.File.Pool.Dynamic(i)
	bootstrap := from.Bootstraps()[index]
	method, err := t.Object(l.LoadConstant(from, bootstrap.Handle))
	if err != nil {
		return heap.Null, err
	}
	nameObj, typeObj, err := l.resolveNameAndType(from.Class, name, descriptor)
	if err != nil {
		return heap.Null, err
	}
	static, err := t.Objects.NewArrayOf(t.VM.Known.Object, len(bootstrap.Args), func(n int) (heap.Handle, error) {
		v, err := l.LoadConstant(from, bootstrap.Args[n])
		if err != nil {
			return heap.Null, err
		}
		return t.Objects.Box(from.File.Pool.ConstantKind(bootstrap.Args[n]), v)
	})
	if err != nil {
		return heap.Null, err
	}
	m, err := l.findHandleNativesMethod(linker)
	if err != nil {
		return heap.Null, err
	}
	args := []Arg{from.Mirror}
	if strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;I") {
		args = append(args, heap.Value(i))
	}
	return t.Object(t.Call(m, append(append(args, method, nameObj, typeObj, static), box...)...))
}
