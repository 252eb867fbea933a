package vm

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const launcherHelper = "sun/launcher/LauncherHelper"

// Run boots the class library and runs the program to its end, as the java
// launcher does. It returns only if the VM could not start.
func (vm *VM) Run() error {
	vm.runtime.BeforeHalt(vm.printLaunchHint)
	if vm.options.Launch == options.LaunchJar {
		vm.checkJar()
	}
	t, err := vm.runtime.NewThread(vm.runtime.StackSize, false)
	if err != nil {
		return err
	}
	go vm.dumpThreadsOnQuit()
	vm.runtime.Supervise(t, func() { err = vm.runOn(t) })
	return err
}

func (vm *VM) runOn(t *rt.Thread) error {
	t.Unblock()
	if err := vm.boot(t); errors.Is(err, rt.ErrReported) {
		t.VM.Halt(1)
	} else if err != nil {
		return fmt.Errorf("could not initialize the class library: %w", t.Describe(err))
	}
	if err := vm.agents.Start(t); err != nil {
		return err
	}
	err := vm.runMain(t)
	hint := vm.findUncaughtErrorHint(t, err)
	t.Finish(err)
	printHint(hint)
	t.AwaitNonDaemonThreads()
	if t.Attach(t.VM.SystemGroup, "DestroyJavaVM") == nil {
		_, _ = t.CallStatic("java/lang/Shutdown", "shutdown", "()V") // hooks report their own failures
	}
	t.VM.Halt(int(heap.Bool(err != nil)))
	return nil
}

func (vm *VM) runMain(t *rt.Thread) error {
	defer t.Release(t.Scope())
	main, args := vm.options.Main, vm.options.Args
	if vm.options.Launch == options.LaunchSource {
		main, args = findSourceLauncher(t), append([]string{main}, args...)
	}
	mainName, err := newPlatformString(t, main)
	if err != nil {
		return err
	}
	// If there is no such class or main method, LauncherHelper prints an error and exits.
	vm.loadingMain.Store(true)
	mirror, err := t.Object(t.CallStatic(launcherHelper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", heap.Bool(true), heap.Value(vm.options.Launch), mainName))
	vm.loadingMain.Store(false)
	if err != nil {
		return err
	}
	array, err := t.Objects.NewArrayOf(t.VM.Known.String, len(args), func(i int) (heap.Handle, error) { return newPlatformString(t, args[i]) })
	if err != nil {
		return err
	}
	return callMain(t, t.Mirrors.GetClass(mirror), array)
}

// findSourceLauncher returns the module and class of the JDK's launcher for source files.
func findSourceLauncher(t *rt.Thread) string {
	const module, pkg = "jdk.compiler", "com/sun/tools/javac/launcher/"
	class := pkg + "SourceLauncher"
	if _, ok := t.VM.Image.Find(module, class+".class"); !ok {
		class = pkg + "Main"
	}
	return module + "/" + classfile.ExternalName(class)
}

// newPlatformString decodes an argument in the locale's encoding.
func newPlatformString(t *rt.Thread, s string) (heap.Handle, error) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return t.Strings.New(s)
	}
	encoded, err := t.Objects.NewBytes([]byte(s))
	if err != nil {
		return heap.Null, err
	}
	return t.Object(t.CallStatic(launcherHelper, "makePlatformString", "(Z[B)Ljava/lang/String;", heap.Bool(true), encoded))
}

// readMainMethodKind returns the form of main method that LauncherHelper has selected (JEP 512).
func readMainMethodKind(helper *model.Class) (instance, noArguments bool) {
	if kind := helper.DeclaredField("mainType", ""); kind != nil {
		return kind.Get(0)&2 != 0, kind.Get(0)&1 != 0
	}
	if static := helper.DeclaredField("isStaticMain", ""); static != nil {
		return !static.Get(0).Bool(), helper.DeclaredField("noArgMain", "").Get(0).Bool()
	}
	return false, false
}

func callMain(t *rt.Thread, class *model.Class, array heap.Handle) error {
	if err := t.Initialize(class); err != nil {
		return err
	}
	instance, noArguments := readMainMethodKind(t.VM.Boot.Find(launcherHelper))
	descriptor, args := "([Ljava/lang/String;)V", []rt.Arg{array}
	if noArguments {
		descriptor, args = "()V", nil
	}
	if instance {
		receiver, err := t.Objects.New(class)
		if err == nil {
			_, err = t.CallVirtual(receiver, "<init>", "()V")
		}
		if err == nil {
			_, err = t.CallVirtual(receiver, "main", descriptor, args...)
		}
		return err
	}
	main, err := t.Resolver.FindMethod(nil, class, "main", descriptor, class.IsInterface())
	if err == nil {
		_, err = t.Call(main, args...)
	}
	return err
}
