package rt

import (
	"fmt"
	"os"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
)

// A thread is made by NewThread, gets its java.lang.Thread from Start or Attach, ends
// that with Finish, and is freed by Detach.

// NewThread returns a thread that has no java.lang.Thread yet, and is blocked.
// The caller must not be running.
func (vm *Runtime) NewThread(stackSize int, daemon bool) (*Thread, error) {
	return vm.newThread(stackSize, daemon, false)
}

func (vm *Runtime) newThread(stackSize int, daemon, virtual bool) (*Thread, error) {
	errNoThread := model.Errorf(model.OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
	// Frames are larger here than on HotSpot, so the same -Xss gets more space.
	s, err := stack.New(vm.Frames, 2*min(max(stackSize, 128*mem.KB), mem.GB))
	if err != nil {
		return nil, errNoThread
	}
	t := &Thread{Stack: s, VM: vm, Daemon: daemon, virtual: virtual}
	t.initComponents()
	t.Mutator = vm.World.Join(s)
	if vm.GCALotAtAllSafepoints {
		t.StressHook = t.GC.collectAtSafepoint
	}
	isAdded := vm.Threads.add(t)
	if !isAdded {
		t.Leave()
		s.Free()
		return nil, errNoThread
	}
	return t, nil
}

// Start is Thread.start0.
func (t *Thread) Start(obj heap.Handle) (err error) {
	fields := t.ThreadFields(obj)
	size, daemon := int(t.Fields.Get(fields, "stackSize").Long()), t.Fields.Get(fields, "daemon").Bool()
	if size <= 0 {
		size = t.VM.StackSize
	}
	var started *Thread
	virtual := t.IsVirtual(obj)
	t.Blocking(func() { started, err = t.VM.newThread(size, daemon, virtual) })
	if err != nil {
		return err
	}
	started.Current().Set(obj.Ref())
	t.Fields.Set(obj, "eetop", heap.Long(started.ID))
	t.Fields.Set(fields, "threadStatus", heap.Value(StatusRunnable))
	t.VM.startGoroutine(started, func() {
		started.Unblock()
		_, err := started.CallVirtual(started.Current(), "run", "()V")
		started.Finish(err)
		started.Detach()
	})
	return nil
}

// Attach gives a thread that the VM has made its java.lang.Thread.
func (t *Thread) Attach(group heap.Handle, name string) error {
	self, err := t.Objects.NewBoot("java/lang/Thread")
	if err != nil {
		return err
	}
	nameObj, err := t.Strings.New(name)
	if err != nil {
		return err
	}
	// The constructor copies the priority and other attributes from the current thread.
	const normalPriority = 5
	t.Current().Set(self.Ref())
	t.Fields.Set(self, "eetop", heap.Long(t.ID))
	t.Fields.SetIfPresent(self, "priority", heap.Int(normalPriority))
	if _, err := t.CallVirtual(self, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", group, nameObj); err != nil {
		return err
	}
	t.Fields.Set(t.ThreadFields(self), "daemon", heap.Bool(t.Daemon))
	t.setStatus(StatusRunnable)
	// Where a group lists its threads, System.initPhase1 adds the main one.
	if add := t.ClassOf(group).LookupMethod("add", "(Ljava/lang/Thread;)V"); add != nil && group == t.VM.SystemGroup {
		_, err = t.Call(add, group, self)
	}
	return err
}

// Finish ends the java.lang.Thread, whose run method has returned err.
// The thread then refers neither to that object nor to an exception.
func (t *Thread) Finish(err error) {
	defer t.Release(t.Scope())
	self := t.Current()
	threadClass := t.Fields.Find(self, "eetop").Class
	if err != nil {
		_, err = t.Call(threadClass.DeclaredMethod("dispatchUncaughtException", "(Ljava/lang/Throwable;)V"), self, t.Catch(err))
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "\nException: %v thrown from the UncaughtExceptionHandler in thread \"%s\"\n", t.Describe(err).Class, t.Name())
	}
	_, _ = t.Call(threadClass.DeclaredMethod("exit", "()V"), self)
	t.ClearPending() // no frame is left to handle an exception
	for locks := t.Locks(); len(locks) > 0; locks = t.Locks() {
		_ = t.VM.Monitors.Exit(t, locks[len(locks)-1].Object)
	}
	_ = t.VM.Monitors.Enter(t, self) // the lock stack is empty
	t.setStatus(StatusTerminated)
	t.Fields.Set(self, "eetop", heap.Long(0))
	_ = t.VM.Monitors.Notify(t, self.Ref(), true)
	_ = t.VM.Monitors.Exit(t, self.Ref())
	self.Set(0)
}

// Detach frees the thread.
func (t *Thread) Detach() {
	if t.IsStopping() { // it has ended before it could throw
		t.VM.Heap.GlobalHandles.Free(t.stopping)
	}
	t.VM.Threads.remove(t)
	t.Block()
	t.Leave()
	t.Free()
}

// RunAttached runs f on a new daemon thread of the system group. The caller must
// not be a running thread.
func (vm *Runtime) RunAttached(name string, f func(*Thread) error) error {
	t, err := vm.NewThread(vm.StackSize, true)
	if err != nil {
		return err
	}
	t.Unblock()
	defer t.Detach()
	err = t.Attach(vm.SystemGroup, name)
	if err == nil {
		defer t.Finish(nil)
		vm.Supervise(t, func() { err = f(t) })
	}
	if err != nil {
		return t.Describe(err)
	}
	return nil
}
