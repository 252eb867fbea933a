package amd64

import (
	"golang.org/x/sys/cpu"

	"gvm/internal/arch/asm"
)

// CPU is the set of instruction set extensions that generated code may use.
type CPU struct {
	AVX2 bool // implies BMI1, BMI2, LZCNT, FMA, POPCNT and SSE4
}

// DetectCPU returns the extensions of the host, or none if baselineOnly is set.
func DetectCPU(baselineOnly bool) CPU {
	x := &cpu.X86
	return CPU{AVX2: !baselineOnly && x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasFMA && x.HasPOPCNT}
}

// GetFeatures describes c in portable terms.
func (c CPU) GetFeatures() asm.Features {
	return asm.Features{
		Vectors: c.AVX2, BitCounts: c.AVX2, FusedMultiplyAdd: c.AVX2, Rounding: c.AVX2,
		MemoryOperands: true, DisplacedIndexes: true,
	}
}
