package arch

import (
	"encoding/hex"
	"slices"
	"testing"
)

func TestDisassemble(t *testing.T) {
	for code, expected := range map[string]string{
		"c3":               "ret",
		"e800000000":       "call   0x0000000000001005",
		"55":               "push   %rbp",
		"f00fb10e":         "lock   cmpxchg %ecx,(%rsi)",
		"813e00c10200":     "cmpl   $0x2c100,(%rsi)",
		"c5f358c2":         "vaddsd %xmm2,%xmm1,%xmm0",
		"f20f100508000000": "movsd  0x8(%rip),%xmm0  # 0x0000000000001010",
		"c4":               ".byte  0xc4",
	} {
		bytes, _ := hex.DecodeString(code)
		if actual, size := Disassemble(bytes, 0x1000); actual != expected || size != len(bytes) {
			t.Errorf("%s is %q of %d bytes, expected %q", code, actual, size, expected)
		}
	}
}

func TestRegisterName(t *testing.T) {
	for _, test := range []struct {
		register, size int
		expected       string
	}{{0, 8, "rax"}, {6, 4, "esi"}, {9, 4, "r9d"}, {StackPointer, 8, "rsp"}, {FirstFloatRegister + 3, 4, "xmm3"}} {
		if actual := RegisterName(test.register, test.size); actual != test.expected {
			t.Errorf("RegisterName(%d, %d) = %q, expected %q", test.register, test.size, actual, test.expected)
		}
	}
}

func TestRegisterSetVisitsHighRegisters(t *testing.T) {
	expected := []int{0, 16, 30, 63}
	if actual := slices.Collect(RegisterSet(1 | 1<<16 | 1<<30 | 1<<63).All); !slices.Equal(actual, expected) {
		t.Errorf("All visited %v, expected %v", actual, expected)
	}
}
