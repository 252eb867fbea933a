package trace

import (
	"fmt"
)

// ClassLoad reports that a class was loaded.
type ClassLoad struct {
	Class      Class
	Source     string  // "jrt:/java.base", "file:/app/classes/"
	Super      *Class  // nil for java.lang.Object
	Interfaces []Class // the direct ones
	Trigger    Trigger
}

func (ClassLoad) kind() Kind              { return KindClassLoad }
func (e ClassLoad) involves(s Scope) bool { return s.HasClass(e.Class) }

// HierarchyAddition reports that a class is about to be added to the hierarchy that compilers make assumptions
// about. That happens right after its load, unless only the verifier has requested the class.
type HierarchyAddition struct {
	Class   Class
	Trigger Trigger
}

func (HierarchyAddition) kind() Kind              { return KindHierarchyAddition }
func (e HierarchyAddition) involves(s Scope) bool { return s.HasClass(e.Class) }

// ClassStep reports that a class is loaded, linked or initialized, and why.
type ClassStep struct {
	Class   Class
	Step    Step
	Trigger Trigger
}

// Step is a step of JVMS chapter 5.
type Step uint8

// The steps.
const (
	Loaded Step = iota
	Linked
	Initializing
)

func (e ClassStep) kind() Kind {
	if e.Step == Loaded {
		return KindLoadTrigger
	}
	return KindClassInit
}
func (e ClassStep) involves(s Scope) bool { return s.HasClass(e.Class) }

// Trigger says why a thread needs a class.
type Trigger struct {
	Thread    string
	Verifying *Method   // set if the verifier requested the class for this method
	Subtype   *Class    // set if this class, which is being loaded, names it as a supertype
	At        *Position // the current instruction; nil before the program starts
}

// String returns "verifying CallTest::main" or "new at CallTest::main@39 (CallTest.java:15)".
func (t Trigger) String() string {
	switch {
	case t.Verifying != nil:
		return fmt.Sprint("verifying ", t.Verifying)
	case t.Subtype != nil:
		return fmt.Sprint("supertype of ", t.Subtype)
	case t.At != nil:
		return fmt.Sprintf("%s at %s", t.At.Instruction(), t.At)
	}
	return "start-up"
}
