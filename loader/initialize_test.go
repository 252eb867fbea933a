package loader

import (
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
	"gvm/internal/testsupport/classtest"
)

func TestInitializationOrder(t *testing.T) {
	f := newFixture(t)
	withDefault := withMethod(classfile.AccPublic, "run", "()V", bytecode.Return)
	f.addClass(f.app, "WithDefault", objectClass, asInterface, withInitializer, withDefault)
	f.addClass(f.app, "WithoutDefault", objectClass, asInterface, withInitializer, withInterface("WithDefault"))
	f.addClass(f.app, "Foo", objectClass, withInitializer)
	f.addClass(f.app, "Bar", "Foo", withInitializer, withInterface("WithoutDefault"))
	r := f.newThread(1).Resolver
	bar := f.load(r, f.app, "Bar")
	assertNoError(t, r.Initialize(bar))
	assertNoError(t, r.Initialize(bar))
	f.assertEvents("link", "Foo", "WithDefault", "WithoutDefault", "Bar")
	f.assertEvents("clinit", "Foo", "WithDefault", "Bar")
}

func TestInterfaceDoesNotInitializeSuperinterface(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Super", objectClass, asInterface, withInitializer, withMethod(classfile.AccPublic, "run", "()V", bytecode.Return))
	f.addClass(f.app, "Sub", objectClass, asInterface, withInitializer, withInterface("Super"))
	r := f.newThread(1).Resolver
	assertNoError(t, r.Initialize(f.load(r, f.app, "Sub")))
	f.assertEvents("clinit", "Sub")
}

func TestRecursiveInitialization(t *testing.T) {
	const threadID, constant = 7, 42
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass, withInitializer)
	f.addClass(f.app, "Bar", "Foo", withInitializer, func(c *classtest.Class) {
		c.Field(classfile.AccStatic|classfile.AccFinal, "constant", "I", c.Attribute("ConstantValue", c.Entry(classfile.TagInteger, uint32(constant))))
	})
	r := f.newThread(threadID).Resolver
	bar := f.load(r, f.app, "Bar")
	owner := bar.Table + layout.ClassInitializer
	f.initializers["Foo"] = func(r *Resolver) error {
		err := r.Initialize(bar)
		if value := bar.Fields[0].Get(0).Int(); bar.State() != model.BeingInitialized || owner.U32() != threadID || value != constant {
			t.Errorf("in Foo.<clinit>, Bar has state %d, owner %d and constant %d", bar.State(), owner.U32(), value)
		}
		return err
	}
	assertNoError(t, r.Initialize(bar))
	f.assertEvents("clinit", "Foo", "Bar")
	if !bar.IsInitialized() || owner.U32() != 0 {
		t.Errorf("Bar has state %d and owner %d", bar.State(), owner.U32())
	}
}

var errInitializer = model.Errorf(model.InternalError, "initializer failed")

func TestInitializationFailureIsPermanent(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass, withInitializer)
	f.addClass(f.app, "Bar", "Foo", withInitializer)
	f.initializers["Foo"] = func(*Resolver) error { return errInitializer }
	r := f.newThread(1).Resolver
	bar := f.load(r, f.app, "Bar")
	assertThrows(t, r.Initialize(bar), model.InternalError, "initializer failed")
	for _, c := range []*model.Class{bar, bar.Super} {
		assertThrows(t, r.Initialize(c), model.NoClassDefFoundError, "initializer failed")
	}
	f.assertEvents("clinit", "Foo")
}

func TestVerifyErrorLeavesClassUnlinked(t *testing.T) {
	f := newFixture(t)
	f.addClass(f.app, "Foo", objectClass, withInitializer, withMethod(classfile.AccStatic, "underflow", "()V", bytecode.Pop, bytecode.Return))
	r := f.newThread(1).Resolver
	foo := f.load(r, f.app, "Foo")
	for range 2 {
		assertThrows(t, r.Initialize(foo), model.VerifyError, "underflow")
	}
	f.assertEvents("link")
	f.assertEvents("clinit")
}

func TestSecondThreadWaitsForInitialization(t *testing.T) {
	for name, result := range map[string]error{"success": nil, "failure": errInitializer} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.addClass(f.app, "Foo", objectClass, withInitializer)
			first, second := f.newThread(1), f.newThread(2)
			foo := f.load(first.Resolver, f.app, "Foo")
			secondResult := make(chan error, 1)
			f.initializers["Foo"] = func(*Resolver) error {
				go func() { secondResult <- second.Resolver.Initialize(foo) }()
				select {
				case <-second.waiting:
				case err := <-secondResult:
					t.Fatalf("the second thread returned %v during <clinit>", err)
				}
				return result
			}
			if err := first.Resolver.Initialize(foo); err != result {
				t.Errorf("the first thread got %v, expected %v", err, result)
			}
			if result == nil {
				assertNoError(t, <-secondResult)
			} else {
				assertThrows(t, <-secondResult, model.NoClassDefFoundError, "initializer failed")
			}
			f.assertEvents("clinit", "Foo")
		})
	}
}
