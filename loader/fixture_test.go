package loader

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/testsupport/classtest"
	"gvm/loader/classpath"
)

const objectClass = "java/lang/Object"

// reserveSpace reserves the address space once, since only a few fit below 2 GB.
var reserveSpace = sync.OnceValues(func() (*layout.Space, error) { return layout.Reserve(mem.MB, mem.MB) })

// A fixture is a System on the installed JDK's image, without a heap or an interpreter.
// Go functions replace the <clinit> methods.
type fixture struct {
	*System
	t            *testing.T
	app          *model.Loader
	files        map[*model.Loader]map[string][]byte
	initializers map[string]func(*Resolver) error // by class name

	mu     sync.Mutex
	events map[string][]string // class names, by kind of event
}

func newFixture(t *testing.T) *fixture {
	space, err := reserveSpace()
	if err != nil {
		t.Fatal(err)
	}
	space.Reset()
	heap.SetAddressSpace(space)
	image, err := classpath.OpenImage(classtest.JDK(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { image.Close() })
	registry := model.NewRegistry(mem.NewPool(space.Metadata), heap.NewGlobalHandles(space.GlobalHandles))
	f := &fixture{
		System: NewSystem(registry, Config{Image: image, Append: classpath.NewPath("")}), t: t,
		files: map[*model.Loader]map[string][]byte{}, initializers: map[string]func(*Resolver) error{}, events: map[string][]string{},
	}
	f.JavaBase.Open = true                               // the library, which would define its exports, does not run
	f.load(f.newThread(1).Resolver, f.Boot, objectClass) // sets the newest class file version
	f.app = f.newLoader("'app'", f.Boot)
	return f
}

// newLoader returns a loader that searches its own files before it delegates to parent.
func (f *fixture) newLoader(name string, parent *model.Loader) *model.Loader {
	l := model.NewLoader(f.Registry.GlobalHandles.New(heap.Strong, 0), heap.Strong, name)
	l.Parent, f.files[l] = parent, map[string][]byte{}
	return l
}

// addClass gives l the file of a public class, after edits have changed it.
func (f *fixture) addClass(l *model.Loader, name, super string, edits ...func(*classtest.Class)) {
	c := classtest.New(classfile.Java17, name, super)
	for _, edit := range edits {
		edit(c)
	}
	f.files[l][name] = c.Build()
}

func (f *fixture) load(r *Resolver, l *model.Loader, name string) *model.Class {
	f.t.Helper()
	c, err := r.Load(l, name)
	if err != nil {
		f.t.Fatal(err)
	}
	return c
}

func (f *fixture) recordEvent(kind string, c *model.Class) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !c.Loader.IsBoot() {
		f.events[kind] = append(f.events[kind], c.Name)
	}
}

func (f *fixture) assertEvents(kind string, expected ...string) {
	f.t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.events[kind], expected) {
		f.t.Errorf("%s events: got %q, expected %q", kind, f.events[kind], expected)
	}
}

func assertThrows(t *testing.T, err error, class model.Throwable, substring string) {
	t.Helper()
	if e, ok := errors.AsType[*model.Error](err); !ok || e.Class != class || !strings.Contains(e.Message, substring) {
		t.Errorf("got %v, expected %v with %q", err, class, substring)
	}
}

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func withFlags(flags classfile.Flags) func(*classtest.Class) {
	return func(c *classtest.Class) { c.Flags = flags }
}

var asInterface = withFlags(classfile.AccPublic | classfile.AccInterface | classfile.AccAbstract)

func withInterface(name string) func(*classtest.Class) {
	return func(c *classtest.Class) { c.Interfaces = append(c.Interfaces, c.ClassRef(name)) }
}

// withMethod adds a method whose code is the given instructions.
func withMethod(flags classfile.Flags, name, descriptor string, code ...any) func(*classtest.Class) {
	return func(c *classtest.Class) {
		c.Method(flags, name, descriptor, c.Code(classfile.Code{MaxStack: 1, MaxLocals: 2, Bytes: classtest.Bytes(code...)}))
	}
}

var withInitializer = withMethod(classfile.AccStatic, "<clinit>", "()V", bytecode.Return)

// A fakeThread implements Env. The methods that it does not override panic.
type fakeThread struct {
	Env
	Resolver *Resolver
	fixture  *fixture
	id       uint32
	waiting  chan struct{} // receives a value before each wait
}

func (f *fixture) newThread(id uint32) *fakeThread {
	thread := &fakeThread{fixture: f, id: id, waiting: make(chan struct{}, 1)}
	thread.Resolver = f.NewResolver(thread)
	return thread
}

func (t *fakeThread) LoadClass(l *model.Loader, name string) (*model.Class, error) {
	if file := t.fixture.files[l][name]; file != nil {
		return t.Resolver.Define(l, Definition{Name: name, Bytes: file})
	}
	return t.Resolver.find(l.Parent, name)
}

func (t *fakeThread) Transform(_ *model.Loader, d Definition) (final, base []byte, err error) {
	return d.Bytes, d.Bytes, nil
}

func (t *fakeThread) Define(*model.Class) error                       { return nil }
func (t *fakeThread) Loaded(c *model.Class)                           { t.fixture.recordEvent("load", c) }
func (t *fakeThread) Linked(c *model.Class)                           { t.fixture.recordEvent("link", c) }
func (t *fakeThread) ClearPending()                                   {}
func (t *fakeThread) RetryAfterUnloading(allocate func() error) error { return allocate() }
func (t *fakeThread) Block()                                          {}
func (t *fakeThread) Unblock()                                        {}
func (t *fakeThread) GetThreadID() uint32                             { return t.id }
func (t *fakeThread) BeginInitialization(*model.Class) (bool, error)  { return false, nil }

func (t *fakeThread) AddToHierarchy(c *model.Class) {
	t.fixture.recordEvent("hierarchy", c)
	c.MarkInHierarchy()
}

func (t *fakeThread) AsLinkageError(err error) *model.Error {
	e, _ := errors.AsType[*model.Error](err)
	return e
}

func (t *fakeThread) Blocking(wait func()) {
	t.waiting <- struct{}{}
	wait()
}

func (t *fakeThread) CallInitializer(clinit *model.Method) error {
	t.fixture.recordEvent("clinit", clinit.Class)
	if run := t.fixture.initializers[clinit.Class.Name]; run != nil {
		return run(t.Resolver)
	}
	return nil
}

func (t *fakeThread) CaptureFailure(_ *model.Class, err error) (InitializationFailure, error) {
	return InitializationFailure{Message: err.Error()}, err
}

func (t *fakeThread) ThrowErroneous(_ *model.Class, failure InitializationFailure) error {
	return &model.Error{Class: model.NoClassDefFoundError, Message: failure.Message}
}
