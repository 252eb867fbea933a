package x86

import (
	"encoding/binary"
	"fmt"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"gvm/internal/arch/asm"
)

func TestShortestEncodings(t *testing.T) {
	var a Assembler
	for expected, emit := range map[string]func(){
		"b8 ff ff ff ff":                func() { a.Mov(W64, R(RAX), Imm(1<<32-1)) },
		"48 c7 c0 ff ff ff ff":          func() { a.Mov(W64, R(RAX), Imm(-1)) },
		"48 b9 01 00 00 00 00 00 00 00": func() { a.Movabs(RCX, 1) },
		"8b 46 0c":                      func() { a.Mov(W32, R(RAX), Mem(RSI, 8).Plus(4)) },
		"8b 06":                         func() { a.Mov(W32, R(RAX), Mem(RSI, 0)) },
		"83 e1 f0":                      func() { a.And(W32, R(RCX), Imm(0xFFFFFFF0)) },
		"05 80 00 00 00":                func() { a.Add(W32, R(RAX), Imm(128)) },
		"a8 01":                         func() { a.Test(W8, R(RAX), Imm(1)) },
		"d1 e2":                         func() { a.Shl(W32, R(RDX), Imm(33)) },
		"48 91":                         func() { a.Xchg(W64, R(RAX), R(RCX)) },
		"6a ff":                         func() { a.Push(Imm(-1)) },
		"c5 f3 58 c2":                   func() { a.VEX(Addsd, L128, XMM0, XMM1, X(XMM2)) },
		"f3 a4 66 f3 a5":                func() { a.RepMovs(W8); a.RepMovs(W16) },
		"99 48 99":                      func() { a.Cdq(); a.Cqo() },
		"f3 90 c5 f8 77":                func() { a.Pause(); a.Vzeroupper() },
		"c3 0f 0b":                      func() { a.Ret(); a.Ud2() },
		"eb fe":                         func() { a.Jmp(a.Here()) },
	} {
		a.Reset()
		emit()
		if actual := fmt.Sprintf("% x", a.Finish(0)); actual != expected {
			t.Errorf("got %s, expected %s", actual, expected)
		}
	}
}

func TestReferencesReachTheirTargets(t *testing.T) {
	const base, outside = 0x5000_0000, 0x4000_1234
	forRandomOperands(t, 300, func(c randomCase) {
		a := c.a
		a.Reset()
		type reference struct {
			at    int
			label Label // or outside
		}
		var references []reference
		var labels []Label
		for range 8 {
			labels = append(labels, a.NewLabel())
		}
		for _, next := range labels {
			a.Nop(c.IntN(70))
			a.Bind(next)
			l, cond := oneOf(c, labels...), Cond(c.IntN(16))
			references = append(references, reference{a.Len(), l})
			oneOf(c,
				func() { a.Jmp(l) },
				func() { a.Jcc(cond, l) },
				func() { a.Lea(W64, c.reg(), AtLabel(l)) },
				func() { a.Cmp(W32, AtLabel(l), c.imm(W32)) },
				func() { a.SSEImm(Pshufd, X(c.xmm()), AtLabel(l), 1) },
				func() { a.JmpIndirect(Table(l, R9, 8)) },
			)()
			references = append(references, reference{at: a.Len()})
			oneOf(c, a.JmpTo, a.CallTo, func(target uintptr) { a.JccTo(cond, target) })(outside)
		}
		a.Finish(base / 2) // relocating twice does no harm
		code := a.Finish(base)
		for _, r := range references {
			expected := int64(outside)
			if r.label != 0 {
				expected = base + int64(a.Offset(r.label))
			}
			inst, err := x86asm.Decode(code[r.at:], 64)
			if actual := getBranchTarget(inst, base+int64(r.at)); err != nil || actual != expected {
				t.Fatalf("%v at %d refers to %#x, expected %#x; error %v", inst, r.at, actual, expected, err)
			}
		}
	})
}

func getBranchTarget(inst x86asm.Inst, pc int64) int64 {
	next := pc + int64(inst.Len)
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case x86asm.Rel:
			return next + int64(arg)
		case x86asm.Mem:
			if arg.Base == x86asm.RIP {
				return next + int64(int32(arg.Disp))
			}
			return arg.Disp
		}
	}
	return 0
}

func TestJumpTableEntries(t *testing.T) {
	var a Assembler
	l := a.NewLabel()
	a.LabelAddress32(l)
	a.LabelAddress64(l)
	a.Align(16)
	a.Bind(l)
	code := a.Finish(0x1000)
	if x, y := binary.LittleEndian.Uint32(code), binary.LittleEndian.Uint64(code[4:]); x != 0x1010 || y != 0x1010 {
		t.Errorf("entries are %#x and %#x, expected 0x1010", x, y)
	}
}

func TestShortNopsAreOneInstruction(t *testing.T) {
	c := randomCase{T: t, a: new(Assembler)}
	for n := 1; n <= 9; n++ {
		c.a.Nop(n)
		if inst := c.decode(); inst.Op != x86asm.NOP || inst.Len != n {
			t.Errorf("Nop(%d) is %v", n, inst)
		}
	}
}

func TestSwapAndNegate(t *testing.T) {
	for c, expected := range map[Cond][2]Cond{
		Less: {Greater, GreaterEqual}, LessEqual: {GreaterEqual, Greater},
		Below: {Above, AboveEqual}, AboveEqual: {BelowEqual, Below}, Equal: {Equal, NotEqual},
	} {
		if actual := [2]Cond{c.Swap(), c.Negate()}; actual != expected || c.Swap().Swap() != c {
			t.Errorf("j%s swapped and negated is %v, expected %v", conditionNames[c], actual, expected)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	var a Assembler
	for name, emit := range map[string]func(){
		"memory to memory":  func() { a.Mov(W32, Mem(RAX, 0), Mem(RBX, 0)) },
		"wide immediate":    func() { a.Add(W64, R(RAX), Imm(1<<31)) },
		"xmm as integer":    func() { a.Add(W32, R(RAX), X(XMM1)) },
		"rsp as index":      func() { a.Inc(W32, Indexed(RAX, RSP, 1, 0)) },
		"shift by rdx":      func() { a.Shl(W32, R(RAX), R(RDX)) },
		"missing immediate": func() { a.SSE(Pshufd, X(XMM0), X(XMM1)) },
		"unbound label":     func() { a.Jmp(a.NewLabel()) },
		"far short jump":    func() { l := a.NewLabel(); a.JmpShort(l); a.Nop(128); a.Bind(l) },
		"far call":          func() { a.CallTo(1 << 40) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ok := recover().(asm.Misuse); !ok {
					t.Error("no misuse was reported")
				}
			}()
			a.Reset()
			emit()
			a.Finish(0)
		})
	}
}

// assembleLoop emits eight typical instructions.
func assembleLoop(a *Assembler) {
	a.Reset()
	done, top := a.NewLabel(), a.Here()
	a.Mov(W32, R(RAX), Indexed(RSI, R9, 4, 16))
	a.Add(W64, R(R10), R(RAX))
	a.SSE(Addsd, X(XMM1), Mem(RSP, 8))
	a.Cmp(W32, R(R9), Imm(1000))
	a.Jcc(Greater, done)
	a.CallTo(0x1000)
	a.Jmp(top)
	a.Bind(done)
	a.Ret()
	a.Finish(0)
}

func TestReuseAllocatesNothing(t *testing.T) {
	var a Assembler
	if n := testing.AllocsPerRun(10, func() { assembleLoop(&a) }); n != 0 {
		t.Errorf("%v allocations a run, expected none", n)
	}
}

func BenchmarkEightInstructions(b *testing.B) {
	var a Assembler
	for b.Loop() {
		assembleLoop(&a)
	}
}
