package deopt

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
)

// An interpreterFrame is the contents of a frame that has been rebuilt.
type interpreterFrame struct {
	Method      string
	BCI         classfile.BCI
	Slots       []heap.Value
	ResultSlots int
}

// readFrames returns the frames of the running thread, newest first. All must be interpreted.
func (f *fixture) readFrames() (frames []interpreterFrame) {
	f.Helper()
	for frame := range f.thread.Frames {
		if frame.Code != nil {
			f.Fatalf("the frame of %s is still compiled", frame.Method)
		}
		activation := stack.Activation(frame.Body())
		bci, depth, resultSlots := activation.Position()
		frames = append(frames, interpreterFrame{frame.Method.String(), bci, slices.Clone(activation.Slots(frame.Method.Body())[:depth]), resultSlots})
	}
	return frames
}

func (f *fixture) assertFrames(expected ...interpreterFrame) {
	f.Helper()
	if diff := cmp.Diff(expected, f.readFrames()); diff != "" {
		f.Errorf("frames (-expected +actual):\n%s", diff)
	}
}

func (f *fixture) deoptimize(frame stack.Frame) nmethod.Resume {
	f.Helper()
	resume, err := f.deoptimizer.Deoptimize(f.thread, frame)
	if err != nil {
		f.Fatal(err)
	}
	return resume
}

func TestInlinedMethodsGetTheirOwnFrames(t *testing.T) {
	f := newFixture(t)
	caller := &nmethod.FrameState{
		Method: f.DefineMethod("Caller"), BCI: jittest.CallBCI, Resume: nmethod.After,
		Slots: []nmethod.Location{intLocation(nmethod.StackSlot, 8), {Storage: nmethod.Dead}},
	}
	callee := &nmethod.FrameState{
		Method: f.DefineMethod("Callee"), BCI: jittest.CallBCI, Resume: nmethod.Reexecute, Caller: caller,
		Slots: []nmethod.Location{intLocation(nmethod.Register, 3), intLocation(nmethod.Constant, 22), intLocation(nmethod.StackSlot, 24)},
	}
	n := f.installOptimized(nmethod.Safepoint{Optimized: &nmethod.Optimized{State: callee}})
	frame := pushCompiledFrame(f.thread, n)
	frame.Body().Plus(8).SetU64(11)
	frame.Body().Plus(24).SetU64(23)
	frame.Registers = f.thread.Push(f.thread.Runtime, stack.RuntimeFrameSize)
	frame.Register(3).SetU64(21)

	if resume := f.deoptimize(frame); resume != nmethod.Reexecute {
		t.Errorf("Deoptimize returned %d, expected Reexecute", resume)
	}
	f.assertFrames(
		interpreterFrame{"Callee::f", jittest.CallBCI, []heap.Value{21, 22, 23}, 0},
		interpreterFrame{"Caller::f", jittest.CallBCI, []heap.Value{11, 0}, 1},
	)
	if !n.IsEntrant() {
		t.Error("the nmethod was made not entrant without a trap")
	}
}

func TestBaselineFrameIsConvertedInPlace(t *testing.T) {
	f := newFixture(t)
	n := f.installBaseline(f.DefineMethod("Foo"), nmethod.Safepoint{BCI: jittest.CallBCI, Depth: 3, UnflushedStart: 1, UnflushedCount: 1})
	n.Unflushed = []nmethod.SlotValue{
		{Slot: 0, Location: intLocation(nmethod.Constant, 99)}, // of another safepoint
		{Slot: 2, Location: intLocation(nmethod.Constant, 7)},
	}
	frame := pushCompiledFrame(f.thread, n)
	copy(stack.Activation(frame.Body()).Slots(n.Method.Body()), []heap.Value{5, 6, 0})

	f.deoptimize(frame)
	f.assertFrames(interpreterFrame{"Foo::f", jittest.CallBCI, []heap.Value{5, 6, 7}, 0})
	if f.thread.SP() != frame.SP {
		t.Errorf("the frame has moved from %#x to %#x", frame.SP, f.thread.SP())
	}
}

func TestScalarReplacedObjectsAreReallocatedAndRelocked(t *testing.T) {
	f := newFixture(t)
	m := f.DefineMethod("Node")
	value, next := m.Class.LookupField("value", "I"), m.Class.LookupField("next", "")
	newNode := func(nodeValue, nextIndex int64, lockCount int32) nmethod.VirtualObject {
		return nmethod.VirtualObject{Class: m.Class, Locks: lockCount, Fields: []nmethod.VirtualField{
			{Offset: int32(value.Offset), Kind: classfile.Int, Value: intLocation(nmethod.Constant, nodeValue)},
			{Offset: int32(next.Offset), Kind: classfile.Reference, Value: virtualLocation(nextIndex)},
		}}
	}
	point := newSafepoint(m, nmethod.Poll)
	point.Objects = []nmethod.VirtualObject{newNode(10, 1, 0), newNode(11, 0, 2)} // a cycle
	point.State.Slots, point.State.Lock = []nmethod.Location{virtualLocation(0), virtualLocation(0)}, virtualLocation(1)

	f.deoptimize(pushCompiledFrame(f.thread, f.installOptimized(point)))
	slots := f.readFrames()[0].Slots
	first := slots[0].Ref()
	second := next.Get(first).Ref()
	if slots[1].Ref() != first || second == first || next.Get(second).Ref() != first {
		t.Errorf("the slots are %#x and the second object is %#x; expected one object in both slots, in a cycle of two", slots, second)
	}
	if f.Registry.ClassOf(first) != m.Class || value.Get(first).Int() != 10 || value.Get(second).Int() != 11 {
		t.Errorf("the class is %s and the values are %d and %d, expected Node, 10 and 11", f.Registry.ClassOf(first), value.Get(first).Int(), value.Get(second).Int())
	}
	if diff := cmp.Diff([]stack.Lock{{Object: second}, {Object: second, Recursive: 1}}, f.thread.Locks()); diff != "" {
		t.Errorf("locks (-expected +actual):\n%s", diff)
	}
	if activation, _ := f.thread.Activation(); activation.Lock().Ref() != second {
		t.Errorf("the frame's lock is %#x, expected %#x", activation.Lock().Ref(), second)
	}
}

func TestEliminatedBoxComesFromItsCache(t *testing.T) {
	f := newFixture(t)
	m := f.DefineMethod("Box")
	field, sharedBox := m.Class.LookupField("value", "I"), f.newObject(m.Class)
	cache := f.Space.Heap.Start + 8*mem.KB // an array with one box, outside the allocation buffer
	(cache + layout.ArrayLength).SetU32(1)
	(cache + layout.ArrayData).SetU32(uint32(sharedBox.Ref()))
	for value, expectedShared := range map[int32]bool{nmethod.FirstCachedBox - 1: false, nmethod.FirstCachedBox: true, nmethod.FirstCachedBox + 1: false} {
		point := newSafepoint(m, nmethod.Poll)
		point.State.Slots[0] = virtualLocation(0)
		point.Objects = []nmethod.VirtualObject{{
			Class: m.Class, Cache: f.Code.Handles.New(heap.Strong, heap.RefTo(cache)),
			Fields: []nmethod.VirtualField{{Offset: int32(field.Offset), Kind: classfile.Int, Value: intLocation(nmethod.Constant, int64(uint32(value)))}},
		}}
		f.deoptimize(pushCompiledFrame(f.thread, f.installOptimized(point)))
		box := f.readFrames()[0].Slots[0].Ref()
		if isShared := box == sharedBox.Ref(); isShared != expectedShared || field.Get(box).Int() != value {
			t.Errorf("valueOf(%d) has the value %d and is shared: %t, expected %t", value, field.Get(box).Int(), isShared, expectedShared)
		}
	}
}
