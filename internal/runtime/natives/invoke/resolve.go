package invoke

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

// resolve is MethodHandleNatives.resolve(member, caller, lookupMode, speculative).
func resolve(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const unconditional = 0x20 // Lookup.UNCONDITIONAL: publicLookup imposes no loader constraints
	member, caller := a.Object(0), t.Mirrors.GetClass(a.Object(1))
	if t.Fields.Get(member, loader.TargetField) != 0 {
		return member.Value(), nil
	}
	if a.Int(2) > 0 && a.Int(2)&unconditional != 0 {
		caller = nil
	}
	err := resolveMember(t, member, caller)
	if err != nil && a.Bool(3) {
		t.ClearPending()
		return 0, nil
	}
	return member.Value(), err
}

func resolveMember(t *rt.Thread, member heap.Handle, caller *model.Class) error {
	via, name, typ := t.Mirrors.GetClass(t.Fields.GetObject(member, "clazz")), t.Fields.GetObject(member, "name"), t.Fields.GetObject(member, "type")
	switch {
	case via == nil || name == heap.Null || typ == heap.Null:
		return model.Errorf(model.IllegalArgumentException, "nothing to resolve")
	case via.IsArray():
		if t.Strings.ReadSymbol(name) == "clone" {
			caller = nil // it is public in an array
		}
		via = t.VM.Known.Object
	}
	if err := t.Resolver.Link(via); err != nil {
		return err
	}
	flags := t.Fields.Get(member, "flags").Int()
	if flags&isField != 0 {
		return resolveField(t, member, caller, via, t.Strings.ReadSymbol(name), descriptorOf(t, typ), refKindOf(flags))
	}
	return resolveMethod(t, member, caller, via, t.Strings.ReadSymbol(name), descriptorOf(t, typ), refKindOf(flags))
}

// descriptorOf formats a Class, a MethodType or a String.
func descriptorOf(t *rt.Thread, typ heap.Handle) string {
	switch t.ClassOf(typ) {
	case t.VM.Known.String:
		return t.Strings.ReadSymbol(typ)
	case t.VM.Known.Class:
		return t.Mirrors.GetClass(typ).Descriptor()
	}
	params, descriptor := t.Fields.Get(typ, "ptypes").Ref(), []byte{'('}
	for i := range params.Len() {
		descriptor = append(descriptor, t.VM.Mirrored(params.Elem(i)).Descriptor()...)
	}
	return string(descriptor) + ")" + t.Mirrors.GetClass(t.Fields.GetObject(typ, "rtype")).Descriptor()
}

// resolveField leaves the access checks to the library.
func resolveField(t *rt.Thread, member heap.Handle, caller, via *model.Class, name, descriptor string, kind classfile.RefKind) error {
	f, err := t.Resolver.FindField(nil, via, name, descriptor)
	if err == nil && caller != nil {
		err = t.Resolver.ConstrainMember(caller, &f.Member)
	}
	if err == nil {
		setField(t, member, f, kind >= classfile.RefPutField)
	}
	return err
}

func resolveMethod(t *rt.Thread, member heap.Handle, caller, via *model.Class, name, descriptor string, kind classfile.RefKind) error {
	expectInterface := kind == classfile.RefInvokeInterface || kind != classfile.RefInvokeVirtual && via.IsInterface()
	m, err := t.Resolver.FindMethod(caller, via, name, descriptor, expectInterface)
	if err != nil {
		return err
	}
	if err := loader.CheckStatic(m, kind == classfile.RefInvokeStatic); err != nil {
		return err
	}
	if kind == classfile.RefInvokeSpecial {
		m, err = loader.SelectSpecial(caller, via, m)
		if err != nil {
			return err
		}
	}
	setMethod(t, member, via, m, kind != classfile.RefInvokeSpecial)
	return nil
}
