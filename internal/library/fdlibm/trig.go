package fdlibm

import "math"

// Sin is StrictMath.sin.
func Sin(x float64) float64 { return sinShifted(x, 0) }

// Cos is StrictMath.cos.
func Cos(x float64) float64 { return sinShifted(x, 1) }

// sinShifted returns sin(x + quarters*π/2).
func sinShifted(x float64, quarters int) float64 {
	if !isFinite(x) {
		return invalid(x)
	}
	n, hi, lo := reduce(x)
	n += quarters
	var y float64
	if n&1 == 0 {
		y = sinKernel(hi, lo, high(x) > highQuarterPi)
	} else {
		y = cosKernel(hi, lo)
	}
	if n&2 != 0 {
		return -y
	}
	return y
}

// sinKernel returns sin(x + lo) for |x| up to π/4.
func sinKernel(x, lo float64, reduced bool) float64 {
	const s1 = -0x1.5555555555549p-3
	if math.Abs(x) < 0x1p-27 {
		return x
	}
	z := x * x
	cube := z * x
	r := poly5(z, 0x1.111111110f8a6p-7, -0x1.a01a019c161d5p-13, 0x1.71de357b1fe7dp-19, -0x1.ae5e68a2b9cebp-26, 0x1.5d93a5acfd57cp-33)
	if !reduced {
		return x + mul(cube, s1+mul(z, r))
	}
	return x - ((mul(z, lo/2-mul(cube, r)) - lo) - mul(cube, s1))
}

// cosKernel returns cos(x + lo) for |x| up to π/4.
func cosKernel(x, lo float64) float64 {
	if math.Abs(x) < 0x1p-27 {
		return 1
	}
	z := mul(x, x)
	r := mul(z, poly6(z, 0x1.555555555554cp-5, -0x1.6c16c16c15177p-10, 0x1.a01a019cb159p-16,
		-0x1.27e4f809c52adp-22, 0x1.1ee9ebdb4b1c4p-29, -0x1.8fae9be8838d4p-37))
	// Taking a short number near x²/2 from both terms of 1 - x²/2 makes the subtraction exact.
	var near float64
	switch h := high(x); {
	case h > 0x3fe90000: // 0.78125
		near = 0.28125
	case h >= 0x3fd33333: // 0.3
		near = clearLowBits(math.Abs(x)) / 4
	}
	return (1 - near) - ((z/2 - near) - (mul(z, r) - mul(x, lo)))
}

// Tan is StrictMath.tan.
func Tan(x float64) float64 {
	if !isFinite(x) {
		return invalid(x)
	}
	n, hi, lo := reduce(x)
	return tanKernel(hi, lo, n&1 != 0)
}

// tanKernel returns tan(x + lo), or -1/tan(x + lo) if odd, for |x| up to π/4.
func tanKernel(x, lo float64, odd bool) float64 {
	if math.Abs(x) < 0x1p-28 {
		if odd {
			return negativeReciprocal(x, lo)
		}
		return x
	}
	if high(x) < 0x3fe59428 { // 0.6744
		tail := tanTail(x, lo)
		if odd {
			return negativeReciprocal(x, tail)
		}
		return x + tail
	}
	// tan(π/4 - y) = (1 - tan y) / (1 + tan y)
	sign, one := math.Copysign(1, x), 1.0
	if odd {
		one = -1
	}
	y := (halfPiHi/2 - sign*x) + (halfPiLo/2 - sign*lo)
	tail := tanTail(y, 0)
	tan := y + tail
	return sign * (one - 2*(y-(tan*tan/(tan+one)-tail)))
}

// tanTail returns tan(x + lo) - x.
func tanTail(x, lo float64) float64 {
	z := x * x
	w, cube := z*z, z*x
	even := poly6(w, 0x1.111111110fe7ap-3, 0x1.664f48406d637p-6, 0x1.d6d22c9560328p-9,
		0x1.344d8f2f26501p-11, 0x1.47e88a03792a6p-14, -0x1.375cbdb605373p-16)
	odd := poly6(w, 0x1.ba1ba1bb341fep-5, 0x1.226e3e96e8493p-7, 0x1.7dbc8fee08315p-10,
		0x1.026f71a8d1068p-12, 0x1.2b80f32f0a7e9p-14, 0x1.b2a7074bf7ad4p-16)
	return lo + mul(z, mul(cube, even+mul(z, odd))+lo) + mul(0x1.5555555555563p-2, cube)
}

// negativeReciprocal returns -1/(x + y), refined by one step of Newton's method.
func negativeReciprocal(x, y float64) float64 {
	hi := clearLowBits(x + y)
	lo := y - (hi - x)
	estimate := -1 / (x + y)
	short := clearLowBits(estimate)
	return short + mul(estimate, 1+mul(short, hi)+mul(short, lo))
}
