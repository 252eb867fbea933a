package fastmath

import (
	"math"
	"math/bits"
)

// Mod is Java's % on doubles. It is exact, so it serves for floats too. It divides the
// significands as integers, where math.Mod takes a step for each bit of the quotient.
func Mod(x, y float64) float64 {
	size, divisor := math.Abs(x), math.Abs(y)
	if size < divisor {
		return x
	}
	if !(size <= math.MaxFloat64 && divisor > 0) {
		return math.NaN()
	}
	rest, high := significand(size)
	unit, low := significand(divisor)
	rest %= unit
	for shift := high - low; shift > 0; shift -= 63 {
		n := min(shift, 63)
		_, rest = bits.Div64(rest>>(64-n), rest<<n, unit)
	}
	// Two factors, since 2^-1074 is not a normal number.
	return math.Copysign(float64(int64(rest))*powerOfTwo(low/2)*powerOfTwo(low-low/2), x)
}

// significand returns a positive, finite x as n times 2^exponent.
func significand(x float64) (n uint64, exponent int) {
	word := math.Float64bits(x)
	biased := max(word>>52, 1)
	return word - (biased-1)<<52, int(biased) - 1075
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }
