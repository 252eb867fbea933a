package codegen

import (
	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/layout"
)

// The bits of regalloc.Constraints.InRegister.
const (
	FirstArg = 1 << iota
	SecondArg
	ThirdArg
	FourthArg
)

// NewRegisterSet returns the set of some general registers.
func NewRegisterSet(registers ...masm.Reg) (set regalloc.RegisterSet) {
	for _, r := range registers {
		set |= regalloc.SetOf(regalloc.Reg(r))
	}
	return set
}

// describeMachine combines the calling convention with the machine's registers.
func (e *Emitter) describeMachine() regalloc.Machine {
	general, floating := e.machine.GetAllocatableRegisters()
	return regalloc.Machine{
		General: general, Floating: floating,
		Constraints:   func(v *ir.Value) regalloc.Constraints { return e.getConstraints(v, general|floating) },
		ParamRegister: func(v *ir.Value) regalloc.Reg { return getArgRegister(int(v.Aux)) },
		ArgRegister: func(v *ir.Value, n int) regalloc.Reg {
			if v.Op == ir.Return {
				return regalloc.Reg(masm.Result)
			}
			return getArgRegister(n)
		},
	}
}

func getArgRegister(n int) regalloc.Reg {
	if n >= len(masm.Args) {
		return regalloc.NoReg
	}
	return regalloc.Reg(masm.Args[n])
}

// getConstraints has those of the operations that this package emits, and asks the machine for the rest.
func (e *Emitter) getConstraints(v *ir.Value, allRegisters regalloc.RegisterSet) regalloc.Constraints {
	c := regalloc.Constraints{Result: regalloc.NoReg}
	switch v.Op {
	case ir.LoadClass, ir.Length, ir.Switch:
		c.InRegister = FirstArg
	case ir.Subtype:
		c.InRegister, c.EarlyResult = FirstArg, true
	case ir.New, ir.NewArray:
		c.EarlyResult = true
		if !v.Args[0].IsConst() {
			c.InRegister = FirstArg
		}
	case ir.NewMultiArray:
		c.EarlyResult = true
	case ir.Box:
		c.InRegister, c.EarlyResult = SecondArg, true
	case ir.IntrinsicStub:
		c.Destroys = allRegisters
		if layout.IntrinsicStub(v.Aux).PreservesRegisters() {
			c.Destroys = NewRegisterSet(masm.Args[:]...)
		}
	case ir.Call:
		c.Destroys = allRegisters
		if !ir.IsFloating(v.Kind) {
			c.Result = regalloc.Reg(masm.Result)
		}
	case ir.Catch:
		c.Result = regalloc.Reg(masm.Result)
	default:
		return e.machine.GetConstraints(v)
	}
	return c
}
