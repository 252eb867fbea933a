package invoke

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/reflect"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethod = 0x10000 << iota
	isConstructor
	isField
	_
	callerSensitive
	trustedFinal
	hiddenMember

	refKindShift = 24
)

func refKindOf(flags int32) classfile.RefKind { return classfile.RefKind(flags >> refKindShift & 0xf) }

// MethodFlags returns the modifiers of m, and the MemberName flags for its annotations.
func MethodFlags(m *model.Method) int32 {
	flags := int32(m.Flags)
	if m.Has(model.CallerSensitive) {
		flags |= callerSensitive
	}
	if m.IsHidden() {
		flags |= hiddenMember
	}
	return flags
}

// SetMethod resolves a MemberName to m, to be called as bytecode normally would.
func SetMethod(t *rt.Thread, member heap.Handle, m *model.Method) {
	setMethod(t, member, m.Class, m, true)
}

// setMethod resolves a MemberName to m as named through the class via. The library
// calls any method that needs no dispatch with linkToSpecial.
func setMethod(t *rt.Thread, member heap.Handle, via *model.Class, m *model.Method, dispatch bool) {
	flags, kind, class := MethodFlags(m)&^hiddenMember|isMethod, classfile.RefInvokeVirtual, m.Class
	switch {
	case m.IsConstructor():
		flags, kind = flags&^isMethod|isConstructor, classfile.RefInvokeSpecial
	case m.IsStatic():
		kind = classfile.RefInvokeStatic
	case !dispatch || m.IsStaticallyBound():
		kind = classfile.RefInvokeSpecial
	case class.IsInterface() && via.IsInterface():
		kind = classfile.RefInvokeInterface
	case class.IsInterface():
		class = via // a virtual call must name a class
	}
	t.Fields.Set(member, "flags", heap.Int(flags|int32(kind)<<refKindShift))
	t.Fields.Set(member, "clazz", class.Mirror)
	t.Fields.Set(member, loader.TargetField, heap.Value(m.Record))
	// A handle checks its receiver against the interface it was made for, so the method record can serve
	// as the selector.
	t.Fields.Set(member, loader.SelectorField, heap.Value(m.Record))
}

func setField(t *rt.Thread, member heap.Handle, f *model.Field, setter bool) {
	flags, kind := int32(f.Flags)|isField, classfile.RefGetField
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	t.Fields.Set(member, "flags", heap.Int(flags|int32(kind)<<refKindShift))
	t.Fields.Set(member, "clazz", f.Class.Mirror)
	t.Fields.Set(member, loader.OffsetField, t.ExposeField(f))
}

// initMember resolves a MemberName from a Field, Method or Constructor. The library
// deals with a signature-polymorphic method itself.
func initMember(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if t.IsInstance(a.Object(1), "java/lang/reflect/Field") {
		setField(t, a.Object(0), reflect.FieldOf(t, a.Object(1)), false)
	} else if m := reflect.MethodOf(t, a.Object(1)); loader.Polymorphic(m.Class, m.Name) != m {
		SetMethod(t, a.Object(0), m)
	}
	return 0, nil
}

// expand fills in the name and type of a MemberName that the VM has created, as for a stack frame.
func expand(t *rt.Thread, a rt.Args) (heap.Value, error) {
	member := a.Object(0)
	if t.Fields.Get(member, loader.TargetField) == 0 {
		return 0, model.Errorf(model.InternalError, "nothing to expand")
	}
	m, f := t.VM.MemberTarget(member.Ref()), t.Fill(member, nil)
	if t.Fields.Get(member, "name").Ref() == 0 {
		f.Symbol("name", m.Name)
	}
	if t.Fields.Get(member, "type").Ref() == 0 {
		f.Symbol("type", m.Descriptor)
	}
	return rt.Return(f.Done())
}
