package indy

import (
	"slices"
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
)

// planRecordMethod is for the equals, hashCode and toString that a record does not declare.
func (s *site) planRecordMethod() (*Plan, error) {
	class, err := s.nextArg(classfile.TagClass)
	if err != nil || s.pool.ClassName(class) != s.from.Name {
		return nil, ErrUnsupportedSite
	}
	names, err := s.nextArg(classfile.TagString)
	if err != nil {
		return nil, err
	}
	components, err := s.resolveComponents()
	if err != nil {
		return nil, err
	}
	var body func(*code, *model.Class, []*model.Field)
	switch self := "(" + s.from.Descriptor(); s.name + s.descriptor {
	case "equals" + self + objectType + ")Z":
		body = recordEquals
	case "hashCode" + self + ")I":
		body = recordHashCode
	case "toString" + self + ")" + stringType:
		if hasResolvedSimpleName(s.from) {
			body = recordToString
		}
	}
	var fieldNames []string
	for _, f := range components {
		fieldNames = append(fieldNames, f.Name)
	}
	if body == nil || s.pool.StringValue(names) != strings.Join(fieldNames, ";") {
		return nil, ErrUnsupportedSite
	}
	w := newClassWriter(s.from.Name + "$$Record")
	w.addTargetMethod(s.descriptor, func(c *code) { body(c, s.from, components) })
	return s.planNestmate(w)
}

// resolveComponents returns the fields of the record that the remaining arguments read.
func (s *site) resolveComponents() (fields []*model.Field, err error) {
	for len(s.args) > 0 {
		getter, err := s.nextArg(classfile.TagMethodHandle)
		if err != nil {
			return nil, err
		}
		kind, member := s.pool.MethodHandle(getter)
		ref := s.pool.Member(member)
		f := s.from.DeclaredField(ref.Name, ref.Descriptor)
		if kind != classfile.RefGetField || s.pool.ClassName(ref.Class) != s.from.Name || f == nil || f.IsStatic() {
			return nil, ErrUnsupportedSite
		}
		if _, err := s.AccessibleType(s.from, f.Descriptor); err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func (c *code) loadField(of local, f *model.Field) {
	c.load(of)
	c.accessField(bc.Getfield, f.Class.Name, f.Name, f.Descriptor)
}

// recordEquals compares the last component first, as the library does.
func recordEquals(c *code, record *model.Class, components []*model.Field) {
	other := local{1, classfile.Reference}
	c.load(this, other)
	c.returnUnless(bc.IfAcmpne, 1)
	c.load(other)
	c.emitWithClass(bc.Instanceof, 0, record.Name)
	c.returnUnless(bc.Ifne, 0)
	c.load(other)
	c.emitWithClass(bc.Checkcast, 0, record.Name)
	c.store(other)
	for _, f := range slices.Backward(components) {
		c.loadField(this, f)
		c.loadField(other, f)
		switch pair := "(" + f.Kind.Descriptor() + f.Kind.Descriptor() + ")"; f.Kind {
		case classfile.Reference:
			c.call(bc.Invokestatic, "java/util/Objects", "equals", pair+"Z")
			c.returnUnless(bc.Ifne, 0)
		case classfile.Float, classfile.Double:
			c.call(bc.Invokestatic, f.Kind.Wrapper(), "compare", pair+"I")
			c.returnUnless(bc.Ifeq, 0)
		case classfile.Long:
			c.emit(bc.Lcmp, -3)
			c.returnUnless(bc.Ifeq, 0)
		default:
			c.returnUnless(bc.IfIcmpeq, 0)
		}
	}
	c.pushShort(1)
	c.emitReturn(classfile.Int)
}

func recordHashCode(c *code, _ *model.Class, components []*model.Field) {
	c.pushShort(0)
	for _, f := range components {
		c.pushShort(31)
		c.emit(bc.Imul, -1)
		c.loadField(this, f)
		switch f.Kind {
		case classfile.Reference:
			c.call(bc.Invokestatic, "java/util/Objects", "hashCode", "("+objectType+")I")
		case classfile.Boolean, classfile.Long, classfile.Float, classfile.Double:
			c.call(bc.Invokestatic, f.Kind.Wrapper(), "hashCode", "("+f.Descriptor+")I")
		}
		c.emit(bc.Iadd, -1)
	}
	c.emitReturn(classfile.Int)
}

func recordToString(c *code, record *model.Class, components []*model.Field) {
	const builder = "java/lang/StringBuilder"
	add := func(descriptor string) { c.call(bc.Invokevirtual, builder, "append", "("+descriptor+")L"+builder+";") }
	c.allocate(builder)
	c.call(bc.Invokespecial, builder, "<init>", "()V")
	text := simpleName(record) + "["
	for i, f := range components {
		if i > 0 {
			text = ", "
		}
		c.pushStrings(text + f.Name + "=")
		add(stringType)
		c.loadField(this, f)
		add(getStringConversionType(f.Descriptor))
		text = ""
	}
	c.pushStrings(text + "]")
	add(stringType)
	c.call(bc.Invokevirtual, builder, "toString", "()"+stringType)
	c.emitReturn(classfile.Reference)
}

// simpleName is Class.getSimpleName.
func simpleName(c *model.Class) string {
	if entry, _ := c.InnerEntry(c); entry.Name != 0 {
		return c.File.Pool.UTF8(entry.Name)
	}
	return c.Name[strings.LastIndexByte(c.Name, '/')+1:]
}

// hasResolvedSimpleName reports whether getSimpleName can neither fail nor load a class.
func hasResolvedSimpleName(c *model.Class) bool {
	entry, nested := c.InnerEntry(c)
	if entry.Outer == 0 {
		return nested == (c.File.EnclosingMethod().Class != 0)
	}
	outer := c.Loader.Find(c.File.Pool.ClassName(entry.Outer))
	return outer != nil && outer.Encloses(c)
}
