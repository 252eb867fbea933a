package trace

import "time"

// Compilation reports that a compiler finished with a method, or skipped it.
type Compilation struct {
	NMethod      NMethod
	Inlining     []InlineDecision // in the order of a pre-order walk of the call tree
	Skipped      string           // why the compilation was skipped; empty on success
	Dependencies []Dependency     // what the installed code assumes
	Decompiles   int              // how often the method's optimized code has been discarded

	Speculations []Speculation          // with KindSpeculations
	Eliminated   []Allocation           // with KindSpeculations
	Profiles     map[uintptr]MethodData // with KindProfiles: of the method and all it inlines, by Method.Address
}

// Speculation describes an uncommon trap in optimized code.
type Speculation struct {
	Reason, Action string
	Scopes         []Position // innermost first
}

// Allocation describes an allocation that escape analysis has removed.
type Allocation struct {
	Class  Class
	Scopes []Position // innermost first
}

func (Compilation) kind() Kind              { return KindCompilation | KindInlining }
func (e Compilation) involves(s Scope) bool { return s.HasMethod(e.NMethod.Method) }

// InlineDecision says whether a callee was inlined at a call site, and why.
type InlineDecision struct {
	Depth   int // 0 for a call in the compiled method itself
	BCI     int
	Callee  Method
	Inlined bool
	Reason  string // HotSpot's words: "inline (hot)", "too big"
	Profile []ReceiverCount

	Invocations int // of the callee, so far
}

// ReceiverCount is the share of one guarded class in a call site's type profile.
type ReceiverCount struct {
	Class        Class
	Count, Total int
}

// IR is c2's intermediate form after a pass.
type IR struct {
	NMethod NMethod
	Pass    string
	Graph   string
}

func (IR) kind() Kind              { return KindIR }
func (e IR) involves(s Scope) bool { return s.HasMethod(e.NMethod.Method) }

// CodeCache lists, at exit, the code that has not been freed.
type CodeCache struct {
	Stubs    []Stub
	NMethods []NMethod
}

// Stub is a routine that all compiled code shares.
type Stub struct {
	Name     string
	Address  uintptr
	CodeSize int
}

func (CodeCache) kind() Kind          { return KindCodeCache }
func (CodeCache) involves(Scope) bool { return true }

// NotEntrant reports that no new call will enter an nmethod.
type NotEntrant struct {
	NMethod NMethod
	Reason  NotEntrantReason
}

// NotEntrantReason is HotSpot's phrase for why code is made not entrant.
type NotEntrantReason string

// The reasons for making code not entrant.
const (
	Superseded        NotEntrantReason = "not used" // c2's code has replaced c1's
	Trapped           NotEntrantReason = "uncommon trap"
	Invalidated       NotEntrantReason = "marked for deoptimization"
	Swept             NotEntrantReason = "code cache is full"
	ReferencesShifted NotEntrantReason = "shifted references enabled" // the heap has outgrown unshifted addresses
	Unloaded          NotEntrantReason = "unloaded"
)

func (NotEntrant) kind() Kind              { return KindNotEntrant }
func (e NotEntrant) involves(s Scope) bool { return s.HasMethod(e.NMethod.Method) }

// CompilerTimes is what the compilers have done in the whole run.
type CompilerTimes struct{ C1, C2 CompilerTime }

func (CompilerTimes) kind() Kind          { return KindCompilerTimes }
func (CompilerTimes) involves(Scope) bool { return true }

// CompilerTime covers the compilations whose code was installed.
type CompilerTime struct {
	Standard, OSR CompilerWork
	CodeSize      int
}

// CompilerWork is a sum over compilations.
type CompilerWork struct {
	Time    time.Duration // by the wall clock, installation included
	Bytes   int           // of bytecode, without what has been inlined
	Methods int
}
