package reflect

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// A ConstantPool is how the library reads the constants that annotations refer to.
// Its constantPoolOop is the mirror of the class.
func registerConstantPool(n rt.Natives) {
	const class = "jdk/internal/reflect/ConstantPool"
	n.Of("java/lang/Class")("getConstantPool", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if t.Mirrors.GetClass(a.Object(0)).File == nil {
			return 0, nil
		}
		f := t.Fill(t.Objects.NewBoot(class))
		f.Set("constantPoolOop", a.Object(0))
		return rt.Return(f.Done())
	})
	members := []classfile.Tag{classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref}
	bind := n.Of(class)
	bind("getSize0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(getPoolOwner(t, a).File.Pool.Len()), nil
	})
	bind("getTagAt0", newEntryNative(func(_ *rt.Thread, c *model.Version, i classfile.Index) (heap.Value, error) {
		return heap.Value(c.File.Pool.Tag(i)), nil
	}))
	bind("getIntAt0", newEntryNative(loadConstant, classfile.TagInteger))
	bind("getLongAt0", newEntryNative(loadConstant, classfile.TagLong))
	bind("getFloatAt0", newEntryNative(loadConstant, classfile.TagFloat))
	bind("getDoubleAt0", newEntryNative(loadConstant, classfile.TagDouble))
	bind("getStringAt0", newEntryNative(loadConstant, classfile.TagString))
	bind("getClassAt0", newEntryNative(loadConstant, classfile.TagClass))
	bind("getUTF8At0", newEntryNative(func(t *rt.Thread, c *model.Version, i classfile.Index) (heap.Value, error) {
		return rt.Return(t.Strings.NewSymbol(c.File.Pool.UTF8(i)))
	}, classfile.TagUtf8))
	bind("getClassRefIndexAt0", newEntryNative(func(_ *rt.Thread, c *model.Version, i classfile.Index) (heap.Value, error) {
		return heap.Value(c.File.Pool.Member(i).Class), nil
	}, members...))
	bind("getMemberRefInfoAt0", newEntryNative(func(t *rt.Thread, c *model.Version, i classfile.Index) (heap.Value, error) {
		ref := c.File.Pool.Member(i)
		return newSymbols(t, c.File.Pool.ClassName(ref.Class), ref.Name, ref.Descriptor)
	}, members...))
	bind("getNameAndTypeRefInfoAt0", newEntryNative(func(t *rt.Thread, c *model.Version, i classfile.Index) (heap.Value, error) {
		name, descriptor := c.File.Pool.NameAndType(i)
		return newSymbols(t, name, descriptor)
	}, classfile.TagNameAndType))
	bind("getFieldAt0", newEntryNative(getMemberAt, members[0]))
	bind("getMethodAt0", newEntryNative(getMemberAt, members[1:]...))
}

func loadConstant(t *rt.Thread, from *model.Version, i classfile.Index) (heap.Value, error) {
	return t.Linker.LoadConstant(from, i)
}

func getPoolOwner(t *rt.Thread, a rt.Args) *model.Class {
	return t.Mirrors.GetClass(t.Fields.GetObject(a.Object(0), "constantPoolOop"))
}

// newEntryNative adapts a function of an entry with one of the tags, or with any if there are none.
func newEntryNative(f func(*rt.Thread, *model.Version, classfile.Index) (heap.Value, error), tags ...classfile.Tag) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		c, i := getPoolOwner(t, a).FindReflectedConstant(a.Int(a.Last()))
		if err := checkEntry(c.File.Pool, i, tags...); err != nil {
			return 0, err
		}
		return f(t, c, classfile.Index(i))
	}
}

func checkEntry(pool *classfile.Pool, i int32, tags ...classfile.Tag) error {
	switch {
	case i <= 0 || int(i) >= pool.Len():
		return model.Errorf(model.IllegalArgumentException, "Constant pool index out of bounds")
	case len(tags) > 0 && !slices.Contains(tags, pool.Tag(classfile.Index(i))):
		return model.Errorf(model.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return nil
}

func newSymbols(t *rt.Thread, symbols ...string) (heap.Value, error) {
	return newArray(t, "java/lang/String", symbols, func(t *rt.Thread, s string) (heap.Handle, error) { return t.Strings.NewSymbol(s) })
}

func getMemberAt(t *rt.Thread, from *model.Version, i classfile.Index) (heap.Value, error) {
	ref := from.File.Pool.Member(i)
	c, err := t.Linker.ResolveClass(from, ref.Class)
	if err != nil {
		return 0, err
	}
	if f := c.LookupField(ref.Name, ref.Descriptor); f != nil {
		return rt.Return(newField(t, f))
	}
	if m := c.LookupMethod(ref.Name, ref.Descriptor); m != nil {
		return rt.Return(newExecutable(t, m))
	}
	return 0, model.Errorf("java/lang/RuntimeException", "Unable to look up member in target class")
}
