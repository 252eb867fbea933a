package loader

import (
	"fmt"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/testsupport/classtest"
)

func TestResolutionErrors(t *testing.T) {
	for _, test := range []struct {
		op                      bytecode.Op
		owner, name, descriptor string
		class                   model.Throwable
		substring               string
	}{
		{bytecode.Getstatic, "Missing", "x", "I", model.NoClassDefFoundError, "Missing"},
		{bytecode.Getstatic, "p/Private", "x", "I", model.IllegalAccessError, "failed to access class p.Private"},
		{bytecode.Getstatic, "p/Owner", "missing", "I", model.NoSuchFieldError, "missing"},
		{bytecode.Getstatic, "p/Owner", "hidden", "I", model.IllegalAccessError, "private field p.Owner.hidden"},
		{bytecode.Getfield, "p/Owner", "constant", "I", model.IncompatibleClassChangeError, "Expected non-static field"},
		{bytecode.Putstatic, "p/Owner", "constant", "I", model.IllegalAccessError, "Update to static final field"},
		{bytecode.Invokestatic, "p/Owner", "missing", "()V", model.NoSuchMethodError, "'void p.Owner.missing()'"},
		{bytecode.Invokestatic, "p/Owner", "run", "()V", model.IncompatibleClassChangeError, "Expected static method"},
		{bytecode.Invokevirtual, "p/Owner", "inherit", "()V", model.IllegalAccessError, "protected method"},
		{bytecode.Invokevirtual, "I", "run", "()V", model.IncompatibleClassChangeError, "Found interface I, but class was expected"},
	} {
		t.Run(fmt.Sprint(test.op, " ", test.owner, ".", test.name), func(t *testing.T) {
			f := newFixture(t)
			f.addClass(f.app, "I", objectClass, asInterface)
			f.addClass(f.app, "p/Private", objectClass, withFlags(0))
			f.addClass(f.app, "p/Owner", objectClass,
				withMethod(classfile.AccPublic, "run", "()V", bytecode.Return),
				withMethod(classfile.AccProtected, "inherit", "()V", bytecode.Return),
				func(c *classtest.Class) {
					c.Field(classfile.AccPrivate|classfile.AccStatic, "hidden", "I")
					c.Field(classfile.AccPublic|classfile.AccStatic|classfile.AccFinal, "constant", "I")
				})
			var index classfile.Index
			f.addClass(f.app, "Main", objectClass, withInitializer, func(c *classtest.Class) { index = c.Ref(test.owner, test.name, test.descriptor) })
			r := f.newThread(1).Resolver
			from := &f.load(r, f.app, "Main").Methods[0]
			var err error
			if test.op.IsInvoke() {
				_, err = r.Method(from.Version, test.op, index)
			} else {
				_, err = r.Field(from, test.op, index)
			}
			assertThrows(t, err, test.class, test.substring)
		})
	}
}

func TestResolutionErrorIsPermanent(t *testing.T) {
	f := newFixture(t)
	var index classfile.Index
	f.addClass(f.app, "Main", objectClass, func(c *classtest.Class) { index = c.ClassRef("Late") })
	r := f.newThread(1).Resolver
	main := f.load(r, f.app, "Main")
	_, err := r.Class(main.Original, index)
	assertThrows(t, err, model.NoClassDefFoundError, "Late")

	f.addClass(f.app, "Late", objectClass)
	f.load(r, f.app, "Late")
	_, err = r.Class(main.Original, index)
	assertThrows(t, err, model.NoClassDefFoundError, "Late")
}
