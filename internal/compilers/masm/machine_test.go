package masm

import (
	"reflect"
	"testing"

	"gvm/internal/arch"
	"gvm/internal/arch/asm"
)

// Assembler embeds machineAssembler, so portable code could call any of its methods.
func TestMachineAssemblerHasOnlyPortableMethods(t *testing.T) {
	for method := range reflect.TypeFor[*machineAssembler]().Methods() {
		_, isPrimitive := reflect.TypeFor[machine]().MethodByName(method.Name)
		_, isBufferMethod := reflect.TypeFor[*asm.Buffer]().MethodByName(method.Name)
		if !isPrimitive && !isBufferMethod {
			t.Errorf("method %s is not in the interface machine", method.Name)
		}
	}
}

func TestRegisterRolesDoNotOverlap(t *testing.T) {
	newSet := func(registers ...Reg) (set arch.RegisterSet) {
		for _, r := range registers {
			set |= 1 << r
		}
		return set
	}
	args, reserved := newSet(Args[:]...), newSet(StackPointer, Thread, Scratch, Scratch2)
	temps := newSet(Temp0, Temp1, Temp2, Temp3)
	for rule, overlap := range map[string]arch.RegisterSet{
		"reserved registers have no other role":              reserved & (args | temps | OperandStackRegisters | newSet(Method, Result, CallTemp)),
		"Temp0 is neither an argument nor Method":            newSet(Temp0) & (args | newSet(Method)),
		"CallTemp is not Temp0, Method or an argument":       newSet(CallTemp) & (args | newSet(Temp0, Method)),
		"Method is not an argument":                          newSet(Method) & args,
		"operand registers are not temporaries or arguments": OperandStackRegisters & (args | temps),
	} {
		if overlap != 0 {
			t.Errorf("registers %#b break the rule: %s", overlap, rule)
		}
	}
}
