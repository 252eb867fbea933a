package c1

import (
	"fmt"
	"sync"
	"testing"

	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/arch/trampoline"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/classtest"
	"gvm/loader"
	"gvm/loader/classpath"
	"gvm/nmethod"
)

// A fixture compiles methods and runs their code without a VM. The tests are portable:
// they assert results, tables and memory order, and never instructions.
type fixture struct {
	space    *layout.Space
	cache    *nmethod.Cache
	target   *masm.Target
	system   *loader.System
	profiles *profile.Store
}

var (
	sharedFixture *fixture // a process has room for few address spaces
	createFixture sync.Once
)

func getFixture(t *testing.T) *fixture {
	createFixture.Do(func() {
		space, err := layout.Reserve(mem.MB, mem.MB)
		assertNoError(t, err)
		heap.SetAddressSpace(space)
		cache, err := nmethod.NewCache(space.Code, mem.MB, nmethod.MapFile)
		assertNoError(t, err)
		target, err := masm.NewTarget(space, masm.DetectCPU(false), false, cache)
		assertNoError(t, err)
		image, err := classpath.OpenImage(classtest.JDK(t))
		assertNoError(t, err)
		trampoline.CatchFaults(cache.Region, target.Stubs.Fault)
		registry := model.NewRegistry(mem.NewPool(space.Metadata), heap.NewGlobalHandles(space.GlobalHandles))
		registry.CallStub = target.Stubs.Call
		system := loader.NewSystem(registry, loader.Config{Image: image, Append: classpath.NewPath(""), VerifyNone: true})
		system.JavaBase.Open = true
		_, err = newResolver(system).Load(system.Boot, "java/lang/Object") // sets the newest class file version
		assertNoError(t, err)
		sharedFixture = &fixture{space, cache, target, system, profile.NewStore(registry)}
	})
	if sharedFixture == nil {
		t.Fatal("an earlier test failed to create the fixture")
	}
	return sharedFixture
}

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fakeEnv has the methods of loader.Env that defining and linking a class call. The others panic.
type fakeEnv struct {
	loader.Env
	resolver *loader.Resolver
}

func newResolver(system *loader.System) *loader.Resolver {
	env := new(fakeEnv)
	env.resolver = system.NewResolver(env)
	return env.resolver
}

func (e *fakeEnv) LoadClass(_ *model.Loader, name string) (*model.Class, error) {
	return e.resolver.Load(e.resolver.Boot, name)
}

func (*fakeEnv) Transform(_ *model.Loader, d loader.Definition) (final, base []byte, err error) {
	return d.Bytes, d.Bytes, nil
}

func (*fakeEnv) Define(*model.Class) error                       { return nil }
func (*fakeEnv) Loaded(*model.Class)                             {}
func (*fakeEnv) Linked(*model.Class)                             {}
func (*fakeEnv) AddToHierarchy(c *model.Class)                   { c.MarkInHierarchy() }
func (*fakeEnv) RetryAfterUnloading(allocate func() error) error { return allocate() }
func (*fakeEnv) Block()                                          {}
func (*fakeEnv) Unblock()                                        {}

// A compiledMethod is the installed code of one method.
type compiledMethod struct {
	*fixture
	*nmethod.Nmethod
	orderings []string // that the compiler has asked the macro assembler for
}

func newClass() *classtest.Class { return classtest.New(classfile.Java17, "Test", "java/lang/Object") }

func addMethod(class *classtest.Class, flags classfile.Flags, name, descriptor string, code ...any) {
	class.Method(flags, name, descriptor, class.Code(classfile.Code{MaxStack: 20, MaxLocals: 10, Bytes: classtest.Bytes(code...)}))
}

// compileStatic compiles a static method in a class of its own.
func compileStatic(t *testing.T, descriptor string, code ...any) *compiledMethod {
	t.Helper()
	class := newClass()
	addMethod(class, classfile.AccStatic, "f", descriptor, code...)
	return compileMethod(t, class, "f", descriptor, Periods{})
}

// compileMethod defines class in a new loader, marks it initialized, and compiles one of its methods.
func compileMethod(t *testing.T, class *classtest.Class, name, descriptor string, periods Periods) *compiledMethod {
	t.Helper()
	f := getFixture(t)
	resolver := newResolver(f.system)
	classLoader := model.NewLoader(f.system.Registry.GlobalHandles.New(heap.Strong, 0), heap.Strong, "'test'")
	defined, err := resolver.Define(classLoader, loader.Definition{Name: "Test", Bytes: class.Build()})
	assertNoError(t, err)
	assertNoError(t, resolver.Link(defined))
	defined.SetState(model.Initialized)

	m := &compiledMethod{fixture: f, Nmethod: &nmethod.Nmethod{Method: defined.DeclaredMethod(name, descriptor), Level: nmethod.C1, OSR: nmethod.NoOSR}}
	a := masm.NewAssembler(f.target)
	a.OnOrdering = func(ordering fmt.Stringer) { m.orderings = append(m.orderings, ordering.String()) }
	task := &ci.Task{Nmethod: m.Nmethod, Asm: a, Resolver: f.system.NewPassiveResolver(), Assume: nmethod.NewRecorder(nil), Profiles: f.profiles}
	assertNoError(t, Compile(task, periods))
	code, ok := f.cache.Write(a)
	if !ok {
		t.Fatal(masm.ErrCodeCacheFull)
	}
	m.Code = code
	return m
}

// getThread returns the thread block. The stack is below it, and the allocation buffer above.
func (f *fixture) getThread() mem.Addr { return f.space.Heap.Start + 64*mem.KB }

func (f *fixture) getThreadWord(offset int) mem.Addr {
	return mem.Addr(f.getThread().Plus(offset).U64())
}

func (f *fixture) setThreadWord(offset int, value mem.Addr) {
	f.getThread().Plus(offset).SetU64(uint64(value))
}

// run calls the method with the bits of its arguments, and returns the reason for its first exit to Go.
func (m *compiledMethod) run(args ...uint64) layout.Exit {
	sp := m.getThread() - 64 - arch.ReturnAddressSize
	sp.SetU64(uint64(m.target.Stubs.Entry))
	m.setThreadWord(layout.ThreadSP, sp)
	m.setThreadWord(layout.ThreadResult, m.Code.Start)
	for n, arg := range args {
		m.setThreadWord(layout.ThreadArgs+layout.SlotSize*n, mem.Addr(arg))
	}
	trampoline.Enter(m.getThread(), m.target.Stubs.Start)
	return layout.Exit((m.getThread() + layout.ThreadExit).U32())
}

// call runs the method to its return, and returns the bits of its result.
func (m *compiledMethod) call(t *testing.T, args ...uint64) uint64 {
	t.Helper()
	if exit := m.run(args...); exit != layout.ExitReturn {
		t.Fatalf("exit reason %d, expected ExitReturn", exit)
	}
	return uint64(m.getThreadWord(layout.ThreadResult))
}

// getCallerFrame returns the frame below the Runtime frame of the last exit.
func (m *compiledMethod) getCallerFrame() stack.Frame {
	registers := m.getThreadWord(layout.ThreadSP) + arch.ReturnAddressSize
	sp := registers + stack.RuntimeFrameSize
	return stack.Frame{SP: sp, PC: mem.Addr(sp.U64()), Method: m.Method, Code: m.Nmethod, Registers: registers}
}

// runToSafepoint runs the method until it calls the runtime, and returns its frame.
func (m *compiledMethod) runToSafepoint(t *testing.T, args ...uint64) stack.Frame {
	t.Helper()
	if exit := m.run(args...); exit != layout.ExitRuntime {
		t.Fatalf("exit reason %d, expected ExitRuntime", exit)
	}
	frame := m.getCallerFrame()
	frame.Safepoint = m.SafepointAt(frame.PC)
	if frame.Safepoint == nil {
		t.Fatalf("no safepoint at the return address %#x", frame.PC)
	}
	return frame
}
