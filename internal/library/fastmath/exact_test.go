package fastmath

import (
	"math"
	"math/big"
)

// These compute by Taylor series, with digits to spare.

func exact(x float64) *big.Float     { return new(big.Float).SetPrec(256).SetFloat64(x) }
func add(x, y *big.Float) *big.Float { return exact(0).Add(x, y) }
func sub(x, y *big.Float) *big.Float { return exact(0).Sub(x, y) }
func mul(x, y *big.Float) *big.Float { return exact(0).Mul(x, y) }
func quo(x, y *big.Float) *big.Float { return exact(0).Quo(x, y) }

func rounded(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func exactExp(x *big.Float) *big.Float {
	const halvings = 20
	x = quo(x, exact(1<<halvings))
	total, term := exact(1), exact(1)
	for n := 1.0; n < 20; n++ {
		term = quo(mul(term, x), exact(n))
		total = add(total, term)
	}
	for range halvings {
		total = mul(total, total)
	}
	return total
}

// exactLog improves a float's guess by Newton's method.
func exactLog(x float64) *big.Float {
	y := exact(math.Log(x))
	for range 2 {
		y = add(y, sub(quo(exact(x), exactExp(y)), exact(1)))
	}
	return y
}

func exactSin(x *big.Float) *big.Float {
	total, term := x, x
	for n := 2.0; n < 70; n += 2 {
		term = quo(mul(term, mul(x, x)), exact(-n*(n+1)))
		total = add(total, term)
	}
	return total
}

var pi = func() *big.Float {
	x := exact(math.Pi)
	for range 2 {
		x = add(x, exactSin(x))
	}
	return x
}()

func exactSinWithPhase(x, quarters float64) *big.Float {
	return exactSin(add(exact(x), mul(pi, exact(quarters/2-2*math.Round(x/(2*math.Pi))))))
}
