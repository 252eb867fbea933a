package loader

import (
	"cmp"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
)

// Method resolves the method of an invoke instruction other than invokedynamic.
func (r *Resolver) Method(from *model.Version, op bytecode.Op, i classfile.Index) (*model.Resolved, error) {
	result, err := r.ResolveCached(from, i, func() (*model.Resolved, error) { return r.resolveMethod(from, i) })
	if err != nil {
		return nil, err
	}
	// An adapted call is of an instance method, and runs a static invoker.
	err = CheckStatic(result.Method, op == bytecode.Invokestatic != result.Adapted)
	if err == nil && op == bytecode.Invokespecial && result.Special == nil && !result.Adapted {
		_, err = SelectSpecial(from.Class, result.Class, result.Method)
	}
	return result, err
}

// CheckStatic makes sure that m is static if the call is, and only then.
func CheckStatic(m *model.Method, static bool) error {
	switch {
	case static == m.IsStatic():
		return nil
	case static:
		return model.Errorf(model.IncompatibleClassChangeError, "Expected static method '%s'", m.Declaration())
	}
	return model.Errorf(model.IncompatibleClassChangeError, "Expecting non-static method '%s'", m.Declaration())
}

func (r *Resolver) resolveMethod(from *model.Version, i classfile.Index) (*model.Resolved, error) {
	ref := from.File.Pool.Member(i)
	via, err := r.Class(from, ref.Class)
	if err != nil {
		return nil, err
	}
	if generic := Polymorphic(via, ref.Name); generic != nil && findLinkerKind(ref.Name) == model.NotALinker {
		if r.env == nil {
			return nil, ErrNotLoaded
		}
		return r.env.LinkPolymorphic(from.Class, generic, ref.Descriptor)
	}
	m, err := r.FindMethod(from.Class, via, ref.Name, ref.Descriptor, from.File.Pool.Tag(i) == classfile.TagInterfaceMethodref)
	if err != nil {
		return nil, err
	}
	result := &model.Resolved{Class: via, Method: m}
	if !m.IsStatic() {
		result.Special, _ = SelectSpecial(from.Class, via, m) // an invokespecial asks again for the error
		err = r.allocateMetadata(func() (err error) {
			result.Selector, err = r.Registry.Selector(via, m)
			return err
		})
	}
	return result, err
}

// FindMethod is method resolution (JVMS 5.4.3.3 and 5.4.3.4). With no from, access
// is not checked. Of the signature-polymorphic methods it finds only the linkers.
func (r *Resolver) FindMethod(from, via *model.Class, name, descriptor string, expectInterface bool) (*model.Method, error) {
	if via.IsInterface() != expectInterface {
		found, expected := "class", "interface"
		if via.IsInterface() {
			found, expected = expected, found
		}
		return nil, model.Errorf(model.IncompatibleClassChangeError, "Found %s %s, but %s was expected", found, via, expected)
	}
	m := via.LookupMethod(name, descriptor)
	if linker := findLinkerKind(name); linker != model.NotALinker && Polymorphic(via, name) != nil {
		err := r.allocateMetadata(func() (err error) {
			m, err = r.getLinkerInstance(Polymorphic(via, name), descriptor, linker)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if m == nil || m.IsConstructor() && m.Class != via {
		return nil, model.Errorf(model.NoSuchMethodError, "'%s'", model.Declaration(via.String()+"."+name, descriptor))
	}
	return m, r.checkMember(from, via, &m.Member, "method", func() string { return "'" + m.Declaration() + "'" })
}

// SelectSpecial returns the method that invokespecial runs (JVMS 6.5), given a
// resolved one that is not static.
func SelectSpecial(from, via *model.Class, resolved *model.Method) (*model.Method, error) {
	m := resolved
	if !m.IsConstructor() && !m.IsPrivate() && m.Linker == model.NotALinker {
		if from != nil && from != via && !via.IsInterface() && from.IsSubtypeOf(via) && !isReflectionAccessor(from) {
			via = from.Super
		}
		m = via.LookupMethod(m.Name, m.Descriptor)
		for m.IsStatic() { // static methods are skipped; the search ends at resolved at the latest
			m = cmp.Or(m.Class.Super.LookupMethod(m.Name, m.Descriptor), resolved)
		}
		if m.Class.IsInterface() && m.Class != via {
			return via.SelectDefault(m)
		}
	}
	if m.IsAbstract() {
		return nil, model.Errorf(model.AbstractMethodError, "'%s'", m.Declaration())
	}
	return m, nil
}

// NeedsReceiverCheck reports whether an invokespecial of that name must check that its
// receiver is a from. The verifier does not check interface types.
func NeedsReceiverCheck(from *model.Class, name string) bool {
	return from.IsInterface() && name != "<init>"
}
