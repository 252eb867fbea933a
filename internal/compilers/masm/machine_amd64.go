package masm

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/stubs"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// This file binds the macro assembler to x86-64. Another architecture declares the same names.

type (
	machineAssembler = macro.Assembler

	// Reg is a general register.
	Reg = x86.Reg
	// Operand is a register, an immediate or a memory address. Operands are comparable, and
	// portable code uses only their methods IsReg, IsImm, IsImm32, IsMem, Reg, Imm and Plus.
	Operand = x86.Operand
	// CPU is the set of instruction set extensions that generated code may use.
	CPU = amd64.CPU
)

// The registers that have a role. The package comment describes them.
const (
	StackPointer = amd64.StackPointer
	Thread       = amd64.Thread
	Method       = amd64.Method
	Result       = amd64.Result
	Scratch      = amd64.Scratch
	Scratch2     = amd64.Scratch2
	Temp0        = amd64.Temp0
	Temp1        = amd64.Temp1
	Temp2        = amd64.Temp2
	Temp3        = amd64.Temp3
	CallTemp     = amd64.CallTemp

	OperandStackRegisters = amd64.OperandStackRegisters
)

// Args are the registers of the first arguments of a call.
var Args = amd64.Args

// DetectCPU returns the extensions of the host, or none if baselineOnly is set.
func DetectCPU(baselineOnly bool) CPU { return amd64.DetectCPU(baselineOnly) }

// R returns the operand for a general register.
func R(r Reg) Operand { return x86.R(r) }

// GetRegister returns the operand for a register of either class, numbered as package arch does.
func GetRegister(number int) Operand { return amd64.GetRegister(number) }

// Imm returns an immediate.
func Imm(value int64) Operand { return x86.Imm(value) }

// Table returns the address of a class table as an immediate with a relocation.
func Table(table mem.Addr) Operand { return x86.Symbol(asm.ClassTable, uintptr(table)) }

// Mem returns the memory at base + offset.
func Mem(base Reg, offset int32) Operand { return x86.Mem(base, offset) }

// Indexed returns the memory at base + index*scale + offset. scale is 1, 2, 4 or 8.
func Indexed(base, index Reg, scale int, offset int32) Operand {
	return x86.Indexed(base, index, scale, offset)
}

// Scaled returns the memory at index*scale + offset.
func Scaled(index Reg, scale int, offset int32) Operand { return x86.Scaled(index, scale, offset) }

// At returns the memory at an address below 2 GB.
func At(address mem.Addr) Operand { return x86.Abs(uintptr(address)) }

// GetMachineAssembler returns the part of a that instruction selection needs.
func GetMachineAssembler(a *Assembler) *macro.Assembler { return &a.machineAssembler }

func (a *Assembler) emitCopyStub()      { stubs.EmitCopy(&a.machineAssembler) }
func (a *Assembler) emitCopyShortStub() { stubs.EmitCopyShort(&a.machineAssembler, a.Stubs.Copy) }
func (a *Assembler) emitMismatchStub()  { stubs.EmitMismatch(&a.machineAssembler) }
func (a *Assembler) emitMarkCardsStub() {
	stubs.EmitMarkCards(&a.machineAssembler, a.Space.Cards.Start)
}

func (a *Assembler) emitGoCall(function uintptr) { stubs.EmitGoCall(&a.machineAssembler, function) }

func (a *Assembler) emitMachineIntrinsic(stub layout.IntrinsicStub) {
	stubs.EmitIntrinsic(&a.machineAssembler, a.CPU, stub)
}

func (t *Target) hasMachineIntrinsic(stub layout.IntrinsicStub) bool {
	return stubs.HasIntrinsic(t.CPU, stub)
}
