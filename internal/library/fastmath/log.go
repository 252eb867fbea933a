package fastmath

import (
	"math"

	"gvm/internal/library/fdlibm"
)

// Log is Math.log.
func Log(x float64) float64 {
	if !isNormal(x) {
		return fdlibm.Log(x)
	}
	l := log(x)
	return l.hi + l.lo
}

func isNormal(x float64) bool { return x >= 0x1p-1022 && x <= math.MaxFloat64 }

// The table cuts a range from about 0.7 to 1.4 into intervals of equally many floats.
// 1.0 is at the centre of its interval, which avoids cancellation in a small logarithm.
const (
	intervalBits = 52 - 7
	firstBits    = 0x3fe6_a000_0000_0000 - 1<<(intervalBits-1)
)

// An interval has a factor that brings its numbers near to one. That has so few
// digits that the distance from one is exact.
type interval struct {
	factor float64
	log    pair // of its inverse; a sum of hi and a multiple of ln2Hi is exact
}

// log splits x into 2^k * (1+r) / factor. It is accurate to 68 bits, as Pow needs.
func log(x float64) pair {
	offset := math.Float64bits(x) - firstBits
	k, in := float64(int64(offset)>>52), &intervals[offset>>intervalBits%points]
	z := math.Float64frombits(math.Float64bits(x) - offset>>52<<52)
	zHi := clearLowBits(z)
	r := zHi*in.factor - 1 + (z-zHi)*in.factor
	linear, rHi, r2 := sum(k*ln2Hi+in.log.hi, r), clearLowBits(r), r*r
	square := sum(linear.hi, rHi*rHi*-0.5)
	rest := r * r2 * (1.0/3 - r/4 + r2*(1.0/5-r*(1.0/6)) + r2*r2*(1.0/7-r/8+r2*(1.0/9)))
	return pair{square.hi, k*ln2Lo + in.log.lo + linear.lo - (r+rHi)*(r-rHi)/2 + square.lo + rest}
}
