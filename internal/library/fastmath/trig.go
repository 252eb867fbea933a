package fastmath

import (
	"math"

	"gvm/internal/library/fdlibm"
)

// Sin is Math.sin.
func Sin(x float64) float64 {
	if y, ok := sinWithPhase(x, 0); ok {
		return y
	}
	return fdlibm.Sin(x)
}

// Cos is Math.cos.
func Cos(x float64) float64 {
	if y, ok := sinWithPhase(x, quarter); ok {
		return y
	}
	return fdlibm.Cos(x)
}

// The table covers one full period. The hi of each sine has 26 bits.
const (
	quarter = points / 4
	step    = 2 * math.Pi / points
	stepHi  = 0x1.921fb54p-5 // these two times an integer below 2^25 are exact
	stepMid = 0x1.10b461p-35
	stepLo  = step - stepHi - stepMid
)

// sinWithPhase is the sine of x plus some steps. It splits that angle into a point of the
// table and a rest r, and fails where r would have too few correct digits.
func sinWithPhase(x float64, steps uint64) (y float64, ok bool) {
	k := x*(1/step) + rounder
	n := math.Float64bits(k) + steps
	k -= rounder
	partialRemainder, mid := x-k*stepHi, k*stepMid
	rHi := clearLowBits(partialRemainder - mid)
	r, rLo := partialRemainder-mid-k*stepLo, partialRemainder-rHi-mid-k*stepLo
	r2 := r * r
	if !(r2 > 0x1p-44 && math.Abs(x) < 0x1p20) {
		return 0, false
	}
	sin, cos := &sines[n%points], &sines[(n+quarter)%points]
	line := sum(sin.hi, cos.hi*rHi)
	curve := (sin.hi+sin.lo)*(-1.0/2+r2*(1.0/24)+r2*r2*(-1.0/720+r2*(1.0/40320))) + (cos.hi+cos.lo)*r*(-1.0/6+r2*(1.0/120)+r2*r2*(-1.0/5040))
	return line.hi + (sin.lo + cos.lo*r + cos.hi*rLo + line.lo + r2*curve), true
}
