// Package ci is the compiler interface: all that c1 and c2 can see of the VM, and all that they give back.
//
// A compiler gets a Task. It resolves names through Task.Resolver, which never loads or initializes
// a class. It queries the class hierarchy through Task.Assume, which records each answer as a
// dependency. It reads objects through Task.VM. The compilers do not import the runtime.
package ci

import (
	"slices"
	"time"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/loader"
	"gvm/nmethod"
	"gvm/trace"
)

// Task is one compilation. The compiler fills in the tables of Nmethod, and leaves
// the code in Asm; installing both is up to the caller.
type Task struct {
	*nmethod.Nmethod
	StartTime time.Time
	VM        *VM // nil for c1, which reads no object
	Asm       *masm.Assembler
	Resolver  *loader.Resolver // passive: compilers never load or initialize a class
	Assume    *nmethod.Recorder
	Profiles  *profile.Store
	Commands  options.CompileCommands

	// Redefinable says that an agent may replace a method that has been inlined.
	Redefinable bool

	// If LogInlining is set, Inlining collects the decisions, and Inlined the callees.
	LogInlining bool
	Inlining    []trace.InlineDecision
	Inlined     []*model.Method
	// If LogSpeculations is set, Eliminated collects the allocations that c2 removes.
	LogSpeculations bool
	Eliminated      []trace.Allocation
	// VerifyIR asks c2 to check its graph after each pass, and its register allocation.
	VerifyIR bool
	// KeepGuards asks c2 to fill in Guards.
	KeepGuards bool
}

// Says reports whether -XX:CompileCommand says that of m.
func (t *Task) Says(command options.Command, m *model.Method) bool {
	return len(t.Commands) > 0 && t.Commands.Matches(command, m.Class.Name, m.Name, m.Descriptor)
}

// MayInline reports whether the command line allows inlining m.
func (t *Task) MayInline(m *model.Method) bool {
	return !t.Says(options.DontInline, m) && !t.Says(options.Exclude, m)
}

// UsesBody notes that the code has a copy of m's body.
func (t *Task) UsesBody(m *model.Method) {
	if t.Redefinable {
		t.Assume.RecordMethodBody(m)
	}
}

// UsesLibraryBody reports whether m still has the class library's bytecode, and if so
// notes that the code relies on that.
func (t *Task) UsesLibraryBody(m *model.Method) bool {
	m = m.Current()
	if !m.Instrumented {
		t.UsesBody(m)
	}
	return !m.Instrumented
}

// Decide logs what has become of a call.
func (t *Task) Decide(depth int, bci classfile.BCI, callee *model.Method, inlined bool, reason string) {
	if inlined {
		t.UsesBody(callee)
	}
	if t.LogInlining {
		t.Inlining = append(t.Inlining, trace.InlineDecision{
			Depth: depth, BCI: int(bci), Callee: describe.Method(callee), Inlined: inlined, Reason: reason,
			Invocations: int(t.Profiles.Of(callee).Counter(profile.Invocations)),
		})
		if inlined {
			t.Inlined = append(t.Inlined, callee)
		}
	}
}

// IsReady reports whether the code may use c's statics, or allocate a c, with no
// check that it is initialized. A static method of c cannot be running unless
// that is so, or its own thread is the initializer.
func (t *Task) IsReady(c *model.Class) bool {
	return c.IsInitialized() || c == t.Method.Class && t.Method.IsStatic() && c.State() == model.BeingInitialized
}

// RetryLater is the reason for a failure that need not happen again.
type RetryLater string

func (r RetryLater) Error() string { return string(r) }

// Mention notes that the code names a class which its own does not keep loaded.
func (t *Task) Mention(c *model.Class) {
	if c.IsUnloadable() && c.Group != t.Method.Class.Group && !slices.Contains(t.ReferencedClasses, c) {
		t.ReferencedClasses = append(t.ReferencedClasses, c)
	}
}
