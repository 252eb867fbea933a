package fdlibm

import "math"

const (
	inverseLn2   = 0x1.71547652b82fep0
	expOverflow  = 0x1.62e42fefa39efp9
	expUnderflow = -0x1.74910d52d3051p9

	highHalfLn2 = 0x3fd62e42
)

// reduceByLn2 writes x as k*ln 2 + hi - lo, with |hi - lo| at most about ln 2 / 2.
func reduceByLn2(x float64) (k int, hi, lo float64) {
	switch h := high(x); {
	case h <= highHalfLn2:
		return 0, x, 0
	case h < 0x3ff0a2b2: // 1.5 ln 2
		k = int(math.Copysign(1, x))
	default:
		k = int(mul(inverseLn2, x) + math.Copysign(0.5, x))
	}
	return k, x - float64(k)*ln2Hi, mul(float64(k), ln2Lo)
}

// expCorrection returns d such that exp r = 1 + r - d, for a reduced r.
func expCorrection(r float64) float64 {
	c := r - mul(r*r, poly5(r*r, 0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
		-0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
	return r * c / (c - 2)
}

// Exp is StrictMath.exp.
func Exp(x float64) float64 {
	switch {
	case x > expOverflow:
		return math.Inf(1)
	case x < expUnderflow:
		return 0
	case math.IsNaN(x), math.Abs(x) < 0x1p-28:
		return 1 + x
	}
	k, hi, lo := reduceByLn2(x)
	return scaleAny(1-((lo+expCorrection(hi-lo))-hi), k)
}

// scaleAny returns x * 2^k for an x near 1, rounding once if that is subnormal.
func scaleAny(x float64, k int) float64 {
	if k < -1000 {
		return scale(x, k+1000) * 0x1p-1000
	}
	return scale(x, k)
}

// Expm1 is StrictMath.expm1.
func Expm1(x float64) float64 {
	switch {
	case x > expOverflow:
		return math.Inf(1)
	case math.IsNaN(x), math.Abs(x) < 0x1p-54:
		return x
	case x < 0 && high(x) >= 0x4043687a: // 56 ln 2
		return -1
	}
	k, hi, lo := reduceByLn2(x)
	r := hi - lo
	halfSquare := mul(r, r/2)
	p := poly6(halfSquare, 1, -0x1.11111111110f4p-5, 0x1.a01a019fe5585p-10, -0x1.4ce199eaadbb7p-14,
		0x1.0cfca86e65239p-18, -0x1.afdb76e09c32dp-23)
	t := 3 - mul(p, r/2)
	e := mul(halfSquare, (p-t)/(6-mul(r, t)))
	roundingError := (hi - r) - lo
	e = mul(r, e-roundingError) - roundingError - halfSquare

	// Now exp r = 1 + r - e. Each case orders 2^k * (1 + r - e) - 1 so that it loses least.
	switch {
	case k == 0:
		return r - e
	case k == -1:
		return (r-e)/2 - 0.5
	case k == 1 && r < -0.25:
		return -2 * (e - (r + 0.5))
	case k == 1:
		return 1 + 2*(r-e)
	case k < 0 || k > 56:
		return scale(1-(e-r), k) - 1
	case k < 20:
		return scale((1-scale(1, -k))-(e-r), k)
	}
	return scale(r-(e+scale(1, -k))+1, k)
}

// hyperbolicLimit is the x above which exp -x is negligible beside exp x.
const hyperbolicLimit = 22

// halfExp returns exp(x) / 2, which overflows at a slightly larger x than exp x.
func halfExp(x float64) float64 {
	if high(x) < 0x40862e42 { // the logarithm of the largest float
		return Exp(x) / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh is StrictMath.sinh.
func Sinh(x float64) float64 {
	abs := math.Abs(x)
	switch {
	case !isFinite(x), abs < 0x1p-28:
		return x
	case abs >= hyperbolicLimit:
		return math.Copysign(halfExp(abs), x)
	}
	t := Expm1(abs)
	if abs < 1 {
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

// Cosh is StrictMath.cosh.
func Cosh(x float64) float64 {
	switch abs := math.Abs(x); {
	case high(x) <= highHalfLn2:
		t := Expm1(abs)
		return 1 + t*t/(2*(1+t))
	case abs < hyperbolicLimit:
		t := Exp(abs)
		return t/2 + 0.5/t
	default:
		return halfExp(abs)
	}
}

// Tanh is StrictMath.tanh.
func Tanh(x float64) float64 {
	switch abs := math.Abs(x); {
	case math.IsNaN(x), abs < 0x1p-55:
		return x
	case abs < 1:
		t := Expm1(-2 * abs)
		return math.Copysign(t/(t+2), x)
	case abs < hyperbolicLimit:
		return math.Copysign(1-2/(Expm1(2*abs)+2), x)
	}
	return math.Copysign(1, x)
}
