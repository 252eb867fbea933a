package fdlibm

import (
	"math"
	"testing"
)

// Generated code calls these functions with no goroutine behind them.
func TestNothingAllocatesOrPanics(t *testing.T) {
	inputs := []float64{0, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN()}
	for exponent := -1070; exponent < 1024; exponent += 7 {
		inputs = append(inputs, math.Ldexp(math.Pi, exponent))
	}
	allocations := testing.AllocsPerRun(1, func() {
		for _, x := range inputs {
			for _, f := range [...]func(float64) float64{Sin, Cos, Tan, Asin, Acos, Atan, Log, Log10, Log1p, Exp, Expm1, Sinh, Cosh, Tanh} {
				f(x)
				f(-x)
			}
			for _, y := range inputs {
				Atan2(x, -y)
				Pow(x, y)
				Pow(-x, -y)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
