// Package fdlibm computes the functions of java.lang.StrictMath.
//
// Java defines their results, to the last bit, as those of the algorithms in
// Sun's Freely Distributable Math Library, version 5.3. Go's math package
// differs on up to a third of all inputs. Each function here reduces its
// argument to a small interval, evaluates a minimax polynomial there, and
// undoes the reduction. A name that ends in Hi or Lo is one half of a number
// kept as the sum of two floats.
//
// Invariant: the order of operations is part of the result. Every inexact
// product that feeds a sum goes through mul, so that Go cannot fuse the two.
package fdlibm

import "math"

// mul returns x*y, rounded. The conversion forbids a fused multiply-add.
func mul(x, y float64) float64 { return float64(x * y) }

// poly3 returns a + x*(b + x*c), and poly4 to poly6 have more terms. They are
// inlined; a variadic loop would keep the coefficients in memory.
func poly3(x, a, b, c float64) float64 { return a + float64(x*(b+float64(x*c))) }

func poly4(x, a, b, c, d float64) float64 { return poly3(x, a, b, c+mul(x, d)) }

func poly5(x, a, b, c, d, e float64) float64 { return a + mul(x, poly4(x, b, c, d, e)) }

func poly6(x, a, b, c, d, e, f float64) float64 { return poly3(x, a, b, poly4(x, c, d, e, f)) }

// high returns the upper 32 bits of |x|. The algorithms choose their
// intervals by these bits alone, so their bounds are written the same way.
func high(x float64) int32 { return int32(math.Float64bits(x)>>32) & math.MaxInt32 }

func fromHigh(h int32) float64 { return math.Float64frombits(uint64(h) << 32) }

// clearLowBits keeps 21 significant bits of x, so that products of such numbers are exact.
func clearLowBits(x float64) float64 {
	return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32)
}

const (
	fractionBits = 52
	exponentBias = 1023
	highFraction = 1<<20 - 1 // the fraction's bits in the upper word
)

// exponent returns floor(log2 |x|) for a normal x.
func exponent(x float64) int { return int(high(x)>>20) - exponentBias }

// split returns m in [1, 2) and k such that the positive, finite x is m * 2^k.
func split(x float64) (m float64, k int) {
	if x < 0x1p-1022 {
		x, k = x*0x1p54, -54
	}
	return scale(x, -exponent(x)), k + exponent(x)
}

// scale returns x * 2^k, where both x and the result are normal.
func scale(x float64, k int) float64 {
	return math.Float64frombits(math.Float64bits(x) + uint64(k)<<fractionBits)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// invalid returns the processor's NaN, or x if that is already a NaN.
func invalid(x float64) float64 {
	zero := x - x
	return zero / zero
}

// Remainder is StrictMath.IEEEremainder. The result is exact, so all algorithms agree on it.
func Remainder(x, y float64) float64 {
	if r := math.Remainder(x, y); !math.IsNaN(r) {
		return r
	}
	return invalid(x * y)
}
