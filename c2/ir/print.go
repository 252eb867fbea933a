package ir

import (
	"fmt"
	"math"
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// The text form of a graph is what -XX:+PrintIR shows and what the pass tests are written in.
// docs/ir.md describes it, and package irtext reads it.

// flagNames are in the order of the bits of Flags.
var flagNames = [...]string{
	"volatile", "unsafe", "raw", "no-barrier", "final", "has-trapped", "unwinds", "stable", "incomplete", "non-negative", "indexes-array", "box-cache", "release", "compares-class",
}

var aliasNames = map[Alias]string{Immutable: "immutable", Anywhere: "anywhere", OffHeap: "off-heap"}

// A printer builds one line.
type printer struct {
	strings.Builder
	virtuals map[*Value]bool // those that the line has spelled out
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// formatClass spells a class as Java source does.
func formatClass(c *model.Class) string {
	if c.IsArray() {
		return formatClass(c.Component) + "[]"
	}
	return c.String()
}

func (t Type) String() string {
	var words []string
	if t.NonNull {
		words = append(words, "non-null")
	}
	if t.NoObject {
		words = append(words, "null")
	}
	if t.Exact {
		words = append(words, "exact")
	}
	if t.Class != nil {
		words = append(words, formatClass(t.Class))
	}
	if t.Elements == AnyElements {
		words = append(words, "array")
	} else if t.Elements != Void {
		words = append(words, "array-of-"+t.Elements.String())
	}
	return strings.Join(words, " ")
}

func (a Alias) String() string {
	if a.IsElement() {
		return Kind(a).String() + "[]"
	}
	return aliasNames[a]
}

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String is how v is written as an operand.
func (v *Value) String() string {
	var p printer
	p.printOperand(v)
	return p.String()
}

func (p *printer) printOperand(v *Value) {
	switch {
	case v == nil:
		p.printf("_")
	case v.Op == Virtual:
		p.printVirtual(v)
	case v.Op != Const:
		p.printf("v%d", v.ID)
	case v.IsNull():
		p.printf("null")
	case v.IsTable():
		p.printf("table(%s)", formatClass(v.Class))
	case v.Kind == Reference:
		p.printObject(v)
	case v.Kind == Float && !math.IsNaN(float64(heap.Value(v.Aux).Float())):
		p.printf("float(%v)", heap.Value(v.Aux).Float())
	case v.Kind == Double && !math.IsNaN(heap.Value(v.Aux).Double()):
		p.printf("double(%v)", heap.Value(v.Aux).Double())
	case IsFloating(v.Kind):
		p.printf("%s(bits=%d)", v.Kind, v.Aux)
	case v.Kind == Long:
		p.printf("%dL", v.Aux)
	default:
		p.printf("%d", v.Aux)
	}
}

func (p *printer) printObject(v *Value) {
	p.printf("object%d(%s", v.ID, formatClass(v.Type.Class))
	if v.Type.Class.IsArray() {
		p.printf(" length=%d", v.Length)
	}
	if v.Class != nil {
		p.printf(" mirror=%s", formatClass(v.Class))
	}
	p.printFlags(v.Flags)
	p.printf(")")
}

func (p *printer) printVirtual(v *Value) {
	p.printf("virtual%d", v.ID)
	if p.virtuals[v] {
		return
	}
	if p.virtuals == nil {
		p.virtuals = map[*Value]bool{}
	}
	p.virtuals[v] = true
	p.printf("(%s", formatClass(v.Class))
	if v.Aux != 0 {
		p.printf(" locks=%d", v.Aux)
	}
	if v.Layout.Cache != nil {
		p.printf(" cache=%s", v.Layout.Cache)
	}
	for i, field := range v.Layout.Fields {
		p.printf(" %d:%s=", field.Offset, field.Kind)
		p.printOperand(v.Args[i])
	}
	p.printf(")")
}

// String returns the names of the flags, separated by spaces.
func (flags Flags) String() string {
	var names []string
	for bit, name := range flagNames {
		if flags&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func (p *printer) printFlags(flags Flags) {
	if flags != 0 {
		p.printf(" %s", flags)
	}
}

// Definition is v's line in the text form.
func (v *Value) Definition() string {
	var p printer
	if v.Op < Jump {
		p.printf("%s = ", v)
	}
	p.printf("%s", v.Op)
	if v.Kind != Void {
		p.printf(" %s", v.Kind)
	}
	if v.Fused != Const {
		p.printf(" %s", v.Fused)
	}
	if v.Cond != 0 {
		p.printf(" %s", v.Cond)
	}
	if v.Method != nil {
		p.printf(" %s", v.Method)
	}
	for _, a := range v.Args {
		p.printf(" %s", a)
	}
	p.printAttributes(v)
	p.printTrap(v)
	p.printState(v.State)
	return p.String()
}

func (p *printer) printAttributes(v *Value) {
	switch {
	case v.IsChecked():
		p.printf(" checked")
	case v.Field != nil:
		p.printf(" field=%s", v.Field)
	case v.Aux != 0 && v.Op.Is(Addresses):
		p.printf(" offset=%d", v.Aux)
	case v.Aux != 0 || v.Op == Param:
		p.printf(" aux=%d", v.Aux)
	}
	if v.Scale > 1 {
		p.printf(" scale=%d", v.Scale)
	}
	// A field implies the rest of an access, unless a pass has changed it.
	implied := Value{}
	if v.Field != nil {
		implied.SetField(v.Field)
		if v.Aux != implied.Aux {
			p.printf(" offset=%d", v.Aux)
		}
	}
	if v.Mem != implied.Mem {
		p.printf(" mem=%s", v.Mem)
	}
	if v.Alias != implied.Alias {
		p.printf(" alias=%s", v.Alias)
	}
	if v.Vector != nil {
		p.printf(" lanes=%d", v.Vector.Lanes)
	}
	for i, count := range v.LoopTraps {
		if count != 0 {
			p.printf(" %s=%d", LoopReasons[i], count)
		}
	}
	p.printFlags(v.Flags)
	if v.Type != (Type{}) {
		p.printf(" (%s)", v.Type)
	}
}

// printTrap describes what happens if v, or the null check that it stands for, fails.
func (p *printer) printTrap(v *Value) {
	check := v
	if v.NullCheck != nil {
		check = v.NullCheck
	}
	if v.NullCheck != nil && v.Reason != 0 {
		p.printReason(v, v.State)
	}
	if v.NullCheck != nil {
		p.printf(" implicit")
	}
	p.printReason(check, v.State)
}

func (p *printer) printReason(v *Value, state *State) {
	if v.Reason != 0 {
		p.printf(" [%s]", v.Reason)
	}
	if v.Action != 0 {
		p.printf(" action=%s", v.Action)
	}
	if v.Reason != 0 && state != nil && v.Site != state.BCI {
		p.printf(" site=%d", v.Site)
	}
}

func (p *printer) printState(state *State) {
	for s := state; s != nil; s = s.Caller {
		p.printf("  %s@%d", s.Method, s.BCI)
		if s.Resume != 0 {
			p.printf(" after")
		}
		p.printf(" [")
		for i, slot := range s.Slots {
			if i > 0 {
				p.printf(" ")
			}
			p.printOperand(slot)
		}
		p.printf("]")
	}
}

func (g *Graph) String() string {
	var p printer
	if g.Scheduled {
		p.printf("scheduled\n")
	}
	for _, b := range g.Blocks {
		p.printf("%s: from %v, frequency %.3g\n", b, b.Preds, b.Freq)
		for v := range b.All {
			p.printf("    %s", v.Definition())
			if v == b.Control {
				p.printSuccessors(b)
			}
			p.printf("\n")
			if v.Vector != nil {
				p.printSteps(v.Vector)
			}
		}
	}
	return p.String()
}

func (p *printer) printSuccessors(b *Block) {
	if len(b.Succs) > 0 {
		p.printf(" -> %v", b.Succs)
	}
	if len(b.Keys) > 0 {
		p.printf(" keys=%v", b.Keys)
	}
	if len(b.Succs) > 1 {
		p.printf(" probabilities=%.3g", b.Probabilities)
	}
}

func (p *printer) printSteps(vector *Vector) {
	for i, step := range vector.Steps {
		p.printf("        step %d: %s %s", i, step.Op, step.Kind)
		if step.Mem != Void {
			p.printf(" mem=%s", step.Mem)
		}
		for _, attribute := range []struct {
			name          string
			value, absent int
		}{{"x", step.X, -1}, {"y", step.Y, -1}, {"arg", step.Arg, 0}, {"aux", int(step.Aux), 0}, {"register", int(step.Register), -1}} {
			if attribute.value != attribute.absent {
				p.printf(" %s=%d", attribute.name, attribute.value)
			}
		}
		p.printf("\n")
	}
}
