package reflect

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"

	fieldModifiers  = 0x50df // the flags that JVMS 4.5 defines
	methodModifiers = 0x1dff // and those of JVMS 4.6
)

func registerMembers(n rt.Natives) {
	bind := n.Of("java/lang/Class")
	bind("getDeclaredFields0", getDeclaredFields)
	bind("getDeclaredMethods0", newDeclaredMethodsNative(methodClass, func(m *model.Method) bool { return m.Name[0] != '<' }))
	bind("getDeclaredConstructors0", newDeclaredMethodsNative(constructorClass, (*model.Method).IsConstructor))
	bind("getRecordComponents0", getRecordComponents)
	bind("getRawAnnotations", newAnnotationsNative(classfile.VisibleAnnotations))
	bind("getRawTypeAnnotations", newAnnotationsNative(classfile.VisibleTypeAnnotations))

	n.Of(fieldClass)("getTypeAnnotationBytes0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return newTypeAnnotations(t, &FieldOf(t, a.Object(0)).Member)
	})
	bind = n.Of("java/lang/reflect/Executable")
	bind("getTypeAnnotationBytes0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return newTypeAnnotations(t, &MethodOf(t, a.Object(0)).Member)
	})
	bind("getParameters0", getParameters)
}

// newAnnotationsNative is a native that returns an annotation attribute of a class, or null.
func newAnnotationsNative(name string) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c := t.Mirrors.GetClass(a.Object(0))
		if c.File == nil {
			return 0, nil
		}
		version := c.Newest()
		return newOptionalBytes(t, version.ReadAnnotations(version.File.Attributes, name))
	}
}

func newTypeAnnotations(t *rt.Thread, m *model.Member) (heap.Value, error) {
	declared, version := m.FindNewestDeclaration()
	return newOptionalBytes(t, version.ReadAnnotations(declared.Attributes, classfile.VisibleTypeAnnotations))
}

// newOptionalBytes returns a byte array, or null if data is nil.
func newOptionalBytes(t *rt.Thread, data []byte) (heap.Value, error) {
	if data == nil {
		return 0, nil
	}
	return rt.Return(t.Objects.NewBytes(data))
}

// newArray returns an array of a boot class with an object for each item.
func newArray[T any](t *rt.Thread, class string, items []T, object func(*rt.Thread, T) (heap.Handle, error)) (heap.Value, error) {
	return rt.Return(rt.MapArray(t, class, items, func(item T) (heap.Handle, error) { return object(t, item) }))
}

func getDeclaredFields(t *rt.Thread, a rt.Args) (heap.Value, error) {
	c, publicOnly := t.Mirrors.GetClass(a.Object(0)), a.Bool(1)
	if err := t.Resolver.Link(c); err != nil {
		return 0, err
	}
	var fields []*model.Field
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Injected && (f.IsPublic() || !publicOnly) {
			fields = append(fields, f)
		}
	}
	return newArray(t, fieldClass, fields, newField)
}

func newDeclaredMethodsNative(class string, isSelected func(*model.Method) bool) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c, publicOnly := t.Mirrors.GetClass(a.Object(0)), a.Bool(1)
		if err := t.Resolver.Link(c); err != nil {
			return 0, err
		}
		var methods []*model.Method
		for i := range c.Methods {
			if m := &c.Methods[i]; isSelected(m) && (m.IsPublic() || !publicOnly) {
				methods = append(methods, m)
			}
		}
		return newArray(t, class, methods, newExecutable)
	}
}

// fillType sets a field to the class that from means by a descriptor.
func fillType(t *rt.Thread, f *rt.Filler, field string, from *model.Class, descriptor string) {
	f.Make(field, func() (heap.Handle, error) {
		c, err := t.Resolver.LoadType(from.Loader, descriptor)
		return t.Mirrors.GetMirror(c), err
	})
}

// newMember begins a Field, Method or Constructor.
func newMember(t *rt.Thread, class string, m *model.Member, modifiers classfile.Flags) *rt.Filler {
	f := t.Fill(t.Objects.NewBoot(class))
	f.Set("clazz", m.Class.Mirror)
	f.Set("slot", heap.Value(m.Slot))
	f.Set("modifiers", heap.Value(m.Flags&modifiers))
	declared, version := m.FindNewestDeclaration()
	f.Bytes("annotations", version.ReadAnnotations(declared.Attributes, classfile.VisibleAnnotations))
	return f
}

func newField(t *rt.Thread, field *model.Field) (heap.Handle, error) {
	f := newMember(t, fieldClass, &field.Member, fieldModifiers)
	f.Symbol("name", field.Name)
	f.Symbol("signature", field.Signature()) // as on HotSpot, a redefinition does not change it
	f.Set("trustedFinal", heap.Bool(field.IsTrustedFinal()))
	fillType(t, f, "type", field.Class, field.Descriptor)
	return f.Done()
}

func newExecutable(t *rt.Thread, m *model.Method) (heap.Handle, error) {
	class := methodClass
	if m.IsConstructor() {
		class = constructorClass
	}
	f := newMember(t, class, &m.Member, methodModifiers)
	declared, version := m.FindNewestDeclaration()
	f.Symbol("signature", declared.Signature())
	params, result := classfile.SplitMethod(m.Descriptor)
	f.Make("parameterTypes", func() (heap.Handle, error) {
		return t.Mirrors.NewArrayOf(len(params), func(i int) (*model.Class, error) { return t.Resolver.LoadType(m.Class.Loader, params[i]) })
	})
	f.Make("exceptionTypes", func() (heap.Handle, error) {
		thrown := declared.Exceptions()
		return t.Mirrors.NewArrayOf(len(thrown), func(i int) (*model.Class, error) {
			return t.Resolver.Load(m.Class.Loader, version.File.Pool.ClassName(thrown[i]))
		})
	})
	f.Bytes("parameterAnnotations", version.ReadAnnotations(declared.Attributes, classfile.VisibleParameterAnnotations))
	if !m.IsConstructor() {
		f.Symbol("name", m.Name)
		f.Bytes("annotationDefault", version.ReadAnnotations(declared.Attributes, classfile.AnnotationDefault))
		fillType(t, f, "returnType", m.Class, result)
	}
	return f.Done()
}

func getParameters(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const class = "java/lang/reflect/Parameter"
	m, version := MethodOf(t, a.Object(0)).FindNewestDeclaration()
	pool, index := version.File.Pool, -1
	if m.Find("MethodParameters") == nil {
		return 0, nil
	}
	return newArray(t, class, m.Parameters(), func(t *rt.Thread, p classfile.Parameter) (heap.Handle, error) {
		index++
		f := t.Fill(t.Objects.NewBoot(class))
		if p.Name != 0 {
			f.Make("name", func() (heap.Handle, error) {
				if err := checkEntry(pool, int32(p.Name), classfile.TagUtf8); err != nil {
					return heap.Null, err
				}
				return t.Strings.NewSymbol(pool.UTF8(p.Name))
			})
		}
		f.Set("modifiers", heap.Value(p.Flags))
		f.Set("executable", a.Object(0))
		f.Set("index", heap.Value(index))
		return f.Done()
	})
}

func getRecordComponents(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const class = "java/lang/reflect/RecordComponent"
	c := t.Mirrors.GetClass(a.Object(0))
	if !c.IsRecord() {
		return 0, nil
	}
	version := c.Newest()
	components, _ := version.File.RecordComponents()
	return newArray(t, class, components, func(t *rt.Thread, component classfile.RecordComponent) (heap.Handle, error) {
		f := t.Fill(t.Objects.NewBoot(class))
		f.Set("clazz", c.Mirror)
		f.Symbol("name", component.Name)
		f.Symbol("signature", component.Signature())
		f.Bytes("annotations", version.ReadAnnotations(component.Attributes, classfile.VisibleAnnotations))
		f.Bytes("typeAnnotations", version.ReadAnnotations(component.Attributes, classfile.VisibleTypeAnnotations))
		fillType(t, f, "type", c, component.Descriptor)
		if accessor := c.DeclaredMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			f.Make("accessor", func() (heap.Handle, error) { return newExecutable(t, accessor) })
		}
		return f.Done()
	})
}
