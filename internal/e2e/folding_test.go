package e2e

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each rule is a Java expression that a folding or strength-reduction rule of c2 applies to.
// x and y are variables, J and K are constants, T is int or long, and W is its wrapper class.
var (
	operatorRules = strings.Split("x + K; K + x; x - K; K - x; x * K; K * x; x / K; K / x; x % K; K % x; x & K; K & x; x | K; x ^ K; K ^ x; "+
		"x << K; K << x; x >> K; K >> x; x >>> K; K >>> x; x + K % 8; x + K / 8; x + K % 7; x + K / -7; x + K / 2", "; ")

	compoundRules = []string{
		// Two constants.
		"J + K", "J - K", "J * K", "J / K", "J % K", "J & K", "J | K", "J ^ K", "J << K", "J >> K", "J >>> K", "-K", "W.compare(J, K)",
		"Math.multiplyHigh(J, K)", "W.rotateLeft(J, (int) K)", "Math.min(J, K)", "Math.abs(K)", "J < K ? x : y",
		"W.bitCount(K) + 100 * W.numberOfLeadingZeros(K) + 10000 * W.numberOfTrailingZeros(K)", "W.reverseBytes(K)",
		// Reassociation.
		"x + J + K", "x - J - K", "x * J * K", "x & J & K", "x | J | K", "x ^ J ^ K", "(x * J + K) * J", "x * 31 + y + K", "y + K + x * 31",
		// Identities.
		"(x + K) - (x + K)", "(x + K) ^ (x + K)", "(x + K) & (x + K)", "(x + K) | (x + K)", "W.compare(x + K, x + K)",
		// Shifts and rotations.
		"x << (y & K)", "x >> (y & K)", "x >>> (y & K)", "x << J | x >>> K", "x << K | x >>> -K", "x >>> -K ^ x << K", "x << K ^ x >>> W.SIZE - K",
		"W.rotateLeft(x, (int) K)", "W.rotateRight(x, (int) K)", "W.rotateLeft(K, (int) x)",
		// Conversions.
		"(byte) K + x", "(char) K + x", "(short) K + x", "(int) K + x", "(byte) (x & K)", "(char) (x >>> K)", "(short) (x >> K)", "(byte) x & K",
		"(int) (long) (int) (x + K)", "(long) (int) x & K", "(int) (x & K)", "(long) (int) (x >>> K)", "(int) x & 0xffffffffL & K",
		"Double.doubleToRawLongBits((double) K)", "Float.floatToRawIntBits((float) K)", "(long) (float) K", "(int) (double) K",
		"Float.floatToRawIntBits(Float.intBitsToFloat((int) K))", "(long) Double.longBitsToDouble(K)", "(int) Float.intBitsToFloat((int) K)",
		// Bounds.
		"(x & J) / K", "(x & J) % K", "(x >>> J) / K", "(x >> J) % K", "x % J & K", "(x >>> J) & K", "(char) x / K", "(byte) x % K",
		"(x & J) < K ? 1 : 0", "(x >>> J) >= K ? 1 : 0", "(x >> J) > K ? 1 : 0", "x % J <= K ? 1 : 0", "(x & 255) + J < K ? 1 : 0",
		"W.bitCount(x) < K ? 1 : 0", "(long) (int) (x & J) == K ? 1 : 0", "x % K == 0 ? 1 : 0", "x % K != 0 ? x % K : 1",
		// Comparisons, and those that an earlier one decides.
		"K < x ? 1 : 0", "W.compare(x, K) < 0 ? 1 : 0", "W.compare(K, x) >= 0 ? 1 : 0", "W.compareUnsigned(x, K) < 0 ? 1 : 0",
		"x < J ? (x < K ? 1 : 2) : (x < K ? 3 : 4)", "x >= J ? (x > K ? 1 : 2) : (x <= K ? 3 : 4)", "x == J ? (x != K ? 1 : 2) : (x == K ? 3 : 4)",
		"x < y + K ? (x >= y + K ? 1 : 2) : (y + K == x ? 3 : 4)", "Math.max(x, K)", "Math.min(K, x)", "Math.multiplyHigh(x, K)",
		"Float.intBitsToFloat((int) x) < Float.intBitsToFloat((int) K) ? 1 : 0", "Double.longBitsToDouble(K) >= Double.longBitsToDouble(x) ? 1 : 0",
		"Double.longBitsToDouble(x) != Double.longBitsToDouble(K) ? 1 : 0", "Math.addExact(x, K)", "Math.subtractExact(K, x)", "Math.multiplyExact(K, x)",
	}
)

// edgeValues are the constants and the inputs. An int takes the low half.
var edgeValues = []int64{
	0, 1, -1, 2, -2, 3, 7, 8, -8, 31, 32, 33, 63, 64, 255, 0xffff, 1000003, math.MaxInt32, math.MinInt32,
	math.MaxUint32, 1 << 32, 1 << 62, math.MaxInt64, math.MinInt64, -0x61c8864680b583eb,
}

// An arrival is a way for c2 to learn that J and K are constants. Its statements have %d for their values.
type arrival struct{ name, statements, j, k string }

var arrivals = []arrival{
	{"while parsing", "j = (T) %dL; k = (T) %dL;", "j", "k"},
	{"after escape analysis", "pair = new T[] {(T) %dL, (T) %dL};", "pair[0]", "pair[1]"},
	{"after load elimination", "Folding.T_j = (T) %dL; Folding.T_k = (T) %dL;", "Folding.T_j", "Folding.T_k"},
}

// A foldingProgram is the source of the classes Rule0, Rule1 and so on, and the input of Folding.java that runs them.
type foldingProgram struct {
	classes, runs strings.Builder
	methodCount   int
}

var typeVariable = regexp.MustCompile(`\b[TW]\b|\bT_`)

// addMethod adds a method of x and y whose body accumulates into h.
func (p *foldingProgram) addMethod(primitive, description, body string, usesY bool) {
	names := map[string]string{"T": primitive, "T_": primitive + "_", "W": map[string]string{"int": "Integer", "long": "Long"}[primitive]}
	method := fmt.Sprintf("public long apply(long first, long second) { T x = (T) first, y = (T) second, j, k; T[] pair; long h = 0;\n%s return h; }", body)
	fmt.Fprintf(&p.classes, "class Rule%d implements Folding.Rule { %s }\n", p.methodCount, typeVariable.ReplaceAllStringFunc(method, func(name string) string { return names[name] }))
	fmt.Fprintf(&p.runs, "%t;%s: %s\n", usesY, primitive, description)
	p.methodCount++
}

// addStraightLineRule adds a method that evaluates rule for each value of K, with several values of J.
func (p *foldingProgram) addStraightLineRule(primitive, rule string, how arrival) {
	var body strings.Builder
	expression := strings.NewReplacer("J", how.j, "K", how.k).Replace(rule)
	for n, k := range edgeValues {
		j := edgeValues[(n*7+p.methodCount)%len(edgeValues)]
		if !throwsAlways(primitive, rule, j, k) {
			fmt.Fprintf(&body, how.statements+" h = Long.rotateLeft(h, 7) + (%s);\n", j, k, expression)
		}
	}
	p.addMethod(primitive, rule+", "+how.name, body.String(), strings.Contains(rule, "y"))
}

// addUnrolledRule adds a loop in which K is a field that the previous trip has set. c2 learns its
// value only after unrolling, when no simplification is left to run.
func (p *foldingProgram) addUnrolledRule(primitive, rule string, k int64) {
	if !throwsAlways(primitive, rule, 1, k) {
		body := fmt.Sprintf("Folding.T_k = x | 1; for (long input : Folding.NONZERO_INPUTS) { x = (T) input; h += %s; Folding.T_k = (T) %dL; }", strings.ReplaceAll(rule, "K", "Folding.T_k"), k)
		p.addMethod(primitive, fmt.Sprintf("%s, for %d after unrolling", rule, k), body, false)
	}
}

// throwsAlways reports whether rule divides by a constant zero. The rest of its method would not be compiled.
func throwsAlways(primitive, rule string, j, k int64) bool {
	divides := func(name string, value int64) bool {
		isZero := value == 0 || primitive == "int" && int32(value) == 0
		return isZero && (strings.Contains(rule, "/ "+name) || strings.Contains(rule, "% "+name))
	}
	return divides("J", j) || divides("K", k)
}

// TestFoldingRules expects the interpreter's results from c2, for each rule on edge values,
// whether the constants arrive early, late, or are never folded.
func TestFoldingRules(t *testing.T) {
	t.Parallel()
	var p foldingProgram
	for _, primitive := range []string{"int", "long"} {
		for _, rule := range slices.Concat(operatorRules, compoundRules) {
			for _, how := range arrivals {
				p.addStraightLineRule(primitive, rule, how)
			}
		}
		for _, rule := range operatorRules {
			for _, k := range []int64{-1, -8, 33, 1000003, math.MinInt32, -0x61c8864680b583eb} {
				p.addUnrolledRule(primitive, rule, k)
			}
		}
	}
	classes := compileJava(t, "testdata/Folding.java", writeFile(t, "Rules.java", p.classes.String()))
	inputs := strings.Trim(fmt.Sprint(edgeValues), "[]")
	run := func(t *testing.T, flags string) (results []string, log string) {
		args := slices.Concat([]string{gvm}, strings.Fields(flags), []string{"-cp", classes, "Folding", inputs})
		actual := command{args: args, stdin: []byte(p.runs.String())}.run(t)
		if actual.Status != 0 {
			t.Fatalf("exit status %d\n%.3000s", actual.Status, actual.Stderr)
		}
		return strings.Split(actual.Stderr, "\n"), actual.Stdout
	}
	expected, _ := run(t, "-Xint")
	if len(expected) != p.methodCount+1 {
		t.Fatalf("the interpreter printed %d results for %d methods", len(expected)-1, p.methodCount)
	}

	const c2Flags = "-Xbatch -XX:CompileThresholdScaling=0.005 -XX:+PrintCompilation -XX:CompileCommand=quiet -XX:CompileCommand=exclude,Folding::* "
	for name, flags := range map[string]string{"folded": "", "unfolded": "-XX:+StressIGVN", "unfolded without AVX": "-XX:+StressIGVN -XX:StressSeed=1 -XX:UseAVX=0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			results, log := run(t, c2Flags+flags)
			for i := range min(len(results), len(expected)) {
				if results[i] != expected[i] {
					t.Errorf("got %s, expected %s", results[i], expected[i])
				}
			}
			compiled := map[string]bool{}
			for _, match := range regexp.MustCompile(`(?m) 4 +(Rule\d+)::apply \(\d+ bytes\)$`).FindAllStringSubmatch(log, -1) {
				compiled[match[1]] = true
			}
			if len(results) != len(expected) || len(compiled) != p.methodCount {
				t.Errorf("of %d methods, %d ran and c2 compiled %d", p.methodCount, len(results)-1, len(compiled))
			}
		})
	}
}
