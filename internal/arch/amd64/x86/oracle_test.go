package x86

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// A randomCase draws random operands, and checks what they assemble to against x86asm.
type randomCase struct {
	*rand.Rand
	*testing.T
	a *Assembler
}

func forRandomOperands(t *testing.T, rounds int, try func(randomCase)) {
	c := randomCase{rand.New(rand.NewPCG(1, 2)), t, new(Assembler)}
	for range rounds {
		try(c)
	}
}

func oneOf[T any](c randomCase, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c randomCase) reg() Reg { return Reg(c.IntN(16)) }
func (c randomCase) xmm() XMM { return XMM(c.IntN(16)) }

// int32 favours the values around which encodings change.
func (c randomCase) int32() int32 {
	return oneOf(c, 0, 1, -1, 127, 128, -128, -129, 1<<31-1, -1<<31, int32(c.Uint32())>>c.IntN(32))
}

func (c randomCase) imm(w Width) Operand {
	unused := 32 - 8*min(w, W32)
	return Imm(int64(c.int32() << unused >> unused))
}

func (c randomCase) mem() Operand {
	index, scale := c.reg(), 1<<c.IntN(4)
	if index == RSP {
		return oneOf(c, Mem(c.reg(), 0), Abs(uintptr(c.Int32())))
	}
	return oneOf(c, Mem(c.reg(), c.int32()), Indexed(c.reg(), index, scale, c.int32()), Scaled(index, scale, c.int32()))
}

func (c randomCase) rm() Operand { return oneOf(c, R(c.reg()), c.mem()) }
func (c randomCase) xm() Operand { return oneOf(c, X(c.xmm()), c.mem()) }

// decode decodes and forgets the one instruction assembled so far.
func (c randomCase) decode() x86asm.Inst {
	c.Helper()
	code := c.a.Finish(0)
	defer c.a.Reset()
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Len != len(code) {
		c.Fatalf("% x decodes as %v, of %d bytes; error %v", code, inst, inst.Len, err)
	}
	return inst
}

// assertDecodesAs checks the instruction's name and operands, and that its first operand has w bytes, unless w is 0.
func (c randomCase) assertDecodesAs(name string, w Width, expected ...Operand) x86asm.Inst {
	c.Helper()
	inst := c.decode()
	var actual []Operand
	for _, arg := range inst.Args {
		if arg != nil {
			actual = append(actual, operandOf(arg, w))
		}
	}
	op := strings.TrimSuffix(strings.ToLower(inst.Op.String()), "_xmm")
	if op != name || !slices.Equal(actual, expected) || w != 0 && sizeOf(inst, 0) != int(w) {
		c.Fatalf("got %v %v (%v), expected %s %v of %d bytes", op, actual, inst, name, expected, w)
	}
	return inst
}

func (c randomCase) assertSize(inst x86asm.Inst, arg, expected int) {
	c.Helper()
	if actual := sizeOf(inst, arg); actual != expected {
		c.Fatalf("operand %d of %v has %d bytes, expected %d", arg, inst, actual, expected)
	}
}

func sizeOf(inst x86asm.Inst, arg int) int {
	if r, ok := inst.Args[arg].(x86asm.Reg); ok {
		_, size := registerOf(r)
		return size
	}
	return inst.MemBytes
}

func registerOf(r x86asm.Reg) (Operand, int) {
	switch {
	case r == 0:
		return R(NoReg), 0
	case r >= x86asm.AL && r <= x86asm.BL:
		return R(Reg(r - x86asm.AL)), 1
	case r >= x86asm.SPB && r <= x86asm.R15B:
		return R(RSP + Reg(r-x86asm.SPB)), 1
	case r >= x86asm.AX && r <= x86asm.R15:
		return R(Reg(r-x86asm.AX) % 16), 2 << ((r - x86asm.AX) / 16)
	case r >= x86asm.X0 && r <= x86asm.X15:
		return X(XMM(r - x86asm.X0)), 16
	case r >= x86asm.Y0 && r <= x86asm.Y15:
		return X(XMM(r - x86asm.Y0)), 32
	}
	panic(fmt.Sprint("the assembler cannot have meant ", r))
}

func operandOf(arg x86asm.Arg, w Width) Operand {
	switch arg := arg.(type) {
	case x86asm.Reg:
		r, _ := registerOf(arg)
		return r
	case x86asm.Imm:
		unused := (64 - 8*w) % 64
		return Imm(int64(arg) << unused >> unused)
	case x86asm.Mem:
		base, _ := registerOf(arg.Base)
		if index, _ := registerOf(arg.Index); index.reg != NoReg {
			return Indexed(base.reg, index.reg, int(arg.Scale), int32(arg.Disp))
		}
		return Mem(base.reg, int32(arg.Disp))
	}
	return Operand{}
}
