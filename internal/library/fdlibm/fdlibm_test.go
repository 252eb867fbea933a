package fdlibm

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var samples = flag.Int("samples", 50_000, "how many random inputs to compare with java")

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = []struct {
	name string
	f    func(x, y float64) float64
}{
	{"sin", unary(Sin)}, {"cos", unary(Cos)}, {"tan", unary(Tan)},
	{"asin", unary(Asin)}, {"acos", unary(Acos)}, {"atan", unary(Atan)}, {"atan2", Atan2},
	{"log", unary(Log)}, {"log10", unary(Log10)}, {"log1p", unary(Log1p)},
	{"exp", unary(Exp)}, {"expm1", unary(Expm1)}, {"pow", Pow},
	{"sinh", unary(Sinh)}, {"cosh", unary(Cosh)}, {"tanh", unary(Tanh)}, {"IEEEremainder", Remainder},
}

// boundaryValues are the arguments at which some function switches algorithms.
var boundaryValues = []float64{
	0, 5e-324, 0x1p-1022, 0x1p-57, 0x1p-55, 0x1p-54, 0x1p-29, 0x1p-28, 0x1p-27, 1 - math.Sqrt2/2, 0.3, math.Ln2 / 2, math.Sqrt2 - 1,
	7.0 / 16, 0.5, 0.6743, 11.0 / 16, math.Sqrt2 / 2, 0.78125, math.Pi / 4, 0.975, 1, 1.5 * math.Ln2, 19.0 / 16, math.Sqrt(1.5),
	1.38, math.Sqrt2, 1.42, 1.5, math.Pi / 2, math.Sqrt(3), 2, 3 * math.Pi / 4, 39.0 / 16, 3, 10, 22, 56 * math.Ln2,
	expOverflow, expOverflow + math.Ln2, -expUnderflow, 1024, 1075, 0x1p19 * math.Pi, 0x1p31, 0x1p53, 0x1p66,
	6381956970095103 * 0x1p797, // of all floats, the nearest to a multiple of π/2
	math.MaxFloat64, math.Inf(1), math.NaN(),
}

func randomInput(r *rand.Rand) float64 {
	perturb := func(x float64) float64 {
		return math.Float64frombits(math.Float64bits(x) + uint64(int64(r.Uint64())>>(28+r.IntN(36))))
	}
	var x float64
	switch r.IntN(8) {
	case 0:
		x = math.Float64frombits(r.Uint64())
	case 1:
		x = math.Ldexp(r.Float64(), r.IntN(130)-65)
	case 2:
		x = r.Float64() * 2
	case 3:
		x = r.Float64() * float64(r.IntN(800))
	case 4:
		x = perturb(float64(r.Int64N(2<<r.IntN(r.IntN(40)+1))) * (math.Pi / 2))
	case 5:
		x = float64(r.IntN(2200)) / 2
	default:
		x = perturb(boundaryValues[r.IntN(len(boundaryValues))])
	}
	return math.Copysign(x, r.Float64()-0.4)
}

func inputs() (pairs [][2]float64) {
	for _, x := range boundaryValues {
		for _, y := range boundaryValues {
			pairs = append(pairs, [][2]float64{{x, y}, {x, -y}, {-x, y}, {-x, -y}}...)
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for i := range *samples {
		x, y := randomInput(r), randomInput(r)
		if i%4 == 0 { // a power anywhere between underflow and overflow
			y = (r.Float64()*2110 - 1080) / math.Log2(math.Abs(x))
		}
		pairs = append(pairs, [2]float64{x, y})
	}
	return pairs
}

func runReferenceJava(t *testing.T, pairs [][2]float64) []float64 {
	java := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		java = filepath.Join(home, "bin", java)
	}
	cmd := exec.CommandContext(t.Context(), java, "testdata/Oracle.java")
	for _, f := range functions {
		cmd.Args = append(cmd.Args, f.name)
	}
	in, err := binary.Append(nil, binary.BigEndian, pairs)
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(in), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", cmd, err)
	}
	results := make([]float64, len(pairs)*len(functions))
	if _, err := binary.Decode(out, binary.BigEndian, results); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestSameBitsAsJava(t *testing.T) {
	pairs := inputs()
	results := runReferenceJava(t, pairs)
	for i, f := range functions {
		mismatchCount := 0
		for j, p := range pairs {
			got, expected := f.f(p[0], p[1]), results[j*len(functions)+i]
			if math.Float64bits(got) == math.Float64bits(expected) || math.IsNaN(got) && math.IsNaN(expected) {
				continue
			}
			mismatchCount++
			if mismatchCount <= 3 {
				t.Errorf("%s(%x, %x) = %x, expected %x", f.name, p[0], p[1], got, expected)
			}
		}
		if mismatchCount > 0 {
			t.Errorf("%s: %d of %d results differ", f.name, mismatchCount, len(pairs))
		}
	}
}
