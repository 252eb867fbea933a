package e2e

import (
	"regexp"
	"strings"
	"testing"

	"gvm/internal/compilers/masm"
)

// findLastGraph returns the last graph that -XX:+PrintIR has printed of a method after a pass.
func findLastGraph(t *testing.T, dump, method, pass string) string {
	t.Helper()
	graphs := regexp.MustCompile(`(?s)IR of Optimizations::`+method+` \(c2 #\d+\) after `+pass+`\n(.*?)\n\n`).FindAllStringSubmatch(dump, -1)
	if len(graphs) == 0 {
		t.Fatalf("c2 has not compiled %s", method)
	}
	return graphs[len(graphs)-1][1]
}

func TestEachOptimizationFires(t *testing.T) {
	t.Parallel()
	classes := compileJava(t, "testdata/Optimizations.java")
	expected := mustRun(t, jdkToolPath("java"), "-cp", classes, "Optimizations")
	dump := runClass(t, classes, "Optimizations", "-XX:+VerifyIR", "-XX:+PrintIR", "-XX:+TraceDependencies", "-Xbatch", "-XX:CompileCommand=dontinline,Optimizations::oneCaller",
		"-XX:CompileCommand=blackhole,Optimizations::consume")
	assertMatchesInOrder(t, dump, `Failed dependency of type constant_field\n  context = Optimizations\n  field   = scale\n`, regexp.QuoteMeta(expected))

	vectorLoops := 0
	if masm.DetectCPU(false).GetFeatures().Vectors {
		vectorLoops = 1
	}
	for _, c := range []struct {
		what, method, pattern string
		count                 int
	}{
		{"range checks become predicates", "window", `\[range_check\]`, 0},
		{"the loop is unrolled four times", "window", `Mul int v\d+ 7`, 4 + 1},
		{"so is one that counts down", "downward", `Mul int v\d+ 7`, 4 + 1},
		{"charAt's own checks become predicates", "letters", `\[unstable_if\].*?  \S*StringLatin1::charAt`, 0},
		{"the last trip's store is not loaded again", "runningMaximum", `(?s)Phi.*Load int.*Load int`, 0},
		{"nor is a field that both branches store", "steps", `(?s)Phi.*Load int`, 0},
		{"a test of parity is one of a bit", "parity", `And int v\d+ 1\b`, 1},
		{"a remainder of doubles stays in compiled code", "wrapped", `IntrinsicStub`, 1},
		{"the loop is vectorized", "add", `VectorLoop`, vectorLoops},
		{"a short loop has no poll", "add", `Poll`, 0},
		{"a loop that copies keeps its poll", "shifts", `Poll`, 1},
		{"a long vector loop polls between strips", "addLong", `(?s)VectorLoop.*Poll.*Poll`, vectorLoops},
		{"an outer loop's array variable gets a type, so its range checks go", "nested", `(?s)Phi.*\[range_check\]`, 0},
		{"a blackhole's argument is computed", "consumed", `(?s)Mul int v\d+ 77.*Blackhole`, 1},
		{"onSpinWait is a fence", "spins", `Fence`, 1},
		{"the load leaves the loop", "invariant", `(?s)Load int.*Phi`, 1},
		{"the array is allocated only where it escapes", "rarelyEscapes", `(?s)If .*NewArray`, 1},
		{"and is never read", "rarelyEscapes", `Load`, 0},
		{"the box is gone", "boxes", `Box|Call`, 0},
		{"a lock that is held is not taken again", "reenters", `= Lock`, 1},
		{"a multiplication does the division", "divides", `Div`, 0},
		{"an unpredictable branch is a conditional move", "larger", `Select`, 1},
		{"the static field is a constant", "scaled", `Mul int v\d+ 3`, 1},
		{"the shared routine sees three classes", "shared", `table\(`, 3},
		{"a caller of it sees only its own", "oneCaller", `table\(`, 1},
	} {
		graph := findLastGraph(t, dump, c.method, "lower")
		if actual := len(regexp.MustCompile(c.pattern).FindAllString(graph, -1)); actual != c.count {
			t.Errorf("%s: %s has %d of %q, expected %d:\n%s", c.what, c.method, actual, c.pattern, c.count, strings.TrimSpace(graph))
		}
		// A pattern that matches no graph at all would pass whatever c2 does.
		parsed := findLastGraph(t, dump, c.method, "merge_blocks")
		if c.count == 0 && !strings.Contains(c.pattern, "VectorLoop") && !regexp.MustCompile(c.pattern).MatchString(parsed) {
			t.Errorf("%s: %s has no %q before it is optimized either:\n%s", c.what, c.method, c.pattern, parsed)
		}
	}
}

func TestDontCompileHugeMethods(t *testing.T) {
	t.Parallel()
	classes := compileJava(t, writeFile(t, "Huge.java", `public class Huge {
		static int huge(int n) { `+strings.Repeat("n = n * 3 + 1;", 1400)+` return n; }
		public static void main(String[] args) { for (int i = 0; i < 100; i++) huge(i); }
	}`))
	defaultLog := runClass(t, classes, "Huge", "-XX:+PrintCompilation")
	assertMatches(t, defaultLog, `Huge::huge \(8402 bytes\)`)
	assertNoMatch(t, runClass(t, classes, "Huge", "-XX:+PrintCompilation", "-XX:+DontCompileHugeMethods"), `Huge::huge`, defaultLog)
}
