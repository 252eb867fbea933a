package describe

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
	"gvm/trace"
)

func TestSlotKindMismatchIsContradiction(t *testing.T) {
	f := jittest.New(t).DefineMethod("Foo")
	for kind, expected := range map[classfile.Kind][]string{
		classfile.Int:   nil,
		classfile.Float: {"slot 0 of " + f.String() + "@0 is of kind int, but its value of kind float"},
	} {
		state := &nmethod.FrameState{Method: f, Slots: []nmethod.Location{{Storage: nmethod.Constant, Kind: kind}}}
		in := Inspector{Frame: stack.Frame{Code: &nmethod.Nmethod{Level: nmethod.C2}, Safepoint: &nmethod.Safepoint{Optimized: &nmethod.Optimized{State: state}}}}
		in.Frames()
		if diff := cmp.Diff(expected, in.Contradictions); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", kind, diff)
		}
	}
}

func TestWitnessOutsideContextIsContradiction(t *testing.T) {
	define := jittest.New(t).DefineClass
	root := define("Root", nil)
	foo := define("Foo", root)
	code, leaf := &nmethod.Nmethod{Method: foo.DeclaredMethod("f", "(I)I")}, nmethod.Dependency{Kind: dependencies.LeafType, Context: foo}
	for witness, expected := range map[*model.Class][]string{
		define("Bar", foo):        nil,
		define("Unrelated", root): {"the witness Unrelated is no subtype of the context Foo"},
	} {
		if diff := cmp.Diff(expected, Failure(code, leaf, witness, trace.Trigger{}).Contradictions); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", witness, diff)
		}
	}
}

// The names are defined in two packages, since trace holds only plain data.
func TestDependencyKindNamesMatchTraceTypes(t *testing.T) {
	for kind, expected := range []trace.DependencyType{
		dependencies.LeafType: trace.LeafType, dependencies.UniqueConcreteMethod: trace.UniqueConcreteMethod,
		dependencies.AbstractWithUniqueConcreteSubtype: trace.AbstractWithUniqueConcreteSubtype, dependencies.UniqueImplementor: trace.UniqueImplementor,
		dependencies.ExclusiveConcreteSubtypes: trace.ExclusiveConcreteSubtypes,
		dependencies.CallSiteTargetValue:       trace.CallSiteTargetValue, dependencies.EvolMethod: trace.EvolMethod, dependencies.ConstantField: trace.ConstantField,
	} {
		if actual := dependencies.Kind(kind).String(); actual != string(expected) {
			t.Errorf("kind %d is %s, but %s in a trace", kind, actual, expected)
		}
	}
}
