package lang

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerAssertions(n rt.Natives, flags *options.Assertions) {
	n.Of("java/lang/Class")("desiredAssertionStatus0", newClassPredicate(func(c *model.Class) bool {
		return c.File != nil && flags.Enabled(c.Name, c.Loader.IsBoot())
	}))
	n.Of("java/lang/ClassLoader")("retrieveDirectives", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		f := t.Fill(t.Objects.NewBoot("java/lang/AssertionStatusDirectives"))
		fillDirectives(t, f, "classes", "classEnabled", flags.Classes)
		fillDirectives(t, f, "packages", "packageEnabled", flags.Packages)
		f.Set("deflt", heap.Bool(flags.Default))
		return rt.Return(f.Done())
	})
}

func fillDirectives(t *rt.Thread, f *rt.Filler, namesField, enabledField string, directives []options.Directive) {
	names, enabled := make([]string, len(directives)), make([]byte, len(directives))
	for i, d := range directives {
		names[i], enabled[i] = d.Name, byte(heap.Bool(d.Enabled))
	}
	f.Make(namesField, func() (heap.Handle, error) { return t.Strings.NewArray(names) })
	f.Make(enabledField, func() (heap.Handle, error) { return rt.NewPrimitiveArray(t, classfile.Boolean, enabled) })
}
