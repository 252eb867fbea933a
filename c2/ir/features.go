package ir

// Supports reports whether the target processor can execute op. The parser and the
// passes must not create an op that it cannot.
func (g *Graph) Supports(op Op) bool {
	switch op {
	case VectorLoop:
		return g.Features.Vectors
	case BitCount, LeadingZeros, TrailingZeros:
		return g.Features.BitCounts
	case Fma:
		return g.Features.FusedMultiplyAdd
	case Round:
		return g.Features.Rounding
	}
	return true
}
