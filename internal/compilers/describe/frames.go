package describe

import (
	"fmt"
	"strconv"

	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// Heap is what an [Inspector] needs to decode references.
type Heap interface {
	// ValidClassOf returns the class of obj, or nil if there is no object at that address.
	ValidClassOf(obj heap.Ref) *model.Class
	// Mirrored returns the class that a java.lang.Class stands for.
	Mirrored(mirror heap.Ref) *model.Class
	// StringPrefix returns the start of a String, and whether that is all of it.
	StringPrefix(s heap.Ref, limit int) (text string, isComplete bool)
}

// An Inspector reads the values of one physical frame, which must not change
// meanwhile. It runs no Java code, allocates no object, and validates each reference
// before it reads the object.
type Inspector struct {
	Heap
	Frame stack.Frame
	// Contradictions collects the inconsistencies that indicate a compiler bug.
	Contradictions []string

	isDescribed map[int64]bool // scalar-replaced objects whose fields have been described
}

func (in *Inspector) addContradiction(format string, args ...any) {
	in.Contradictions = append(in.Contradictions, fmt.Sprintf(format, args...))
}

// Frames describes the Java frames that f contains, innermost first, without values.
func Frames(f stack.Frame) (frames []trace.Frame) {
	for s := f.State(); s != nil; s = s.Caller {
		frames = append(frames, describeFrame(s))
	}
	return frames
}

func describeFrame(s *nmethod.FrameState) trace.Frame {
	return trace.Frame{Position: Position(s.Method, s.BCI), Inlined: s.Caller != nil, Reexecutes: s.Resume == nmethod.Reexecute}
}

// Frames is like the function [Frames], but includes the values of slots and locks.
func (in *Inspector) Frames() (frames []trace.Frame) {
	for s := in.Frame.State(); s != nil; s = s.Caller {
		f := describeFrame(s)
		if code := s.Method.Body().Code; code != nil {
			f.Locals, f.Stack = in.describeSlots(s, code)
		}
		for _, l := range LocksOf(s) {
			f.Monitors = append(f.Monitors, in.Value(l))
		}
		frames = append(frames, f)
	}
	return frames
}

// LocksOf returns the locations of the objects that a frame has locked, innermost first.
func LocksOf(s *nmethod.FrameState) (locks []nmethod.Location) {
	if s.Method.Body().Code != nil {
		for _, slot := range (stack.Position{Method: s.Method, BCI: s.BCI}).LockedSlots() {
			locks = append(locks, s.Slots[slot])
		}
	}
	if s.Lock.Storage != nmethod.Dead {
		locks = append(locks, s.Lock)
	}
	return locks
}

func (in *Inspector) describeSlots(s *nmethod.FrameState, code *classfile.Code) (locals, operands []trace.Variable) {
	kinds := s.Method.Flow().KindsAt(s.BCI)
	for i := 0; i < len(s.Slots); i++ {
		l, kind := s.Slots[i], classfile.Void
		if i < len(kinds) {
			kind = kinds[i]
		}
		if l.Storage != nmethod.Dead && kind != classfile.Void && l.Kind.OnStack() != kind {
			in.addContradiction("slot %d of %s@%d is of kind %s, but its value of kind %s", i, s.Method, s.BCI, kind, l.Kind)
		}
		if i < code.MaxLocals {
			locals = append(locals, trace.Variable{Index: i, Name: code.LocalName(i, s.BCI), Value: in.Value(l)})
		} else {
			operands = append(operands, trace.Variable{Index: i - code.MaxLocals, Value: in.Value(l)})
		}
		if kind.Slots() == 2 {
			i++
		}
	}
	return locals, operands
}

// Value reads a location of the frame.
func (in *Inspector) Value(l nmethod.Location) trace.Value {
	switch l.Storage {
	case nmethod.Dead:
		return trace.Value{}
	case nmethod.ScalarReplaced:
		return in.describeVirtualObject(l.N)
	}
	v := DecodeValue(in.Heap, l.Kind, in.Frame.Read(l))
	switch l.Storage {
	case nmethod.Constant:
		v.Location = "constant"
	case nmethod.Register:
		v.Location = "register " + registerName(l)
	case nmethod.StackSlot:
		v.Location = fmt.Sprintf("stack slot [sp+%#x]", l.N)
	}
	if v.Text == invalidReference {
		in.addContradiction("%s should hold a reference, but holds %s", v.Location, v.Bits)
	}
	return v
}

const invalidReference = "<not a valid reference>"

// DecodeValue decodes the bits of a value.
func DecodeValue(h Heap, kind classfile.Kind, bits heap.Value) trace.Value {
	const maxStringLength = 40
	if kind.Slots() == 2 {
		return trace.Value{Type: kind.String(), Text: formatNumber(kind, bits), Bits: fmt.Sprintf("0x%016x", uint64(bits))}
	} else if kind != classfile.Reference {
		return trace.Value{Type: kind.String(), Text: formatNumber(kind, bits), Bits: fmt.Sprintf("0x%08x", uint32(bits))}
	}
	v := trace.Value{Bits: fmt.Sprintf("0x%016x", uint32(bits))}
	switch c := h.ValidClassOf(bits.Ref()); {
	case bits.Ref() == 0:
		v.Text = "null"
	case c == nil:
		v.Text = invalidReference
	case c.IsArray():
		v.Type, v.Text = typeName(c), fmt.Sprint("length ", bits.Ref().Len())
	case c.Is("java/lang/Class") && h.Mirrored(bits.Ref()) != nil:
		v.Type, v.Text = typeName(c), "for "+typeName(h.Mirrored(bits.Ref()))
	case c.Is("java/lang/String"):
		text, isComplete := h.StringPrefix(bits.Ref(), maxStringLength)
		v.Type, v.Text = typeName(c), strconv.Quote(text)
		if !isComplete {
			v.Text += "..."
		}
	default:
		v.Type = typeName(c)
	}
	return v
}

func typeName(c *model.Class) string {
	if c.IsArray() {
		return typeName(c.Component) + "[]"
	}
	return c.String()
}

func (in *Inspector) describeVirtualObject(n int64) trace.Value {
	object := in.Frame.Safepoint.Objects[n]
	v := trace.Value{Type: typeName(object.Class), Object: int(n) + 1}
	if in.isDescribed[n] {
		return v
	}
	if in.isDescribed == nil {
		in.isDescribed = map[int64]bool{}
	}
	in.isDescribed[n] = true
	addField := func(name string, offset int, kind classfile.Kind) {
		l := nmethod.Location{Storage: nmethod.Constant, Kind: kind.OnStack()}
		for _, stored := range object.Fields {
			if int(stored.Offset) == offset {
				l = stored.Value
			}
		}
		v.Fields = append(v.Fields, trace.Variable{Index: offset, Name: name, Value: in.Value(l)})
	}
	if object.Class.IsArray() {
		for i, kind := 0, object.Class.Component.Primitive; i < int(object.Length); i++ {
			addField(fmt.Sprintf("[%d]", i), layout.ArrayData+i*kind.Size(), kind)
		}
	}
	for c := object.Class; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() && !f.Injected {
				addField(f.Name, f.Offset, f.Kind)
			}
		}
	}
	return v
}

// registerName names the part of l's register that its value occupies. A reference is named by the whole register.
func registerName(l nmethod.Location) string {
	if l.Kind == classfile.Reference || l.Kind.Slots() == 2 {
		return arch.RegisterName(int(l.N), 8)
	}
	return arch.RegisterName(int(l.N), 4)
}
