package bytecode_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	cf "gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

var encodeInstructions, jump = classtest.Bytes, classtest.Jump

func TestNormalForm(t *testing.T) {
	for _, tt := range []struct {
		code     []byte
		expected bc.Instruction
	}{
		{encodeInstructions(bc.AconstNull), bc.Instruction{Op: bc.Const, Kind: cf.Reference}},
		{encodeInstructions(bc.IconstM1), bc.Instruction{Op: bc.Const, Kind: cf.Int, Value: -1}},
		{encodeInstructions(bc.Sipush, int16(-300)), bc.Instruction{Op: bc.Const, Kind: cf.Int, Value: -300}},
		{encodeInstructions(bc.Fconst2), bc.Instruction{Op: bc.Const, Kind: cf.Float, Value: int64(math.Float32bits(2))}},
		{encodeInstructions(bc.Dconst1), bc.Instruction{Op: bc.Const, Kind: cf.Double, Value: int64(math.Float64bits(1))}},
		{encodeInstructions(bc.Ldc2W, uint16(300)), bc.Instruction{Op: bc.Ldc, Index: 300}},
		{encodeInstructions(bc.Dload3), bc.Instruction{Op: bc.Dload, Kind: cf.Double, Local: 3}},
		{encodeInstructions(bc.Astore2), bc.Instruction{Op: bc.Astore, Kind: cf.Reference, Local: 2}},
		{encodeInstructions(bc.Wide, bc.Lstore, uint16(300)), bc.Instruction{Op: bc.Lstore, Kind: cf.Long, Local: 300}},
		{encodeInstructions(bc.Wide, bc.Iinc, uint16(300), int16(-500)), bc.Instruction{Op: bc.Iinc, Kind: cf.Int, Local: 300, Value: -500}},
		{encodeInstructions(bc.JsrW, int32(70000)), bc.Instruction{Op: bc.Jsr, Target: 70000}},
		{encodeInstructions(bc.Baload), bc.Instruction{Op: bc.Baload, Kind: cf.Byte}},
		{encodeInstructions(bc.Newarray, 11), bc.Instruction{Op: bc.Newarray, Kind: cf.Long}},
		{encodeInstructions(bc.Multianewarray, uint16(7), 3), bc.Instruction{Op: bc.Multianewarray, Index: 7, Value: 3}},
	} {
		tt.expected.Next = cf.BCI(len(tt.code))
		if got := bc.Decode(tt.code, 0); got != tt.expected {
			t.Errorf("% x:\n got %+v\nwant %+v", tt.code, got, tt.expected)
		}
	}
}

func TestLengthRejectsInvalidInstructions(t *testing.T) {
	for _, code := range [][]byte{
		encodeInstructions(bc.Const), encodeInstructions(0xff), encodeInstructions(bc.Sipush, 1), encodeInstructions(bc.Wide), encodeInstructions(bc.Wide, bc.Nop, 0, 0),
		encodeInstructions(bc.Tableswitch, 0, 0, 0, []int32{0, 1, 0}),
		encodeInstructions(bc.Tableswitch, 0, 0, 0, []int32{0, math.MinInt32, math.MaxInt32}),
		encodeInstructions(bc.Lookupswitch, 0, 0, 0, []int32{0, -1}),
	} {
		if n := bc.Length(code, 0); n != 0 {
			t.Errorf("% x: length %d, expected 0", code, n)
		}
	}
}

func TestSwitches(t *testing.T) {
	expected := []bc.Case{{Key: -1, Target: 11}, {Key: 0, Target: 21}, {Key: 1, Target: 31}}
	for _, code := range [][]byte{
		encodeInstructions(bc.Nop, bc.Tableswitch, 0, 0, []int32{40, -1, 1, 10, 20, 30}),
		encodeInstructions(bc.Nop, bc.Lookupswitch, 0, 0, []int32{40, 3, -1, 10, 0, 20, 1, 30}),
	} {
		if cases, deflt := bc.Switch(code, 1); !slices.Equal(cases, expected) || deflt != 41 || bc.Length(code, 1) != len(code)-1 {
			t.Errorf("% x: cases %v, default %d, length %d", code, cases, deflt, bc.Length(code, 1))
		}
		for _, c := range append(expected, bc.Case{Key: math.MinInt32, Target: 41}, bc.Case{Key: 2, Target: 41}) {
			if got := bc.SwitchTarget(code, 1, c.Key); got != c.Target {
				t.Errorf("% x: key %d goes to %d, expected %d", code, c.Key, got, c.Target)
			}
		}
	}
}

func inline(t *testing.T, code *cf.Code) *cf.Code {
	t.Helper()
	inlined, err := bc.InlineSubroutines(code)
	if err != nil {
		t.Fatal(err)
	}
	return inlined
}

func TestCodeWithoutSubroutinesIsKept(t *testing.T) {
	code := &cf.Code{Bytes: encodeInstructions(bc.Bipush, bc.Jsr, bc.Ireturn)}
	if inline(t, code) != code {
		t.Error("the code was rewritten")
	}
}

func TestEachCallGetsACopy(t *testing.T) {
	got := inline(t, &cf.Code{
		Bytes: encodeInstructions(jump(bc.Jsr, 8), jump(bc.Jsr, 5), bc.Return, bc.Athrow,
			bc.Astore1, bc.Ret, 1),
		Handlers: []cf.Handler{{Start: 9, End: 11, Target: 7}},
	})
	expected := encodeInstructions(bc.AconstNull, jump(bc.Goto, 9), bc.AconstNull, jump(bc.Goto, 9), bc.Return, bc.Athrow,
		bc.Astore1, jump(bc.Goto, -7),
		bc.Astore1, jump(bc.Goto, -7))
	if diff := cmp.Diff(expected, got.Bytes); diff != "" {
		t.Errorf("code (-expected +got):\n%s", diff)
	}
	// The handler cannot return into the subroutine, so both copies share it.
	if expected := []cf.Handler{{Start: 11, End: 14, Target: 9}, {Start: 15, End: 18, Target: 9}}; !slices.Equal(got.Handlers, expected) {
		t.Errorf("handlers = %v, expected %v", got.Handlers, expected)
	}
	if got.Origin[10] != 8 || got.Origin[14] != 8 {
		t.Errorf("origins = %v, expected 8 for both copies of astore_1", got.Origin)
	}
}

// trace follows code that has no data, taking each ifeq, and lists its constants.
func trace(code []byte) (constants []int64) {
	for in := bc.Decode(code, 0); in.Op != bc.Return; {
		if in.Op == bc.Const && in.Kind == cf.Int {
			constants = append(constants, in.Value)
		}
		if in.Op == bc.Goto || in.Op == bc.Ifeq {
			in.Next = in.Target
		}
		in = bc.Decode(code, in.Next)
	}
	return constants
}

func TestInlinedControlFlow(t *testing.T) {
	filler := strings.Repeat(string(encodeInstructions(bc.Nop)), 20000)
	for name, tt := range map[string]struct {
		code     []byte
		expected []int64
	}{
		"return from two subroutines at once": {encodeInstructions(jump(bc.Jsr, 5), bc.Iconst3, bc.Return,
			bc.Astore1, bc.Iconst1, jump(bc.Jsr, 5), bc.Iconst5, bc.Return,
			bc.Astore2, bc.Iconst2, bc.Ret, 1), []int64{1, 2, 3}},
		"return address stored late": {encodeInstructions(jump(bc.Jsr, 5), bc.Iconst2, bc.Return,
			bc.Iconst1, bc.Swap, bc.Astore1, bc.Ret, 1), []int64{1, 2}},
		"jumps beyond 16 bits": {encodeInstructions(jump(bc.Jsr, 8), jump(bc.Jsr, 5), bc.Iconst2, bc.Return,
			bc.Astore1, bc.Iconst0, jump(bc.Ifeq, 4), bc.Iconst5, filler, bc.Ret, 1), []int64{0, 0, 2}},
	} {
		if got := trace(inline(t, &cf.Code{Bytes: tt.code}).Bytes); !slices.Equal(got, tt.expected) {
			t.Errorf("%s: ran %v, expected %v", name, got, tt.expected)
		}
	}
}

func TestExponentialInliningIsRejected(t *testing.T) {
	code := encodeInstructions(jump(bc.Jsr, 4), bc.Return)
	for depth := range 40 {
		code = encodeInstructions(code, bc.Astore, depth, jump(bc.Jsr, 8), jump(bc.Jsr, 5), bc.Ret, depth)
	}
	code = encodeInstructions(code, bc.Astore, 40, bc.Ret, 40)
	if _, err := bc.InlineSubroutines(&cf.Code{Bytes: code}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v, expected an error", err)
	}
}
