// Package rt is the runtime as Go code uses it: threads, allocation, strings,
// mirrors, exceptions and calls into Java. The interpreter,
// the natives and the slow paths of compiled code are all written on it.
//
// Three rules hold for all such code.
//   - Any method of Thread or of its components that returns an error, or blocks, may move objects.
//     Hold them by heap.Handle, and read a heap.Ref or a slice of an array anew.
//   - A Java exception is an error value: a *model.Error or model.Throwable that
//     has no object yet, or ErrPending.
//   - Wait only inside Thread.Blocking, and do not touch the heap there. Loop over
//     data whose size the program chooses with Thread.Chunks.
//
// Each job has a type, which is a field of [Thread]:
//
//	Linker          resolve.go, constant.go, callsite.go   constants and call sites
//	Allocator       alloc.go                               allocation buffers
//	ObjectFactory   new.go                                 objects and arrays, as handles
//	Collector       collect.go, unload.go                  collections and class unloading
//	FieldAccessor   field.go                               fields by name
//	StringAccessor  string.go, intern.go                   java.lang.String
//	MirrorAccessor  mirror.go                              java.lang.Class
//	LoaderAccessor  records.go                             class loaders and modules
//	StackTracer     backtrace.go                           stack traces
//	Waiter          wait.go, status.go                     wait, sleep and park
//
// boot.go starts the library, lifecycle.go starts and ends threads, call.go and exception.go cross
// into Java, loading.go and initialize.go implement [loader.Env], and native.go binds natives.
package rt

import (
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/indy"
	"gvm/internal/runtime/monitor"
	"gvm/internal/runtime/safepoint"
	"gvm/internal/runtime/stack"
	"gvm/loader"
	"gvm/trace"
)

// Engine runs Java methods.
type Engine interface {
	// Run calls m with the arguments in t.Args.
	Run(t *Thread, m *model.Method) (heap.Value, error)
}

// Speculator applies the changes that can invalidate compiled code: see package deopt.
// When a method returns, no code that its change has invalidated can run another instruction.
type Speculator interface {
	// AddToHierarchy adds newClass to the hierarchy. It precedes the first instantiation of newClass.
	AddToHierarchy(t *Thread, newClass *model.Class)
	// SetCallSiteTarget runs setTarget, and invalidates the code that has folded the old target of site.
	SetCallSiteTarget(t *Thread, site heap.Handle, setTarget func())
	// MarkFieldMutable invalidates the code that has folded the value of f, before writer can store to f.
	MarkFieldMutable(t *Thread, f *model.Field, writer *model.Class)
	// AllowRedefinition must be called before the first Redefine.
	AllowRedefinition(t *Thread)
	// Redefine installs new method bodies, and invalidates the code that contains an old one.
	Redefine(t *Thread, redefinitions []*model.Redefinition)
	// EnableShiftedReferences discards all code, and runs rewriteHeap with the world stopped.
	EnableShiftedReferences(t *Thread, rewriteHeap func())
	// UnloadCode invalidates the code that references a dead class or object. The caller has stopped the world.
	UnloadCode()
	// DeoptimizeScopedAccesses makes running code check again that its memory segments are open. The caller has stopped the world.
	DeoptimizeScopedAccesses()
	// RemoveUnloadedClasses removes classes from the hierarchy, and deletes the profiles of their methods.
	RemoveUnloadedClasses(t *Thread, unloaded map[*model.Class]bool)
	// RecycleClasses runs recycle with the world stopped, once no profile refers to the table or the ID of a removed class.
	RecycleClasses(t *Thread, recycle func())
}

// Transformer rewrites classes as they load: see loader.Env.
type Transformer interface {
	Transform(t *Thread, l *model.Loader, d loader.Definition) (final, base []byte, err error)
}

// A Preinitializer knows the class initializers that ran while the start-up snapshot was created.
type Preinitializer interface {
	// CanSkipInitializer is called before c is initialized. It reports whether the static fields of c
	// already have the values that its initializer would assign now.
	CanSkipInitializer(t *Thread, c *model.Class) (bool, error)
}

// Config holds the settings that come from the command line.
type Config struct {
	StackSize                     int
	GCALot, GCALotAtAllSafepoints bool
	// Reproducible keeps what varies from run to run out of the trace.
	Reproducible bool
	// Halt ends the process.
	Halt func(status int)
	// Crash reports a bug in the VM, and ends the process.
	Crash func(t *Thread, failure any)
	// OnOutOfMemory, if set, runs before the VM throws an OutOfMemoryError for the heap or for classes. It may block.
	OnOutOfMemory func(t *Thread, e *model.Error)
}

// Runtime is the state that all threads share.
type Runtime struct {
	Config
	*loader.System
	Heap           *gc.Heap
	Frames         *stack.Decoder
	Trace          *trace.Stream
	Engine         Engine
	Speculator     Speculator
	Agents         Transformer    // nil in a VM that only makes a snapshot
	Preinitializer Preinitializer // nil without a snapshot
	Natives        Natives
	World          safepoint.World
	Monitors       monitor.Table
	Threads        ThreadTable
	Collections    CollectionLog
	Unloader       Unloader
	Known          Known
	SystemGroup    heap.Handle // the root ThreadGroup

	// ContentionMonitoring makes threads time their waits.
	ContentionMonitoring atomic.Bool
	// CompileTime is the nanoseconds spent on the compilations that have been installed.
	CompileTime atomic.Int64

	interned         internTable
	planner          indy.Planner
	records          recordTable
	stress           safepointStress
	preallocated     preallocatedExceptions
	referenceThreads referenceThreads
	outOfMemory      heap.Handle // thrown when there is no space for a new one
}

// Known adds the runtime's accessors to the well-known classes and fields.
type Known struct{ model.WellKnown }

// BeforeHalt registers f to run when the VM halts. f must not access the heap. Functions run in
// reverse order of registration.
func (vm *Runtime) BeforeHalt(f func()) {
	halt := vm.Halt
	vm.Halt = func(status int) {
		f()
		halt(status)
	}
}
