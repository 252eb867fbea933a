package fastmath

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gvm/internal/library/fdlibm"
)

var samples = flag.Int("samples", 1000, "arguments for each range of each function")

func TestAccuracy(t *testing.T) {
	type function struct {
		fast  func(x, y float64) float64
		exact func(x, y float64) *big.Float
	}
	exp := function{func(x, _ float64) float64 { return Exp(x) }, func(x, _ float64) *big.Float { return exactExp(exact(x)) }}
	log := function{func(x, _ float64) float64 { return Log(x) }, func(x, _ float64) *big.Float { return exactLog(x) }}
	sin := function{func(x, _ float64) float64 { return Sin(x) }, func(x, _ float64) *big.Float { return exactSinWithPhase(x, 0) }}
	cos := function{func(x, _ float64) float64 { return Cos(x) }, func(x, _ float64) *big.Float { return exactSinWithPhase(x, 1) }}
	pow := function{Pow, func(x, y float64) *big.Float { return exactExp(mul(exactLog(x), exact(y))) }}
	for _, test := range []struct {
		name string
		function
		from, to, maxY float64
	}{
		{"exp", exp, -699, 699, 0}, {"exp", exp, -0.01, 0.01, 0},
		{"log", log, 0, 4, 0}, {"log", log, 0.98, 1.02, 0}, {"log", log, 0, 1e300, 0}, {"log", log, 0, 1e-300, 0},
		{"sin", sin, -7, 7, 0}, {"sin", sin, -1e6, 1e6, 0}, {"sin", sin, 3.1415, 3.1417, 0}, {"cos", cos, -7, 7, 0}, {"cos", cos, 1.5, 1.6, 0},
		{"pow", pow, 0.1, 10, 300}, {"pow", pow, 0.99, 1.01, 69_000}, {"pow", pow, 0, 1e6, 3},
	} {
		random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		for range *samples {
			x, y := test.from+(test.to-test.from)*random.Float64(), test.maxY*(2*random.Float64()-1)
			got, expected := test.fast(x, y), test.exact(x, y)
			size := math.Abs(rounded(expected))
			worst = max(worst, math.Abs(rounded(quo(sub(exact(got), expected), exact(math.Nextafter(size, math.Inf(1))-size)))))
		}
		t.Logf("%s from %g to %g: %.4f ulp", test.name, test.from, test.to, worst)
		if !(worst < 0.53) {
			t.Fail()
		}
	}
}

// Java specifies these results, for Math as for StrictMath.
func TestSpecialCases(t *testing.T) {
	check := func(name string, x, y, got, expected float64) {
		specified := expected == 0 || math.Abs(expected) == 1 || math.IsInf(expected, 0)
		if math.IsNaN(got) != math.IsNaN(expected) || specified && math.Float64bits(got) != math.Float64bits(expected) || math.Abs(got-expected) > math.Abs(expected)*0x1p-51 {
			t.Errorf("%s(%g, %g) = %g, expected %g", name, x, y, got, expected)
		}
	}
	var edges []float64
	for _, x := range []float64{0, 5e-324, 0x1p-1022, 1e-20, 0.5, 1, 2, 3, math.Pi, 700, 710, 746, 1 << 31, 1<<31 + 1, 1 << 53, math.MaxFloat64, math.Inf(1), math.NaN()} {
		edges = append(edges, x, -x)
	}
	for _, x := range edges {
		check("exp", x, 0, Exp(x), fdlibm.Exp(x))
		check("log", x, 0, Log(x), fdlibm.Log(x))
		check("sin", x, 0, Sin(x), fdlibm.Sin(x))
		check("cos", x, 0, Cos(x), fdlibm.Cos(x))
		for _, y := range edges {
			check("pow", x, y, Pow(x, y), fdlibm.Pow(x, y))
		}
	}
}

func TestPowersOfIntegersAreExact(t *testing.T) {
	for x := -1000.0; x <= 1000; x++ {
		for y, expected := 0.0, 1.0; y < 60 && math.Abs(expected) < 1<<53; y, expected = y+1, expected*x {
			if got := Pow(x, y); got != expected {
				t.Fatalf("pow(%g, %g) = %g, expected %g", x, y, got, expected)
			}
		}
	}
}

func TestModIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []float64{0, 5e-324, 15e-324, 0x1p-1022, 0.1, 1, 3, 360, math.MaxFloat64, math.Inf(1), math.NaN()}
	for range 60 {
		values = append(values, math.Float64frombits(random.Uint64()>>1), 1000*random.Float64())
	}
	for _, x := range values {
		for _, y := range values {
			for _, x := range []float64{x, -x} {
				got, expected := Mod(x, -y), math.Copysign(math.Mod(x, y), x)
				if math.Float64bits(got) != math.Float64bits(expected) && !(math.IsNaN(got) && math.IsNaN(expected)) {
					t.Errorf("%g %% %g = %g, expected %g", x, -y, got, expected)
				}
			}
		}
	}
}

func TestPowKeepsItsIdentities(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		x, even := 2*random.Float64(), math.Ldexp(1, 1+random.IntN(70))
		nearOne := 1 - float64(random.IntN(100))*0x1p-53
		if Pow(x, 0.5) != math.Sqrt(x) || Pow(x, -1) != 1/x || Pow(-nearOne, even) != Pow(nearOne, even) {
			t.Fatalf("x = %g, or %g to the power of %g", x, nearOne, even)
		}
	}
}
