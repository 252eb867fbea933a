package loader

import (
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/testsupport/classtest"
)

func TestLoadDefinesSupertypesFirst(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "I", objectClass, asInterface)
	f.addClass(f.app, "Foo", objectClass)
	f.addClass(f.app, "Bar", "Foo", withInterface("I"))
	r := f.newThread(1).Resolver
	bar := f.load(r, f.app, "Bar")
	if f.load(r, f.app, "Bar") != bar || bar.State() != model.Loaded {
		t.Error("a second Load must return the same class, not yet linked")
	}
	f.assertEvents("load", "I", "Foo", "Bar")
	f.assertEvents("hierarchy", "I", "Foo", "Bar")
}

func TestLoadRecordsInitiatingLoader(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass)
	child := f.newLoader("'child'", f.app)
	array := f.load(f.newThread(1).Resolver, child, "[[LFoo;")
	if foo := child.Find("Foo"); foo != array.Bottom() || foo.Loader != f.app || array.Loader != f.app {
		t.Errorf("child has %v for Foo; the array class has loader %s", foo, array.Loader.Name)
	}
}

func TestLoadErrors(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Final", objectClass, withFlags(classfile.AccPublic|classfile.AccFinal))
	f.addClass(f.app, "I", objectClass, asInterface)
	f.addClass(f.app, "p/Private", objectClass, withFlags(0))
	f.addClass(f.app, "ExtendsFinal", "Final")
	f.addClass(f.app, "ExtendsInterface", "I")
	f.addClass(f.app, "ExtendsPrivate", "p/Private")
	f.addClass(f.app, "ExtendsMissing", "Missing")
	f.addClass(f.app, "ImplementsClass", objectClass, withInterface("Final"))
	f.addClass(f.app, "CycleA", "CycleB")
	f.addClass(f.app, "CycleB", "CycleA")
	f.addClass(f.app, "java/lang/Forged", objectClass)
	f.addClass(f.app, "Future", objectClass, func(c *classtest.Class) { c.Major = 999 })
	f.files[f.app]["Renamed"] = f.files[f.app]["Final"]
	f.files[f.app]["Truncated"] = f.files[f.app]["Final"][:20]
	for _, test := range []struct {
		name      string
		class     model.Throwable
		substring string
	}{
		{"ExtendsFinal", model.IncompatibleClassChangeError, "cannot inherit from final class Final"},
		{"ExtendsInterface", model.IncompatibleClassChangeError, "has interface I as super class"},
		{"ExtendsPrivate", model.IllegalAccessError, "cannot access its superclass p.Private"},
		{"ExtendsMissing", model.NoClassDefFoundError, "Missing"},
		{"ImplementsClass", model.IncompatibleClassChangeError, "because it is not an interface"},
		{"CycleA", model.ClassCircularityError, "CycleA"},
		{"java/lang/Forged", model.SecurityException, "Prohibited package name: java.lang"},
		{"Future", model.UnsupportedClassVersionError, "999"},
		{"Renamed", model.NoClassDefFoundError, "wrong name: Final"},
		{"Truncated", model.ClassFormatError, "Truncated"},
		{"[Q", model.NoClassDefFoundError, "[Q"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := f.newThread(1).Resolver.Load(f.app, test.name)
			assertThrows(t, err, test.class, test.substring)
			if f.app.Find(test.name) != nil {
				t.Error("the loader has recorded the class")
			}
		})
	}
}

func TestDuplicateDefinitionFails(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass)
	r := f.newThread(1).Resolver
	f.load(r, f.app, "Foo")
	_, err := r.Define(f.app, Definition{Bytes: f.files[f.app]["Foo"]})
	assertThrows(t, err, model.LinkageError, "attempted duplicate class definition for Foo")
}

func TestVerifierDoesNotAddClassesToHierarchy(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass)
	f.addClass(f.app, "Bar", "Foo")
	f.addClass(f.app, "Main", objectClass, withMethod(classfile.AccStatic, "upcast", "(LBar;)LFoo;", bytecode.Aload0, bytecode.Areturn))
	r := f.newThread(1).Resolver
	assertNoError(t, r.Link(f.load(r, f.app, "Main")))
	f.assertEvents("load", "Main", "Foo", "Bar")
	f.assertEvents("hierarchy", "Main")
	f.load(r, f.app, "Bar")
	f.assertEvents("hierarchy", "Main", "Foo", "Bar")
}

func TestPassiveResolverLoadsAndInitializesNothing(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass, withInitializer)
	passive := f.NewPassiveResolver()
	if _, err := passive.Load(f.app, "Foo"); err != ErrNotLoaded {
		t.Errorf("Load: got %v, expected ErrNotLoaded", err)
	}
	f.assertEvents("load")
	f.load(f.newThread(1).Resolver, f.app, "Foo")
	if err := passive.Initialize(f.load(passive, f.app, "Foo")); err != ErrNotLoaded {
		t.Errorf("Initialize: got %v, expected ErrNotLoaded", err)
	}
	f.assertEvents("clinit")
}
