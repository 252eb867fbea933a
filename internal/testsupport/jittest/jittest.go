// Package jittest gives unit tests classes, profiles and nmethods, without a JDK or a compiler.
package jittest

import (
	"testing"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/safepoint"
	"gvm/internal/testsupport/classtest"
	"gvm/nmethod"
	"gvm/trace"
)

const (
	// InterpreterEntry is the entry of a method that has no code.
	InterpreterEntry mem.Addr = 0x1000
	// CacheSize is the size of the code cache in bytes.
	CacheSize = 64 * mem.KB
	// CallBCI is the index of the call instruction in the method f of each class.
	CallBCI classfile.BCI = 1
)

// Fixture is the metadata and the code cache of one test. It maps fixed addresses, so only one can exist at a time.
type Fixture struct {
	Space    *layout.Space
	Registry *model.Registry
	Loader   *model.Loader
	Profiles *profile.Store
	Code     *nmethod.Manager
	// ActiveCode is the set of nmethods that have a frame, as the sweeper sees it.
	ActiveCode map[*nmethod.Nmethod]bool
	// NotEntrantReasons has an entry for each nmethod that has been made not entrant.
	NotEntrantReasons map[*nmethod.Nmethod]trace.NotEntrantReason

	t      testing.TB
	self   *safepoint.Mutator
	lastID dependencies.Dependent
}

// New returns a fixture with no classes. Its memory is unmapped when the test ends.
func New(t testing.TB) *Fixture {
	space, err := layout.Reserve(mem.MB, mem.MB)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		mem.Region{Start: space.Code.Start, End: space.Cards.End}.Unmap()
		space.Heap.Unmap()
	})
	heap.SetAddressSpace(space)
	cache, err := nmethod.NewCache(space.Code, CacheSize, nmethod.MapFile)
	if err != nil {
		t.Fatal(err)
	}
	handles := heap.NewGlobalHandles(space.GlobalHandles)
	f := &Fixture{
		Space: space, Registry: model.NewRegistry(mem.NewPool(space.Metadata), handles),
		Loader:     model.NewLoader(handles.New(heap.Strong, 0), heap.Strong, "test"),
		ActiveCode: map[*nmethod.Nmethod]bool{}, NotEntrantReasons: map[*nmethod.Nmethod]trace.NotEntrantReason{},
		t: t, self: new(safepoint.World).Join(nil),
	}
	f.self.Unblock()
	f.Registry.CallStub = InterpreterEntry
	f.Profiles = profile.NewStore(f.Registry)
	f.Code = nmethod.NewManager(nmethod.Config{
		Cache: cache, Handles: handles, InterpreterEntry: InterpreterEntry, Stacks: fakeStacks(f.ActiveCode),
		OnNotEntrant: func(n *nmethod.Nmethod, reason trace.NotEntrantReason) { f.NotEntrantReasons[n] = reason },
	})
	return f
}

type fakeStacks map[*nmethod.Nmethod]bool

func (s fakeStacks) FindActiveCode() map[*nmethod.Nmethod]bool { return s }
func (fakeStacks) ClearPCCaches()                              {}

// DefineClass defines a class with the following members, and does not add it to the hierarchy. super may be nil.
//
//	int value;
//	Object next;
//	static int constant;
//	static int f(int x) { return f(x); }  // with two local variables
//	static native void nativeMethod();
func (f *Fixture) DefineClass(name string, super *model.Class) *model.Class {
	file := classtest.New(classfile.Java17, name, "java/lang/Object")
	file.Field(0, "value", "I")
	file.Field(0, "next", "Ljava/lang/Object;")
	file.Field(classfile.AccStatic, "constant", "I")
	code := classtest.Bytes(bc.Iload0, bc.Invokestatic, file.Ref(name, "f", "(I)I"), bc.Ireturn)
	file.Method(classfile.AccStatic, "f", "(I)I", file.Code(classfile.Code{MaxStack: 1, MaxLocals: 2, Bytes: code}))
	file.Method(classfile.AccStatic|classfile.AccNative, "nativeMethod", "()V")
	c := &model.Class{Name: name, Super: super, Loader: f.Loader, Group: heap.Strong, Primitive: classfile.Reference, File: classtest.Parse(f.t, file.Build())}
	c.Original = model.NewVersion(c, c.File, nil)
	if err := f.Registry.Add(c, nil); err != nil {
		f.t.Fatal(err)
	}
	return c
}

// DefineMethod defines a class with no superclass, and returns its method f.
func (f *Fixture) DefineMethod(className string) *model.Method {
	return f.DefineClass(className, nil).DeclaredMethod("f", "(I)I")
}

// NewNmethod returns an nmethod for calls of m, with a new ID and no code.
func (f *Fixture) NewNmethod(m *model.Method, level nmethod.Level, assumptions ...nmethod.Dependency) *nmethod.Nmethod {
	f.lastID++
	return &nmethod.Nmethod{ID: f.lastID, Method: m, Level: level, OSR: nmethod.NoOSR, Dependencies: assumptions}
}

// TryInstall installs n with codeSize bytes of code that must not be run, and publishes it if that succeeds.
func (f *Fixture) TryInstall(n *nmethod.Nmethod, codeSize int) error {
	if err := f.Code.Install(f.self, n, make(zeroCode, codeSize)); err != nil {
		return err
	}
	f.Code.Publish(n)
	return nil
}

// Install is TryInstall for a small nmethod that is expected to be valid. It returns n.
func (f *Fixture) Install(n *nmethod.Nmethod) *nmethod.Nmethod {
	f.t.Helper()
	if err := f.TryInstall(n, nmethod.CodeAlign); err != nil {
		f.t.Fatal(err)
	}
	return n
}

// Sweep runs the sweeper.
func (f *Fixture) Sweep() { f.Code.Sweep(f.self) }

type zeroCode []byte

func (c zeroCode) Len() int              { return len(c) }
func (c zeroCode) Finish(uintptr) []byte { return c }
