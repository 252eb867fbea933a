package loader

import (
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/testsupport/classtest"
)

// newConstraintFixture returns two loaders that each define their own class Shared.
// Client, of the child, extends Service, of the parent, whose method take has a Shared parameter.
func newConstraintFixture(t *testing.T, clientEdits ...func(*classtest.Class)) (f *fixture, child *model.Loader) {
	f = newFixture(t)
	child = f.newLoader("'child'", f.app)
	f.addClass(f.app, "Shared", objectClass)
	f.addClass(child, "Shared", objectClass)
	f.addClass(f.app, "Service", objectClass, withTakeMethod)
	f.addClass(child, "Client", "Service", clientEdits...)
	return f, child
}

var withTakeMethod = withMethod(classfile.AccPublic, "take", "(LShared;)V", bytecode.Return)

func resolveTakeMethod(f *fixture, r *Resolver, child *model.Loader) error {
	_, err := r.FindMethod(f.load(r, child, "Client"), f.load(r, child, "Service"), "take", "(LShared;)V", false)
	return err
}

func TestConstraintRejectsResolution(t *testing.T) {
	f, child := newConstraintFixture(t)
	r := f.newThread(1).Resolver
	f.load(r, f.app, "Shared")
	f.load(r, child, "Shared")
	assertThrows(t, resolveTakeMethod(f, r, child), model.LinkageError, "loader constraint violation: when resolving method")
}

func TestConstraintRejectsOverride(t *testing.T) {
	f, child := newConstraintFixture(t, withTakeMethod)
	r := f.newThread(1).Resolver
	f.load(r, f.app, "Shared")
	f.load(r, child, "Shared")
	assertThrows(t, r.Link(f.load(r, child, "Client")), model.LinkageError, "when selecting overriding method")
}

func TestConstraintRejectsLaterLoad(t *testing.T) {
	f, child := newConstraintFixture(t)
	r := f.newThread(1).Resolver
	assertNoError(t, resolveTakeMethod(f, r, child))
	f.assertEvents("load", "Service", "Client") // a constraint loads nothing
	f.load(r, child, "Shared")
	_, err := r.Load(f.app, "Shared")
	assertThrows(t, err, model.LinkageError, "loader 'app' wants to load class Shared")

	f.RemoveDeadConstraints(func(l *model.Loader) bool { return l == child })
	f.load(r, f.app, "Shared")
}

func TestConstraintAllowsDelegation(t *testing.T) {
	f, child := newConstraintFixture(t)
	delete(f.files[child], "Shared")
	r := f.newThread(1).Resolver
	assertNoError(t, resolveTakeMethod(f, r, child))
	if f.load(r, child, "Shared") != f.load(r, f.app, "Shared") {
		t.Error("the loaders have different classes for Shared")
	}
}
