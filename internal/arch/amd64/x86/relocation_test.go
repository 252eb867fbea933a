package x86

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/internal/arch/asm"
)

func TestOnlySymbolsRecordRelocations(t *testing.T) {
	const address = 0x58001518
	var a Assembler
	a.Listing = true
	a.Add(W32, R(RCX), Imm(address))                         // 6 bytes
	a.Mov(W32, R(RCX), Symbol(asm.ClassTable, address))      // 5 bytes
	a.Cmp(W32, Mem(RSI, 0), Symbol(asm.ClassTable, address)) // 6 bytes
	expected := []asm.Relocation{{Offset: 10, Kind: asm.ClassTable, Address: address}, {Offset: 16, Kind: asm.ClassTable, Address: address}}
	if diff := cmp.Diff(expected, a.Relocations); diff != "" {
		t.Errorf("relocations (-expected +actual):\n%s", diff)
	}
}
