package regalloc

import (
	"slices"
	"strings"
	"testing"

	"gvm/c2/ir"
	"gvm/c2/ir/irtext"
	"gvm/classfile"
	"gvm/internal/classes/model"
)

// methodSymbols resolves only methods.
type methodSymbols struct{ irtext.Symbols }

func (methodSymbols) FindMethod(name string) *model.Method {
	return &model.Method{Member: model.Member{Member: &classfile.Member{Name: name}, Class: &model.Class{Name: "T"}}}
}

// threeRegisters is a machine on which a call destroys all registers, so the loop of spillingLoop must spill.
var threeRegisters = Machine{
	General: 0b111,
	Constraints: func(v *ir.Value) Constraints {
		switch v.Op {
		case ir.Call:
			return Constraints{Destroys: 0b111, Result: NoReg}
		case ir.Add:
			return Constraints{InRegister: 0b11, Result: NoReg}
		}
		return Constraints{Result: NoReg}
	},
	ArgRegister:   func(*ir.Value, int) Reg { return NoReg },
	ParamRegister: func(v *ir.Value) Reg { return Reg(v.Aux) },
}

const spillingLoop = `scheduled
b0:
    v0 = Param reference aux=0
    v1 = Param int aux=1
    Jump -> [b1]
b1: from [b0 b2]
    v2 = Phi int 0 v3
    v3 = Phi int 1 v5
    If lt v2 v1 -> [b2 b3]
b2:
    v4 = Call T::work  T::f@7 after [v2 _]
    v5 = Add int v2 v3
    Jump -> [b1]
b3:
    Return v0`

func TestVerify(t *testing.T) {
	findStep := func(a Allocation, op ir.Op) *Step {
		for _, block := range a.Blocks {
			if i := slices.IndexFunc(block.Steps, func(s Step) bool { return s.Op == op }); i >= 0 {
				return &block.Steps[i]
			}
		}
		panic("no step is " + op.String())
	}
	for _, c := range []struct {
		name, expectedError string
		damage              func(Allocation)
	}{
		{"intact", "", func(Allocation) {}},
		{"missing reload", "does not hold", func(a Allocation) { findStep(a, ir.Add).Before = nil }},
		{"missing move on the back edge", "does not hold", func(a Allocation) { a.Blocks[findStep(a, ir.Add).Block.Index].Edge = nil }},
		{"operand in memory", "is in no register", func(a Allocation) {
			add := findStep(a, ir.Add)
			add.Locations[0] = add.Before[0].From
		}},
		{"result in no register of its class", "the result cannot be", func(a Allocation) { findStep(a, ir.Add).Result = 5 }},
		{"frame state with the wrong slot", "of the frame state does not hold", func(a Allocation) {
			safepoint := findStep(a, ir.Call).Safepoint
			safepoint.State.Slots[0].N = int64(safepoint.RefSlots[0])
		}},
		{"reference missing from the map", "does not hold v0", func(a Allocation) { findStep(a, ir.Call).Safepoint.RefSlots = nil }},
		{"int in the reference map", "is no reference", func(a Allocation) {
			safepoint := findStep(a, ir.Call).Safepoint
			safepoint.RefSlots = append(safepoint.RefSlots, int32(safepoint.State.Slots[0].N))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, err := irtext.Parse(spillingLoop, methodSymbols{})
			if err != nil {
				t.Fatal(err)
			}
			allocation := Allocate(g, threeRegisters)
			c.damage(allocation)
			err = allocation.Verify(g, threeRegisters)
			if (err == nil) != (c.expectedError == "") || err != nil && !strings.Contains(err.Error(), c.expectedError) {
				t.Errorf("got %v, expected %q", err, c.expectedError)
			}
		})
	}
}
