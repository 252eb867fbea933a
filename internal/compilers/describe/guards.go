package describe

import (
	"cmp"
	"fmt"
	"math"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
	"gvm/trace"
)

// Speculations lists the traps of optimized code.
func Speculations(n *nmethod.Nmethod) (all []trace.Speculation) {
	for i := range n.Safepoints {
		point := &n.Safepoints[i]
		if point.Service != nmethod.Trap || point.Optimized == nil {
			continue
		}
		s := trace.Speculation{Reason: point.Reason.String(), Action: point.Action.String(), Scopes: []trace.Position{Position(point.State.Method, point.BCI)}}
		for caller := point.State.Caller; caller != nil; caller = caller.Caller {
			s.Scopes = append(s.Scopes, Position(caller.Method, caller.BCI))
		}
		all = append(all, s)
	}
	return all
}

// Receivers describes a type profile.
func Receivers(types profile.Types) (all []trace.ReceiverCount) {
	for _, receiver := range types.Classes {
		all = append(all, trace.ReceiverCount{Class: Class(receiver.Class), Count: int(receiver.Count), Total: int(types.Total)})
	}
	return all
}

// OperandClass returns the class of the object that the instruction of a failed trap tests, or nil.
func (in *Inspector) OperandClass(reason profile.Reason) *model.Class {
	point := in.Frame.Safepoint
	s := point.State
	if g := in.Frame.Code.GuardAt(in.Frame.PC); g != nil && g.Comparison == nmethod.ClassOfObject {
		return in.ValidClassOf(in.Frame.Read(g.Operands[0]).Ref())
	}
	if reason != profile.ClassCheck && reason != profile.Bimorphic || s.BCI != point.BCI || !profile.HasTypes(s.Method, s.BCI) {
		return nil
	}
	slot := len(s.Slots) - 1
	if instruction := bc.Decode(s.Method.Body().Bytes, s.BCI); instruction.Op.IsInvoke() {
		pops, _ := instruction.Effect(s.Method.Pool())
		slot = len(s.Slots) - pops
	}
	if l := s.Slots[slot]; l.Storage == nmethod.ScalarReplaced {
		return point.Objects[l.N].Class
	}
	return in.ValidClassOf(in.Frame.Read(s.Slots[slot]).Ref())
}

// Guard describes the operands and the condition of g. It is a contradiction if that condition holds.
func (in *Inspector) Guard(g *nmethod.Guard, registry *model.Registry) (operands []trace.Value, expected string) {
	if g.CompileID != in.Frame.Code.ID {
		in.addContradiction("guard %d.%d belongs to another nmethod", g.CompileID, g.Index)
	}
	if g.Text != "" {
		return nil, g.Text
	}
	kind := g.Operands[0].Kind
	x, y := in.Frame.Read(g.Operands[0]), in.Frame.Read(g.Operands[1])
	left, right := in.Value(g.Operands[0]), in.Value(g.Operands[1])
	describeAsClass := func(v *trace.Value, table heap.Value) {
		v.Type, v.Text = "", "no class"
		if registry.FindClass(mem.Addr(uint32(table))) != nil {
			v.Type, v.Text = "class", typeName(registry.ClassAt(mem.Addr(uint32(table))))
		}
	}
	switch g.Comparison {
	case nmethod.ClassOfObject:
		if c := in.ValidClassOf(x.Ref()); c != nil {
			kind, x = classfile.Int, heap.Value(c.Table)
			left.Bits, left.Location = fmt.Sprintf("0x%08x", uint32(x)), "header of "+left.Location
			describeAsClass(&left, x)
		}
		describeAsClass(&right, y)
	case nmethod.Tables:
		describeAsClass(&left, x)
		describeAsClass(&right, y)
	case nmethod.SubtypeAnswer:
		left.Type, left.Text, right.Type, right.Text = "", "not a subtype", "", "a subtype"
	}
	if evaluateRelation(g.Expected, kind, x, y) {
		in.addContradiction("%s", explainContradiction(g.Expected, kind))
	}
	return []trace.Value{left, right}, formatRelation(g.Expected)
}

func evaluateRelation(r nmethod.Relation, kind classfile.Kind, x, y heap.Value) bool {
	var order int
	switch {
	case kind == classfile.Float:
		return evaluateRelation(r, classfile.Double, heap.Double(float64(x.Float())), heap.Double(float64(y.Float())))
	case kind == classfile.Double && (math.IsNaN(x.Double()) || math.IsNaN(y.Double())):
		return r.Unordered
	case kind == classfile.Double:
		order = cmp.Compare(x.Double(), y.Double())
	case kind == classfile.Long && r.Unsigned:
		order = cmp.Compare(x, y)
	case kind == classfile.Long:
		order = cmp.Compare(x.Long(), y.Long())
	case r.Unsigned:
		order = cmp.Compare(uint32(x), uint32(y))
	default:
		order = cmp.Compare(x.Int(), y.Int())
	}
	return [...]bool{r.Less, r.Equal, r.Greater}[order+1]
}

// formatRelation completes "expected ... y", and is empty for equality.
func formatRelation(r nmethod.Relation) string {
	var phrase string
	switch {
	case r.Less && r.Greater:
		return "other than"
	case r.Less && r.Equal:
		phrase = "at most"
	case r.Less:
		phrase = "below"
	case r.Greater && r.Equal:
		phrase = "at least"
	case r.Greater:
		phrase = "above"
	default:
		return ""
	}
	if r.Unsigned {
		return "unsigned " + phrase
	}
	return phrase
}

func explainContradiction(r nmethod.Relation, kind classfile.Kind) string {
	switch {
	case r.Equal && !r.Less && !r.Greater:
		return "the guard reported a miss on equal bits"
	case kind == classfile.Reference:
		return "the guard failed on references that differ: a null check on non-null"
	case r.Unsigned && r.Less:
		return "the guard failed on an index inside its bounds"
	}
	return "the guard failed although its condition holds"
}

// LeavesLoop reports whether a trap of OSR code occurs only because its loop has ended:
// nothing after the loop had run when it was compiled.
func LeavesLoop(n *nmethod.Nmethod, point *nmethod.Safepoint, reason profile.Reason) bool {
	if n.OSR == nmethod.NoOSR || point.State.Caller != nil {
		return false
	}
	code, end := n.Method.Body().Bytes, n.OSR
	for bci := n.OSR; int(bci) < len(code); {
		in := bc.Decode(code, bci)
		bci = in.Next
		if in.Op.IsBranch() && in.Target == n.OSR {
			end = in.BCI
		}
	}
	isInLoop := func(bci classfile.BCI) bool { return n.OSR <= bci && bci <= end }
	return !isInLoop(point.State.BCI) && (reason == profile.UnstableIf && isInLoop(point.BCI) || reason == profile.Unloaded || reason == profile.Uninitialized)
}
