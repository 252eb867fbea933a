package fdlibm

import "math"

// Pow is StrictMath.pow. It computes 2^(y * log2 x), carrying the exponent in two halves.
func Pow(x, y float64) float64 {
	switch {
	case y == 0:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case y == 1:
		return x
	case y == 2:
		return x * x
	case y == -1:
		return 1 / x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case math.Abs(x) == 1 && !isFinite(y):
		return invalid(y) // where C and Go say 1
	case x == 0 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y) // a zero or an infinity
	case x > 0:
		return powPositive(x, y)
	case y != math.Trunc(y):
		return invalid(x)
	case y/2 != math.Trunc(y/2):
		return -powPositive(-x, y)
	}
	return powPositive(-x, y)
}

func powPositive(x, y float64) float64 {
	var logHi, logLo float64
	switch h := high(x); {
	case x == 1:
		return 1
	case high(y) <= 0x41e00000: // 2^31
		logHi, logLo = log2(x)
	case h == 0x3fefffff || h == 0x3ff00000:
		logHi, logLo = log2NearOne(x - 1)
	case (x > 1) == (y > 0):
		return math.Inf(1)
	default:
		return 0
	}
	yHi := clearLowBits(y)
	return exp2(mul(yHi, logHi), mul(y-yHi, logHi)+mul(y, logLo))
}

// log2NearOne returns log2(1+t) for |t| up to 2^-20, from four terms of the series.
func log2NearOne(t float64) (hi, lo float64) {
	const inverseLn2Hi, inverseLn2Lo = 0x1.715476p0, 0x1.4ae0bf85ddf44p-26
	correction := t * t * (0.5 - mul(t, 1.0/3-t/4))
	u, v := mul(inverseLn2Hi, t), mul(t, inverseLn2Lo)-mul(correction, inverseLn2)
	return renormalize(u, v)
}

// renormalize returns u + v again, with a high half of 21 bits.
func renormalize(u, v float64) (hi, lo float64) {
	hi = clearLowBits(u + v)
	return hi, v - (hi - u)
}

// log2 writes x as 2^k * m, and expands log m around the nearer of 1 and 3/2.
func log2(x float64) (hi, lo float64) {
	m, k := split(x)
	centre, centreLogHi, centreLogLo := 1.0, 0.0, 0.0
	switch fraction := high(m) & highFraction; {
	case fraction >= 0xbb67a: // √3
		m, k = m/2, k+1
	case fraction > 0x3988e: // √(3/2)
		centre, centreLogHi, centreLogLo = 1.5, 0x1.2b8034p-1, 0x1.cfdeb43cfd006p-27
	}

	// s = (m - centre) / (m + centre)
	difference, reciprocal := m-centre, 1/(m+centre)
	s := mul(difference, reciprocal)
	sHi := clearLowBits(s)
	sumHi := fromHigh((high(m)>>1 | 0x20000000) + 0x80000 + int32((centre-1)*(1<<19)))
	sumLo := m - (sumHi - centre)
	sLo := mul(reciprocal, (difference-mul(sHi, sumHi))-mul(sHi, sumLo))

	// log(m / centre) = 2/3 * s * (3 + s² + r)
	z := s * s
	r := mul(z*z, poly6(z, 0x1.3333333333303p-1, 0x1.b6db6db6fabffp-2, 0x1.55555518f264dp-2,
		0x1.17460a91d4101p-2, 0x1.d864a93c9db65p-3, 0x1.a7e284a454eefp-3)) + mul(sLo, sHi+s)
	square := mul(sHi, sHi)
	factorHi := clearLowBits(3 + square + r)
	factorLo := r - ((factorHi - 3) - square)
	productHi, productLo := renormalize(mul(sHi, factorHi), mul(sLo, factorHi)+mul(factorLo, s))

	const c, cHi, cLo = 0x1.ec709dc3a03fdp-1, 0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28 // 2 / (3 ln 2)
	u, v := mul(cHi, productHi), mul(cLo, productHi)+mul(productLo, c)+centreLogLo
	hi = clearLowBits(u + v + centreLogHi + float64(k))
	return hi, v - (hi - float64(k) - centreLogHi - u)
}

// exp2 returns 2^(hi + lo).
func exp2(hi, lo float64) float64 {
	const overflowMargin = 8.008566259537294e-17 // 1024 - log2(the least number that rounds to infinity)
	z, k := hi+lo, 0.0
	switch {
	case z > 1024, z == 1024 && lo+overflowMargin > z-hi:
		return math.Inf(1)
	case z < -1075, z == -1075 && lo <= z-hi:
		return 0
	case high(z) > 0x3fe00000: // 0.5
		k = math.Round(z)
	}
	const ln2Short, ln2Rest = 0x1.62e43p-1, -0x1.05c610ca86c39p-29
	tHi, tLo := renormalize(hi-k, lo)
	u, v := mul(tHi, ln2Short), mul(tLo, math.Ln2)+mul(tHi, ln2Rest)
	r := u + v
	roundingError := v - (r - u)
	return scaleAny(1-(expCorrection(r)-(roundingError+mul(r, roundingError))-r), int(k))
}
