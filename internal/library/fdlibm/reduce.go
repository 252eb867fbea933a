package fdlibm

import "math"

const (
	halfPiHi = 0x1.921fb54442d18p0
	halfPiLo = 0x1.1a62633145c07p-54

	highQuarterPi = 0x3fe921fb
	highHalfPi    = 0x3ff921fb
)

// reduce writes the finite x as n*π/2 + hi + lo, with |hi| at most about π/4.
// Only the low two bits of n are meaningful.
func reduce(x float64) (n int, hi, lo float64) {
	switch h := high(x); {
	case h <= highQuarterPi:
		return 0, x, 0
	case x < 0:
		n, hi, lo = reduce(-x)
		return -n, -hi, -lo
	case h < 0x4002d97c: // 3π/4
		rest, piece := x-halfPiPieces[0].head, halfPiPieces[0]
		if h == highHalfPi {
			piece = halfPiPieces[1]
			rest -= piece.head
		}
		hi = rest - piece.tail
		return 1, hi, (rest - hi) - piece.tail
	case h <= 0x413921fb: // 2^19 * π/2
		return reduceMedium(x)
	}
	return reduceLarge(x)
}

// halfPiPieces splits π/2 into heads of 33 bits, whose small multiples are
// exact. Each tail is all that remains after its head.
var halfPiPieces = [...]struct{ head, tail float64 }{
	{0x1.921fb544p0, 0x1.0b4611a626331p-34},
	{0x1.0b4611a6p-34, 0x1.3198a2e037073p-69},
	{0x1.3198a2ep-69, 0x1.b839a252049c1p-104},
}

// reduceMedium is Cody and Waite's method. It subtracts further pieces of
// n*π/2 while too many leading bits have cancelled.
func reduceMedium(x float64) (n int, hi, lo float64) {
	n = int(mul(x, 0x1.45f306dc9c883p-1) + 0.5)
	multiple := float64(n)
	rest, tail := x-multiple*halfPiPieces[0].head, mul(multiple, halfPiPieces[0].tail)
	mayCancel := n >= 32 || high(x) == high(multiple*halfPiHi)
	for i, maxCancelledBits := range [...]int{16, 49} {
		if !mayCancel || exponent(x)-exponent(rest-tail) <= maxCancelledBits {
			break
		}
		piece := halfPiPieces[i+1]
		before, head := rest, multiple*piece.head
		rest -= head
		tail = mul(multiple, piece.tail) - ((before - rest) - head)
	}
	hi = rest - tail
	return n, hi, (rest - hi) - tail
}

const (
	digitBits = 24
	digitMask = 1<<digitBits - 1
)

// twoOverPi holds the first digits of 2/π, in base 2^24.
var twoOverPi = [...]uint32{
	0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB, 0xC561B7,
	0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C,
	0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11,
	0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7,
	0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20, 0x9AF436, 0x1DA9E3, 0x91615E,
	0xE61B08, 0x659985, 0x5F14A0, 0x68408D, 0xFFD880, 0x4D7327, 0x310606, 0x1556CA, 0x73A8C9, 0x60E27B, 0xC08C6B,
}

// halfPiDigits holds the first digits of π/2, each with its weight.
var halfPiDigits = [...]float64{0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48, 0x1.8cc516p-72, 0x1.01b838p-96}

// reduceLarge is Payne and Hanek's method. It multiplies x by just those digits
// of 2/π that matter modulo 4, and takes more if the fraction comes out small.
func reduceLarge(x float64) (n int, hi, lo float64) {
	const leastDigits = 4
	for terms := leastDigits; ; {
		f := timesTwoOverPi(x, terms)
		n = f.bit(f.point) + 2*f.bit(f.point+1)
		sign := 1.0
		if f.bit(f.point-1) == 1 {
			n, sign = n+1, -1
			f.negate()
		}
		top := f.keepFraction()
		if top >= leastDigits {
			hi, lo = f.timesHalfPi(top)
			return n, sign * hi, sign * lo
		}
		terms += leastDigits - top
	}
}

// fixed is a fixed-point number in base 2^24.
type fixed struct {
	digits [16]uint64 // least significant first
	point  int        // how many bits are fraction
}

// timesTwoOverPi multiplies by long multiplication, dropping the columns after the given number.
func timesTwoOverPi(x float64, terms int) fixed {
	significand := math.Float64bits(x)&(1<<fractionBits-1) | 1<<fractionBits
	factor := [...]uint64{significand >> 29, significand >> 5 & digitMask, significand << 19 & digitMask}
	weight := exponent(x) - (digitBits - 1) // of factor[0]
	skipped := max(0, (weight-3)/digitBits) // digits that only add multiples of 8
	f := fixed{point: digitBits*(skipped+terms+1) - weight}
	var carry uint64
	for i := range f.digits {
		for j, digit := range factor {
			if k := skipped + terms - i - j; i <= terms && k >= 0 {
				carry += digit * uint64(twoOverPi[k])
			}
		}
		f.digits[i], carry = carry&digitMask, carry>>digitBits
	}
	return f
}

func (f *fixed) bit(i int) int { return int(f.digits[i/digitBits] >> (i % digitBits) & 1) }

func (f *fixed) negate() {
	carry := uint64(1)
	for i, digit := range f.digits {
		carry += digit ^ digitMask
		f.digits[i], carry = carry&digitMask, carry>>digitBits
	}
}

// keepFraction returns the index of the fraction's leading digit, and clears the whole part of that digit.
func (f *fixed) keepFraction() (top int) {
	top = f.point / digitBits
	f.digits[top] &= 1<<(f.point%digitBits) - 1
	for top > 0 && f.digits[top] == 0 {
		top--
	}
	return top
}

// timesHalfPi multiplies the digits up to top by π/2.
func (f *fixed) timesHalfPi(top int) (hi, lo float64) {
	var columns [len(f.digits)]float64
	for i := range top + 1 {
		for k := range min(len(halfPiDigits), top-i+1) {
			weight := scale(1, digitBits*(i+k)-f.point)
			columns[i] += mul(halfPiDigits[k], float64(f.digits[i+k])*weight)
		}
		hi += columns[i]
	}
	lo = -hi
	for i := top; i >= 0; i-- {
		lo += columns[i]
	}
	return hi, lo
}
