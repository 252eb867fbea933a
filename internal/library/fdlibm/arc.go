package fdlibm

import "math"

// asinRatio returns (asin x - x) / x, given z = x² up to 1/4.
func asinRatio(z float64) float64 {
	p := mul(z, poly6(z, 0x1.5555555555555p-3, -0x1.4d61203eb6f7dp-2, 0x1.9c1550e884455p-3,
		-0x1.48228b5688f3bp-5, 0x1.9efe07501b288p-11, 0x1.23de10dfdf709p-15))
	q := poly5(z, 1, -0x1.33a271c8a2d4bp1, 0x1.02ae59c598ac8p1, -0x1.6066c1b8d0159p-1, 0x1.3b8c5b12e9282p-4)
	return p / q
}

// halfAngle serves |x| from 1/2 to 1, where acos |x| = 2 asin √((1-|x|)/2).
// It returns that root, also in two halves, and asin(root) - root.
func halfAngle(x float64) (root, hi, lo, tail float64) {
	z := (1 - math.Abs(x)) / 2
	root = math.Sqrt(z)
	hi = clearLowBits(root)
	return root, hi, (z - hi*hi) / (root + hi), mul(root, asinRatio(z))
}

// Asin is StrictMath.asin.
func Asin(x float64) float64 {
	switch abs := math.Abs(x); {
	case !(abs <= 1):
		return invalid(x)
	case abs == 1:
		return x * halfPiHi
	case abs < 0x1p-27:
		return x
	case abs < 0.5:
		return x + mul(x, asinRatio(x*x))
	}
	root, hi, lo, tail := halfAngle(x)
	if high(x) >= 0x3fef3333 { // 0.975
		return math.Copysign(halfPiHi-(2*(root+tail)-halfPiLo), x)
	}
	const quarterPi = halfPiHi / 2
	return math.Copysign(quarterPi-((2*tail-(halfPiLo-2*lo))-(quarterPi-2*hi)), x)
}

// Acos is StrictMath.acos.
func Acos(x float64) float64 {
	switch abs := math.Abs(x); {
	case !(abs <= 1):
		return invalid(x)
	case x == 1:
		return 0
	case x == -1:
		return math.Pi
	case abs < 0.5:
		return halfPiHi - (x - (halfPiLo - mul(x, asinRatio(x*x))))
	}
	root, hi, lo, tail := halfAngle(x)
	if x < 0 {
		return math.Pi - 2*(root+(tail-halfPiLo))
	}
	return 2 * (hi + (tail + lo))
}

// Atan is StrictMath.atan. It moves to the nearest of 0, 1/2, 1, 3/2 and
// infinity by atan x = atan c + atan((x-c) / (1+cx)).
func Atan(x float64) float64 {
	var t, hi, lo float64
	switch abs := math.Abs(x); {
	case math.IsNaN(x), abs < 0x1p-29:
		return x
	case abs < 7.0/16:
		return x - atanCorrection(x)
	case abs < 11.0/16:
		t, hi, lo = (2*abs-1)/(2+abs), 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
	case abs < 19.0/16:
		t, hi, lo = (abs-1)/(abs+1), halfPiHi/2, halfPiLo/2
	case abs < 39.0/16:
		t, hi, lo = (abs-1.5)/(1+mul(1.5, abs)), 0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56
	default:
		t, hi, lo = -1/abs, halfPiHi, halfPiLo
	}
	return math.Copysign(hi-((atanCorrection(t)-lo)-t), x)
}

// atanCorrection returns x - atan x, for |x| up to 7/16.
func atanCorrection(x float64) float64 {
	z := x * x
	w := z * z
	odd := poly6(w, 0x1.555555555550dp-2, 0x1.24924920083ffp-3, 0x1.745cdc54c206ep-4,
		0x1.10d66a0d03d51p-4, 0x1.97b4b24760debp-5, 0x1.0ad3ae322da11p-6)
	even := mul(w, poly5(w, -0x1.999999998ebc4p-3, -0x1.c71c6fe231671p-4, -0x1.3b0f2af749a6dp-4,
		-0x1.dde2d52defd9ap-5, -0x1.2b4442c6a6c2fp-5))
	return mul(x, mul(z, odd)+even)
}

// Atan2 is StrictMath.atan2.
func Atan2(y, x float64) float64 {
	var angle float64
	switch exponentDifference := (high(y) - high(x)) >> 20; {
	case math.IsNaN(x) || math.IsNaN(y):
		return x + y
	case x == 0 || y == 0 || !isFinite(x) || !isFinite(y):
		return math.Atan2(y, x) // a multiple of π/4
	case exponentDifference > 60:
		angle = halfPiHi
	case exponentDifference >= -60 || x > 0:
		angle = Atan(math.Abs(y / x))
	}
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPiLo)
	}
	return math.Copysign(angle, y)
}
