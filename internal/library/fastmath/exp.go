package fastmath

import (
	"math"

	"gvm/internal/library/fdlibm"
)

const (
	ln2Hi = 0x1.62e42fef8p-1 // a product with an integer below 2^18 is exact
	ln2Lo = math.Ln2 - ln2Hi

	maxExp = 700 // beyond this, results come near to overflow or underflow
)

// Exp is Math.exp.
func Exp(x float64) float64 {
	if !(x > -maxExp && x < maxExp) {
		return fdlibm.Exp(x)
	}
	return exp(pair{hi: x})
}

// exp splits x into n*ln(2)/128 + r. Then e^x is 2^(n/128) * e^r.
func exp(x pair) float64 {
	k := x.hi*(points/math.Ln2) + rounder
	n := math.Float64bits(k)
	k -= rounder
	r := x.hi - k*(ln2Hi/points) + (x.lo - k*(ln2Lo/points))
	power := &powersOfTwo[n%points]
	scale, r2 := math.Float64frombits(math.Float64bits(power.value)+n/points<<52), r*r
	return scale + scale*(power.error+r+r2*(1.0/2+r*(1.0/6))+r2*r2*(1.0/24+r*(1.0/120)))
}

// A power is 2^(n/128), rounded, and the relative error of that.
type power struct{ value, error float64 }

// Pow is Math.pow.
func Pow(x, y float64) float64 {
	size, sign := math.Abs(x), 1.0
	switch n := int64(y); {
	case y == 2:
		return x * x // as c2 compiles it
	case math.Abs(y) >= 1<<53: // even, like all such numbers
		if !isNormal(size) || size == 1 {
			return fdlibm.Pow(x, y)
		}
	case !isNormal(size) || x < 0 && float64(n) != y || y == 0.5 || y == -1: // the last two are one exact operation
		return fdlibm.Pow(x, y)
	case x < 0 && n&1 != 0:
		sign = -1
	}
	l := log(size)
	yHi, lHi := clearLowBits(y), clearLowBits(l.hi+l.lo)
	hi := yHi * lHi
	if !(hi > -maxExp && hi < maxExp) {
		return fdlibm.Pow(x, y)
	}
	return sign * exp(pair{hi, (y-yHi)*lHi + y*(l.hi-lHi+l.lo)})
}
