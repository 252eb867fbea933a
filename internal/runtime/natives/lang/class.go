package lang

import (
	"cmp"
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

// newClassNative adapts a function of a class to a native whose first argument is its mirror.
func newClassNative(f func(*rt.Thread, *model.Class) (heap.Handle, error)) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) { return rt.Return(f(t, t.VM.Mirrored(a.Ref(0)))) }
}

// newClassFileNative is newClassNative for what is null unless the class has a class file.
func newClassFileNative(f func(*rt.Thread, *model.Class) (heap.Handle, error)) rt.NativeFunc {
	return newClassNative(func(t *rt.Thread, c *model.Class) (heap.Handle, error) {
		if c.File == nil {
			return heap.Null, nil
		}
		return f(t, c)
	})
}

func newClassPredicate(test func(*model.Class) bool) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(test(t.VM.Mirrored(a.Ref(0)))), nil
	}
}

func registerClass(n rt.Natives) {
	bind := n.Of("java/lang/Class")
	bind("registerNatives", rt.NoOp)
	bind("forName0", rt.NotNull(forName, 0))
	bind("getPrimitiveClass", getPrimitiveClass)
	bind("isInstance", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(a.Ref(1) != 0 && t.ClassOf(a.Object(1)).IsSubtypeOf(t.Mirrors.GetClass(a.Object(0)))), nil
	})
	bind("isAssignableFrom", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(t.Mirrors.GetClass(a.Object(1)).IsSubtypeOf(t.Mirrors.GetClass(a.Object(0)))), nil
	}, 1))
	bind("isInterface", newClassPredicate((*model.Class).IsInterface))
	bind("isArray", newClassPredicate((*model.Class).IsArray))
	bind("isPrimitive", newClassPredicate((*model.Class).IsPrimitive))
	bind("isRecord0", newClassPredicate((*model.Class).IsRecord))
	bind("isHidden", newClassPredicate(func(c *model.Class) bool { return c.Hidden }))
	bind("initClassName", newClassNative(initClassName))
	bind("getSuperclass", newClassNative(getSuperclass))
	bind("getInterfaces0", newClassNative(func(t *rt.Thread, c *model.Class) (heap.Handle, error) { return t.Mirrors.NewArray(c.Interfaces) }))
	bind("getModifiers", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c := t.Mirrors.GetClass(a.Object(0))
		modifiers := rt.Modifiers(c)
		(c.Table + layout.ClassModifiers).SetU16(uint16(modifiers) | layout.ModifiersKnown) // for compiled code
		return heap.Value(modifiers), nil
	})
	bind("getClassAccessFlagsRaw0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(t.Mirrors.GetClass(a.Object(0)).Flags), nil
	})
	bind("getClassFileVersion0", getClassFileVersion)
	bind("getGenericSignature0", newClassFileNative(func(t *rt.Thread, c *model.Class) (heap.Handle, error) {
		return t.Strings.InternSymbolOrNull(c.Newest().File.Attributes.Signature())
	}))
	bind("getProtectionDomain0", getProtectionDomain)
	bind("getSigners", newClassFileNative(getSigners))
	bind("setSigners", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		t.Fields.Set(a.Object(0), loader.SignersField, a.Object(1))
		return 0, nil
	})
}

// readInternalName returns a class name with slashes.
func readInternalName(t *rt.Thread, name heap.Handle) string {
	return strings.ReplaceAll(t.Strings.ReadSymbol(name), ".", "/")
}

func forName(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if given := t.Strings.ReadSymbol(a.Object(0)); given == "" || strings.Contains(given, "/") {
		return 0, t.ThrowNew(model.ClassNotFoundException, "(Ljava/lang/String;)V", a.Object(0))
	}
	name := readInternalName(t, a.Object(0))
	element := strings.TrimLeft(name, "[")
	if element != name && strings.HasPrefix(element, "L") && strings.HasSuffix(element, ";") {
		element = element[1 : len(element)-1]
	}
	if element == "" || strings.ContainsAny(element, ";[") || strings.Contains(element, "//") {
		return 0, &model.Error{Class: model.ClassNotFoundException, Message: name}
	}
	c, err := t.Resolver.Load(t.Loaders.GetLoader(a.Object(2)), name)
	if err != nil {
		return 0, asClassNotFound(t, err, name, element)
	}
	mirror := t.Mirrors.GetMirror(c)
	if a.Bool(1) {
		err = t.Initialize(c)
	}
	return mirror.Value(), err
}

// asClassNotFound turns the error of a resolution into that of Class.forName, if it
// is the class itself that is missing and not one of its supertypes.
func asClassNotFound(t *rt.Thread, err error, name, element string) error {
	e := t.Describe(err)
	missing := e.Message
	if err == rt.ErrPending {
		missing = t.Strings.ReadSymbol(t.Fields.GetObject(t.Pending(), "detailMessage")) // in modified UTF-8, as name is
	}
	switch {
	case e.Class != model.NoClassDefFoundError || missing != name && missing != element:
		return err
	case err != rt.ErrPending:
		return &model.Error{Class: model.ClassNotFoundException, Message: name}
	}
	if cause := t.Fields.GetObject(t.Pending(), "cause"); t.IsInstance(cause, string(model.ClassNotFoundException)) {
		return t.Throw(cause)
	}
	return err
}

func getPrimitiveClass(t *rt.Thread, a rt.Args) (heap.Value, error) {
	name := t.Strings.Read(a.Object(0))
	for kind := range classfile.Reference {
		if kind.String() == name {
			c, err := t.Resolver.Primitive(kind)
			return t.Mirrors.GetMirror(c).Value(), err
		}
	}
	return 0, &model.Error{Class: model.ClassNotFoundException, Message: name}
}

func initClassName(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	name, err := t.Strings.InternSymbol(c.String())
	if err == nil {
		t.Fields.Set(c.Mirror, "name", name)
	}
	return name, err
}

func getSuperclass(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	if c.IsInterface() {
		return heap.Null, nil
	}
	return t.Mirrors.GetMirror(c.Super), nil
}

// getClassFileVersion gives a primitive type the newest version, which is Object's.
func getClassFileVersion(t *rt.Thread, a rt.Args) (heap.Value, error) {
	file := cmp.Or(t.Mirrors.GetClass(a.Object(0)).Bottom().File, t.VM.Known.Object.File)
	return heap.Value(file.Minor)<<16 | heap.Value(file.Major), nil
}

func getProtectionDomain(t *rt.Thread, a rt.Args) (heap.Value, error) {
	return t.Mirrors.GetProtectionDomain(t.Mirrors.GetClass(a.Object(0))).Value(), nil
}

func getSigners(t *rt.Thread, c *model.Class) (heap.Handle, error) {
	signers := t.Fields.GetObject(c.Mirror, loader.SignersField)
	if signers == heap.Null {
		return heap.Null, nil
	}
	return t.Object(t.CallVirtual(signers, "clone", "()Ljava/lang/Object;"))
}
