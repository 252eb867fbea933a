package describe

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// emptyHeap has no object at any address.
type emptyHeap struct{ Heap }

func (emptyHeap) ValidClassOf(heap.Ref) *model.Class { return nil }

// A correct compiler never causes a contradiction, so the test constructs the guards.
func TestGuardWhoseConditionHoldsIsContradiction(t *testing.T) {
	equal, unequal, below := nmethod.Relation{Equal: true}, nmethod.Relation{Less: true, Greater: true}, nmethod.Relation{Less: true, Unsigned: true}
	nan := int64(math.Float64bits(math.NaN()))
	for _, c := range []struct {
		holds    nmethod.Relation
		kind     classfile.Kind
		x, y     int64
		expected string
	}{
		{equal, classfile.Int, 7, 8, ""},
		{equal, classfile.Int, 7, 7, "a miss on equal bits"},
		{equal, classfile.Long, 7, 1<<32 + 7, ""},
		{equal, classfile.Double, nan, nan, ""},
		{below, classfile.Int, -1, 10, ""},
		{below, classfile.Int, 10, 10, ""},
		{below, classfile.Int, 9, 10, "an index inside its bounds"},
		{unequal, classfile.Reference, 0, 0, ""},
		{unequal, classfile.Int, 1, 0, "although its condition holds"},
	} {
		in := Inspector{Heap: emptyHeap{}, Frame: stack.Frame{Code: &nmethod.Nmethod{}}}
		in.Guard(&nmethod.Guard{Expected: c.holds, Operands: [2]nmethod.Location{
			{Storage: nmethod.Constant, Kind: c.kind, N: c.x}, {Storage: nmethod.Constant, Kind: c.kind, N: c.y},
		}}, nil)
		if actual := strings.Join(in.Contradictions, "\n"); (actual == "") != (c.expected == "") || !strings.Contains(actual, c.expected) {
			t.Errorf("%+v: flagged %q", c, actual)
		}
	}
}

func TestInvalidReferenceIsNotDecoded(t *testing.T) {
	registers, err := mem.Map(stack.RuntimeFrameSize)
	if err != nil {
		t.Fatal(err)
	}
	defer registers.Unmap()
	registers.Start.SetU64(0xbad0)
	in := Inspector{Heap: emptyHeap{}, Frame: stack.Frame{Code: &nmethod.Nmethod{ID: 3}, Registers: registers.Start}}
	operands, _ := in.Guard(&nmethod.Guard{CompileID: 2, Index: 1, Expected: nmethod.Relation{Less: true, Greater: true}, Operands: [2]nmethod.Location{
		{Storage: nmethod.Register, Kind: classfile.Reference}, {Storage: nmethod.Constant, Kind: classfile.Reference},
	}}, nil)
	if diff := cmp.Diff(trace.Value{Text: "<not a valid reference>", Bits: "0x000000000000bad0", Location: "register rax"}, operands[0]); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{
		"guard 2.1 belongs to another nmethod",
		"register rax should hold a reference, but holds 0x000000000000bad0",
		"the guard failed on references that differ: a null check on non-null",
	}, in.Contradictions); diff != "" {
		t.Error(diff)
	}
}
