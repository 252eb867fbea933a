package fdlibm

import "math"

// ln 2, with a high half whose multiples by any exponent are exact.
const (
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = 0x1.a39ef35793c76p-33
)

// With s = f/(2+f), log(1+f) = 2s + s*(lg1*s² + lg2*s⁴ + ...).
const (
	lg1 = 0x1.5555555555593p-1
	lg2 = 0x1.999999997fa04p-2
	lg3 = 0x1.2492494229359p-2
	lg4 = 0x1.c71c51d8e78afp-3
	lg5 = 0x1.7466496cb03dep-3
	lg6 = 0x1.39a09d078c69fp-3
	lg7 = 0x1.2f112df3e5244p-3
)

// logOutsideDomain returns any logarithm of an x that is not positive and finite.
func logOutsideDomain(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return invalid(x)
	}
	return x
}

// logSum returns k*ln 2 + f - (big - small), adding the least terms first.
func logSum(k int, f, big, small float64) float64 {
	return float64(k)*ln2Hi - ((big - small) - f)
}

// Log is StrictMath.log. It writes x as 2^k * (1+f), with 1+f between √2/2 and √2.
func Log(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return logOutsideDomain(x)
	}
	m, k := split(x)
	fraction := high(m) & highFraction
	if fraction >= 0x6a09c { // √2
		m, k = m/2, k+1
	}
	f, lo := m-1, mul(float64(k), ln2Lo)
	if (fraction+2)&highFraction < 3 { // |f| < 2^-20
		return logSum(k, f, mul(f*f, 0.5-mul(1.0/3, f)), lo)
	}
	s := f / (2 + f)
	z := s * s
	r := mul(z, poly4(z*z, lg1, lg3, lg5, lg7)) + mul(z*z, poly3(z*z, lg2, lg4, lg6))
	if fraction < 0x6147a || fraction > 0x6b851 { // outside 1.38 to 1.42
		return logSum(k, f, mul(s, f-r), lo)
	}
	halfSquare := mul(f/2, f)
	return logSum(k, f, halfSquare, mul(s, halfSquare+r)+lo)
}

// Log10 is StrictMath.log10.
func Log10(x float64) float64 {
	const (
		inverseLn10 = 0x1.bcb7b1526e50ep-2
		log2Hi      = 0x1.34413509f6p-2
		log2Lo      = 0x1.9fef311f12b36p-42
	)
	if x <= 0 || !isFinite(x) {
		return logOutsideDomain(x)
	}
	m, k := split(x)
	if k < 0 { // so that both terms have one sign
		m, k = m/2, k+1
	}
	return mul(float64(k), log2Lo) + mul(inverseLn10, Log(m)) + float64(k)*log2Hi
}

// Log1p is StrictMath.log1p: Log(1+x), corrected for the rounding of 1+x.
func Log1p(x float64) float64 {
	switch abs := math.Abs(x); {
	case x <= -1 || !isFinite(x):
		return logOutsideDomain(1 + x)
	case abs < 0x1p-54:
		return x
	case abs < 0x1p-29:
		return x - mul(x, x)/2
	case x > 0 && high(x) < 0x3fda827a, x < 0 && high(x) <= 0x3fd2bec3: // √2/2 < 1+x < √2
		return log1pKernel(0, x, 0)
	}
	sum, correction := x, 0.0
	if x < 0x1p53 {
		sum = 1 + x
		if sum >= 2 {
			correction = (1 - (sum - x)) / sum
		} else {
			correction = (x - (sum - 1)) / sum
		}
	}
	m, k := split(sum)
	fraction := high(m) & highFraction
	if fraction >= 0x6a09e { // √2
		m, k = m/2, k+1
	}
	f, lo := m-1, 0.0
	if k != 0 {
		lo = mul(float64(k), ln2Lo) + correction
	}
	if (fraction+3)&highFraction < 4 { // |f| < 2^-20
		return logSum(k, f, mul(f/2*f, 1-mul(2.0/3, f)), lo)
	}
	return log1pKernel(k, f, lo)
}

func log1pKernel(k int, f, lo float64) float64 {
	s, halfSquare := f/(2+f), mul(f/2, f)
	r := mul(s*s, lg1+mul(s*s, poly6(s*s, lg2, lg3, lg4, lg5, lg6, lg7)))
	return logSum(k, f, halfSquare, mul(s, halfSquare+r)+lo)
}
