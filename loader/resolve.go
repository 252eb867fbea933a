package loader

import (
	"fmt"
	"sync/atomic"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
)

// ResolveCached returns what a constant pool entry resolves to, calling resolve the first
// time. The first published result is permanent, also if it is a LinkageError (JVMS 5.4.3).
func (r *Resolver) ResolveCached(from *model.Version, i classfile.Index, resolve func() (*model.Resolved, error)) (*model.Resolved, error) {
	if known := from.Known(i); known != nil {
		return known, nil
	}
	return r.ResolveOnce(from.Constant(i), resolve)
}

// ResolveOnce is ResolveCached for any slot.
func (r *Resolver) ResolveOnce(slot *atomic.Pointer[model.Resolved], resolve func() (*model.Resolved, error)) (*model.Resolved, error) {
	if known := slot.Load(); known != nil {
		return known, known.Err
	}
	result, err := resolve()
	if err != nil {
		if r.env == nil {
			return nil, err
		}
		linkageError := r.env.AsLinkageError(err)
		if linkageError == nil {
			return nil, err
		}
		result = &model.Resolved{Err: linkageError}
	}
	isFirst := slot.CompareAndSwap(nil, result)
	switch {
	case err != nil && isFirst:
		return nil, err
	case err != nil:
		r.env.ClearPending() // another thread has published its result first
	}
	return slot.Load(), slot.Load().Err
}

// Class resolves a CONSTANT_Class (JVMS 5.4.3.1).
func (r *Resolver) Class(from *model.Version, i classfile.Index) (*model.Class, error) {
	result, err := r.ResolveCached(from, i, func() (*model.Resolved, error) {
		name := from.File.Pool.ClassName(i)
		if name == from.File.Name {
			return &model.Resolved{Class: from.Class}, r.AddToHierarchy(from.Class)
		}
		c, err := r.Load(from.Loader, name)
		if err != nil {
			return nil, err
		}
		return &model.Resolved{Class: c}, checkClassAccess(from.Class, c)
	})
	if err != nil {
		return nil, err
	}
	return result.Class, nil
}

// Allocated returns the class of the object that an instruction allocates.
func (r *Resolver) Allocated(from *model.Version, in *bytecode.Instruction) (c *model.Class, err error) {
	if in.Op == bytecode.Newarray {
		c, err = r.Primitive(in.Kind)
	} else {
		c, err = r.Class(from, in.Index)
	}
	switch {
	case err != nil:
		return nil, err
	case in.Op == bytecode.Newarray || in.Op == bytecode.Anewarray:
		return r.ArrayOf(c)
	case c.IsAbstract():
		return nil, &model.Error{Class: model.InstantiationError, Message: c.String()}
	case c.Is("java/lang/Class"):
		return nil, &model.Error{Class: model.IllegalAccessError, Message: c.String()}
	}
	return c, nil
}

// Field resolves the field of a get or put instruction in the method from.
func (r *Resolver) Field(from *model.Method, op bytecode.Op, i classfile.Index) (*model.Field, error) {
	result, err := r.ResolveCached(from.Version, i, func() (*model.Resolved, error) {
		ref := from.Pool().Member(i)
		via, err := r.Class(from.Version, ref.Class)
		if err != nil {
			return nil, err
		}
		f, err := r.FindField(from.Class, via, ref.Name, ref.Descriptor)
		return &model.Resolved{Class: via, Field: f}, err
	})
	if err != nil {
		return nil, err
	}
	f := result.Field
	if static := op == bytecode.Getstatic || op == bytecode.Putstatic; static != f.IsStatic() {
		return nil, model.Errorf(model.IncompatibleClassChangeError, "Expected %s field %s.%s", describeStatic(static), result.Class, f.Name)
	}
	if op != bytecode.Putfield && op != bytecode.Putstatic {
		return f, nil
	}
	if f.IsFinal() {
		err = checkFinalStore(from, f)
	}
	if err == nil && f.IsEffectivelyFinal() && (from.Class != f.Class || from.Name != getInitializerName(f)) {
		if r.env == nil {
			return nil, ErrNotLoaded
		}
		r.env.MarkFieldMutable(f, from.Class)
	}
	return f, err
}

func describeStatic(static bool) string {
	if static {
		return "static"
	}
	return "non-static"
}

func getInitializerName(f *model.Field) string {
	if f.IsStatic() {
		return "<clinit>"
	}
	return "<init>"
}

func checkFinalStore(from *model.Method, f *model.Field) error {
	initializer := getInitializerName(f)
	switch {
	case from.Class != f.Class:
		return model.Errorf(model.IllegalAccessError, "Update to %s final field %s attempted from a different class (%s) than the field's declaring class", describeStatic(f.IsStatic()), f, from.Class)
	case from.Name != initializer && f.Class.RestrictsFinalStores():
		return model.Errorf(model.IllegalAccessError, "Update to %s final field %s attempted from a different method (%s) than the initializer method %s ", describeStatic(f.IsStatic()), f, from.Name, initializer)
	}
	return nil
}

// FindField is field resolution (JVMS 5.4.3.2). With no from, nothing is checked.
func (r *Resolver) FindField(from, via *model.Class, name, descriptor string) (*model.Field, error) {
	f := via.LookupField(name, descriptor)
	if f == nil {
		return nil, &model.Error{Class: model.NoSuchFieldError, Message: r.formatNoSuchField(via, name, descriptor)}
	}
	return f, r.checkMember(from, via, &f.Member, "field", f.String)
}

// formatNoSuchField is formatted as the HotSpot of the class library's release words it.
func (s *System) formatNoSuchField(via *model.Class, name, descriptor string) string {
	if s.maxVersion < classfile.Java21 {
		return name
	}
	return "Class " + via.String() + " does not have member field '" + classfile.TypeName(descriptor) + " " + name + "'"
}

func (r *Resolver) checkMember(from, via *model.Class, m *model.Member, kind string, formatName func() string) error {
	if from == nil {
		return nil
	}
	if ok, err := r.CanAccessMember(from, via, m); err != nil {
		return err
	} else if !ok {
		message := fmt.Sprintf("class %s tried to access %s%s %s (%s)", from, formatModifiers(m), kind, formatName(), model.DescribeModules(from, m.Class))
		if m.IsPrivate() {
			message += r.describeNestErrors(from, m.Class)
		}
		return &model.Error{Class: model.IllegalAccessError, Message: message}
	}
	return r.ConstrainMember(from, m)
}

// ConstrainMember makes from and the class of a field or method that it uses mean
// the same types by the member's descriptor (JVMS 5.3.4).
func (r *Resolver) ConstrainMember(from *model.Class, m *model.Member) error {
	name := r.constraints.addForDescriptor(m.Descriptor, from.Loader, m.Class.Loader)
	switch {
	case name == "":
		return nil
	case m.Descriptor[0] != '(':
		return model.Errorf(model.LinkageError, "loader constraint violation: when resolving field %q of type %s, the class loader %s of the current class, %s, "+
			"and the class loader %s for the field's defining %s, %s, have different Class objects for type %[2]s (%[8]s)",
			m.Name, classfile.ExternalName(name), from.Loader.Name, from, m.Class.Loader.Name, m.Class.KindName(), m.Class, model.DescribeModulesAndParents(from, m.Class))
	}
	return model.Errorf(model.LinkageError, "loader constraint violation: when resolving method '%s' the class loader %s of the current class, %s, "+
		"and the class loader %s for the method's defining class, %s, have different Class objects for the type %s used in the signature (%s)",
		model.Declaration(m.Class.String()+"."+m.Name, m.Descriptor), from.Loader.Name, from.Name, m.Class.Loader.Name, m.Class.Name, name, model.DescribeModulesAndParents(from, m.Class))
}
