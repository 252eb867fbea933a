package trace

import (
	"slices"
	"strings"
)

// Deoptimization reports that a compiled frame was replaced by interpreter frames.
// It comes before the [NotEntrant] that a trap may cause.
type Deoptimization struct {
	NMethod       NMethod
	PC, SP        uintptr // of the compiled frame
	ThreadID      int
	ThreadName    string
	ThreadAddress uintptr

	Trap       *Trap              // nil if the frame was evicted
	Evicted    *DependencyFailure // why, if a dependency has failed
	IsUnloaded bool               // the code names a class or an object that has been collected
	Objects    []RematerializedObject
	Frames     []Frame // innermost first; never empty

	// With KindValues, the consistency checks that this event fails. Each indicates a bug in the VM.
	Contradictions []string
}

func (Deoptimization) kind() Kind { return KindDeoptimization }
func (e Deoptimization) involves(s Scope) bool {
	return slices.ContainsFunc(e.Frames, func(f Frame) bool { return s.HasMethod(f.Method) }) ||
		e.Trap != nil && e.Trap.ActualClass != nil && s.HasClass(*e.Trap.ActualClass) ||
		e.Evicted != nil && s.HasClass(e.Evicted.Witness)
}

// Trap describes an uncommon trap: its reason, and the action that the VM takes.
type Trap struct {
	Reason string   // "class_check", "unstable_if"
	Action string   // "maybe_recompile", "reinterpret"
	Site   Position // of the speculation; the frame may resume elsewhere

	Failures, Limit int    // the site's failures in all compilations, and how many maybe_recompile allows
	Repeats         int    // with KindValues: the failures of the guard, or else of the site
	MakesNotEntrant bool   // the code is made not entrant
	IsLoopExit      bool   // OSR code has reached the end of its loop, which is not a failed speculation
	ActualClass     *Class // the operand's class, if a class check failed

	Guard *FailedGuard // with KindValues, if it was a guard that failed
}

// Describe returns the cause of the trap as a phrase.
func (t Trap) Describe() string {
	speculative := t.Action != "none"
	switch reason := t.Reason; {
	case t.IsLoopExit:
		return "the loop has ended, and what follows it was not compiled"
	case reason == "null_check":
		return "a reference was null"
	case reason == "range_check":
		return "an index was out of bounds"
	case (reason == "class_check" || reason == "bimorphic") && strings.HasPrefix(t.Site.Bytecode, "invoke"):
		return "receiver class not in the profile"
	case reason == "class_check" && speculative:
		return "operand class not in the profile"
	case reason == "class_check":
		return "a cast failed"
	case reason == "array_check" && speculative:
		return "the array is of a subtype of its declared class"
	case reason == "array_check":
		return "the array cannot hold that class"
	case reason == "div0_check":
		return "a divisor was zero"
	case reason == "unstable_if":
		return "a branch went a way that it had never gone"
	case reason == "unloaded":
		return "the instruction had never been resolved"
	case reason == "uninitialized":
		return "its class had not been initialized"
	case reason == "unhandled":
		return "an exception came that the code has no handler for"
	case reason == "tenured":
		return "the code has finished counting the receivers of an inlined call"
	case reason == "loop_trip_count":
		return "the loop was not sure to be short enough to run without a safepoint poll"
	case reason == "predicate" || reason == "loop_limit_check":
		return "a check that was moved out of the loop failed"
	}
	return "a case that the compiler leaves to the interpreter"
}

// MaxRepeats is how many failures of one guard have their values described.
const MaxRepeats = 10

// FailedGuard is the branch that was taken, with what it compared.
type FailedGuard struct {
	ID     string // "21.4": the compile id and an index, as in the listing
	Offset int    // of the branch, or of the instruction that has faulted

	Operands []Value // as the guard saw them
	Expected string  // the relation that the guard required; without Operands, why it was taken
	Profile  []ReceiverCount
}

// RematerializedObject is a scalar-replaced object that deoptimization has allocated.
type RematerializedObject struct {
	Class   Class
	Address uintptr
	Size    int
}

// Frame is a frame as the Java program sees it.
type Frame struct {
	Position
	Address    uintptr // of the interpreter frame that deoptimization has built
	Inlined    bool
	Reexecutes bool // false if the frame resumes after a call

	// With KindValues.
	Locals, Stack []Variable
	Monitors      []Value // innermost first; a scalar-replaced one was eliminated
}

// Variable is a local, an operand or a field.
type Variable struct {
	Index int    `json:"index"`          // its slot, or a field's offset
	Name  string `json:"name,omitempty"` // if the class file has it
	Value
}

// Value is a word of a frame. The zero Value is dead: nothing will read it again.
type Value struct {
	Type     string `json:"type,omitempty"`     // "int", "java.lang.String"; empty unless it is known
	Text     string `json:"text,omitempty"`     // "93", "null", `"hello"`, "<not a valid reference>"
	Bits     string `json:"bits,omitempty"`     // "0x0000005d"
	Location string `json:"location,omitempty"` // "register edx", "stack slot [sp+0x18]", "constant"

	// A scalar-replaced object has a number from 1 in place of bits and a location. Its
	// fields come with its first mention in a physical frame.
	Object int        `json:"object,omitempty"`
	Fields []Variable `json:"fields,omitempty"`
}

// IsDead reports whether v has no value.
func (v Value) IsDead() bool { return v.Location == "" && v.Object == 0 }
