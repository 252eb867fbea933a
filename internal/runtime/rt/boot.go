package rt

import (
	"errors"
	"os"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/loader"
)

// Boot brings up the class library on the main thread, through System.initPhase3.
// The order is the one that the library expects of HotSpot.
func (t *Thread) Boot() error { return bootstrapper{t}.run() }

// A bootstrapper is the main thread while it boots the class library.
type bootstrapper struct{ *Thread }

func (t bootstrapper) run() (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case bootFailure:
			err = failure.error
		default:
			panic(failure)
		}
	}()
	for _, step := range []func() error{
		t.loadWellKnownClasses,
		t.createInitialMirrors,
		t.loadPrimitiveArrays,
		t.newInitializationStep("java/lang/String", "java/lang/System", "java/lang/Class", "java/lang/ThreadGroup"),
		t.prepareExceptions,
		t.createMainThread,
		t.newInitializationStep("java/lang/Module"),
		t.setUnsafeConstants,
		t.newInitializationStep("java/lang/reflect/Method", "java/lang/ref/Finalizer"),
		t.newPhaseStep("initPhase1"),
		t.prepareMethodHandles,
		t.bootModules,
		t.newPhaseStep("initPhase3"),
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (t bootstrapper) newInitializationStep(names ...string) func() error {
	return func() error {
		for _, name := range names {
			if _, err := t.BootClass(name); err != nil {
				return err
			}
		}
		return nil
	}
}

func (t bootstrapper) newPhaseStep(name string) func() error {
	return func() error {
		_, err := t.CallStatic("java/lang/System", name, "()V")
		return err
	}
}

// loadWellKnownClasses loads the classes in Known that mirrors, strings and exceptions need.
func (t bootstrapper) loadWellKnownClasses() (err error) {
	vm := t.VM
	load := func(name string) (c *model.Class) {
		if err == nil {
			c, err = t.Resolver.Load(vm.Boot, name)
		}
		return c
	}
	k := &vm.Known
	k.Object, k.String, k.Throwable, k.ByteArray = load("java/lang/Object"), load("java/lang/String"), load("java/lang/Throwable"), load("[B")
	reference := load("java/lang/ref/Reference")
	k.Class = load("java/lang/Class")
	if err != nil {
		return err
	}
	k.MirrorClass = k.Class.DeclaredField(loader.ClassField, "")
	k.StringValue, k.StringCoder = k.String.DeclaredField("value", ""), k.String.DeclaredField("coder", "")
	k.Backtrace, k.BacktraceDepth = k.Throwable.DeclaredField("backtrace", ""), k.Throwable.DeclaredField("depth", "")
	vm.Heap.References.Next, vm.Heap.References.Discovered = reference.DeclaredField("next", "").Offset, reference.DeclaredField("discovered", "").Offset
	return nil
}

func (t bootstrapper) createInitialMirrors() error {
	t.VM.records.loaders, t.VM.records.modules = map[int32]*model.Loader{}, map[int32]*model.Module{}
	for c := range t.Registry.EachClass {
		if err := t.Mirrors.create(c); err != nil {
			return err
		}
	}
	return nil
}

// loadPrimitiveArrays creates the primitive array classes in advance, since compilers load no classes.
func (t bootstrapper) loadPrimitiveArrays() (err error) {
	for kind := classfile.Boolean; kind < classfile.Reference && err == nil; kind++ {
		_, err = t.Objects.GetPrimitiveArrayClass(kind)
	}
	return err
}

func (t bootstrapper) prepareExceptions() error {
	if err := t.newInitializationStep(string(model.OutOfMemoryError), string(model.StackOverflowError))(); err != nil {
		return err
	}
	exception, err := t.Objects.NewBoot(string(model.OutOfMemoryError))
	if err != nil {
		return err
	}
	message, err := t.Strings.New(asError(errHeapSpace).Message)
	t.Fields.Set(exception, "detailMessage", message)
	t.VM.outOfMemory = t.VM.Heap.GlobalHandles.New(heap.Strong, exception.Ref())
	return err
}

func (t bootstrapper) createMainThread() error {
	system, err := t.Construct("java/lang/ThreadGroup", "()V")
	if err != nil {
		return err
	}
	name, err := t.Strings.New("main")
	if err != nil {
		return err
	}
	group, err := t.Construct("java/lang/ThreadGroup", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system, name)
	if err != nil {
		return err
	}
	t.VM.SystemGroup = t.VM.Heap.GlobalHandles.New(heap.Strong, system.Ref())
	return t.Attach(group, "main")
}

func (t bootstrapper) setUnsafeConstants() error {
	c, err := t.BootClass("jdk/internal/misc/UnsafeConstants")
	if err == nil {
		c.DeclaredField("ADDRESS_SIZE0", "").Set(0, 8)
		c.DeclaredField("PAGE_SIZE", "").Set(0, heap.Value(os.Getpagesize()))
		c.DeclaredField("UNALIGNED_ACCESS", "").Set(0, heap.Bool(true))
	}
	return err
}

func (t bootstrapper) prepareMethodHandles() error {
	const handle, member, form = "java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", "java/lang/invoke/LambdaForm"
	if err := t.newInitializationStep(handle, "java/lang/invoke/ResolvedMethodName", member, handleNatives)(); err != nil {
		return err
	}
	formClass, err := t.Resolver.Load(t.VM.Boot, form)
	if err != nil {
		return err
	}
	k, boot := &t.VM.Known, t.VM.Boot
	k.HandleForm, k.FormEntry = boot.Find(handle).DeclaredField("form", ""), formClass.DeclaredField("vmentry", "")
	k.MemberTarget, k.MemberSelector = boot.Find(member).DeclaredField(loader.TargetField, ""), boot.Find(member).DeclaredField(loader.SelectorField, "")
	return nil
}

// ErrReported is a failure that the class library has already explained.
var ErrReported = errors.New("could not make the boot layer")

func (t bootstrapper) bootModules() error {
	status, err := t.CallStatic("java/lang/System", "initPhase2", "(ZZ)I", heap.Bool(false), heap.Bool(false))
	if err == nil && status.Int() != 0 {
		return ErrReported
	}
	return err
}
