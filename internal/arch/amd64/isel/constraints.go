package isel

import (
	"gvm/c2/codegen"
	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/stubs"
	"gvm/internal/arch/amd64/x86"
)

const (
	general  regalloc.RegisterSet = 0xffff &^ (1<<amd64.StackPointer | 1<<amd64.Thread | 1<<amd64.Scratch | 1<<amd64.Scratch2)
	floating regalloc.RegisterSet = (0xffff &^ (1<<amd64.FloatScratch | 1<<amd64.FloatScratch2)) << amd64.FirstFloatRegister

	inRAX, inRCX, inRDX regalloc.RegisterSet = 1 << x86.RAX, 1 << x86.RCX, 1 << x86.RDX
)

func (*selector) GetAllocatableRegisters() (regalloc.RegisterSet, regalloc.RegisterSet) {
	return general, floating
}

// fitsImmediate reports whether an instruction can take v as a 32-bit immediate.
func fitsImmediate(v *ir.Value) bool {
	return v.IsConst() && v.Aux == int64(int32(v.Aux)) && (v.Kind != ir.Reference || v.IsNull())
}

// fitsDisplacement reports whether v is a constant that can be part of a displacement.
func fitsDisplacement(v *ir.Value) bool { return fitsImmediate(v) && v.Aux >= 0 && v.Aux < 1<<24 }

func (e *selector) GetConstraints(v *ir.Value) regalloc.Constraints {
	c := regalloc.Constraints{Result: regalloc.NoReg}
	if v.Op.Is(ir.Addresses) {
		if !fitsImmediate(v.Args[0]) {
			c.InRegister |= codegen.FirstArg
		}
		if !fitsDisplacement(v.Args[1]) {
			c.InRegister |= codegen.SecondArg
		}
	}
	switch v.Op {
	case ir.Div, ir.Rem:
		if !ir.IsFloating(v.Kind) {
			c.InRegister, c.Clobbers, c.Result = codegen.SecondArg, inRAX|inRDX, regalloc.Reg(x86.RAX)
			if v.Op == ir.Rem {
				c.Result = regalloc.Reg(x86.RDX)
			}
		}
	case ir.MulHigh:
		c.InRegister, c.Clobbers, c.Result = codegen.FirstArg, inRAX|inRDX, regalloc.Reg(x86.RDX)
	case ir.Shl, ir.Shr, ir.Ushr, ir.Rotl:
		if !v.Args[1].IsConst() && (!e.Asm.CPU.AVX2 || v.Op == ir.Rotl) {
			c.Clobbers, c.EarlyResult = inRCX, true
		} else if !v.Args[1].IsConst() {
			c.InRegister = codegen.FirstArg | codegen.SecondArg
		}
	case ir.Compare, ir.Min, ir.Max:
		c.InRegister = codegen.FirstArg | codegen.SecondArg
	case ir.Convert, ir.Narrow, ir.Bitcast, ir.Abs, ir.Sqrt, ir.Round, ir.BitCount, ir.LeadingZeros, ir.TrailingZeros:
		c.InRegister = codegen.FirstArg
	case ir.Fma:
		c.InRegister, c.EarlyResult = codegen.FirstArg|codegen.SecondArg, true
	case ir.Guard, ir.If, ir.Test, ir.Select:
		if ir.IsFloating(v.Args[0].Kind) || v.Has(ir.ComparesClass) || !fitsImmediate(v.Args[1]) || v.Args[0].IsConst() {
			c.InRegister = codegen.FirstArg
		}
	case ir.Store:
		if !fitsImmediate(v.Args[2]) {
			c.InRegister |= codegen.ThirdArg
		}
	case ir.CompareAndSwap:
		c.InRegister, c.Clobbers, c.Result = c.InRegister|codegen.FourthArg, inRAX, regalloc.Reg(x86.RAX)
	case ir.Swap, ir.FetchAndAdd:
		c.EarlyResult = true
	case ir.Copy, ir.Mismatch:
		c.Destroys = codegen.NewRegisterSet(stubs.BulkClobbers...)
	case ir.VectorLoop:
		c.Destroys = general | floating
	}
	return c
}
