package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A dimension is one way in which a program can be large.
type dimension struct {
	name     string
	baseline int
	flags    string
	build    func(t testing.TB, name string, size int) (args []string)
}

const (
	onlyC1 = "-Xcomp -XX:TieredStopAtLevel=1 -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Huge::huge"
	onlyC2 = "-Xbatch -XX:CompileThresholdScaling=0.01 -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Huge::huge"
)

// Ten times the usual size of a method is just under 64 KB.
var dimensions = []dimension{
	{"classes", 5000, "", newCopiesBuilder("Flat")},
	{"implementors", 500, "", newCopiesBuilder("Flat")},
	{"superclasses", 100, "-Xss64m", newCopiesBuilder("Deep")},
	{"superinterfaces", 100, "-Xss64m", newCopiesBuilder("Face", "Faced")},
	{"threads", 1000, "", newCopiesBuilder()},
	{"megabytes", 410, "-Xmx6g", newCopiesBuilder()},
	{"arithmetic-c1", 450, onlyC1, arithmetic},
	{"arithmetic-c2", 450, onlyC2, arithmetic},
	{"branches-c1", 310, onlyC1, branches},
	{"branches-c2", 310, onlyC2, branches},
	{"loops-c1", 170, onlyC1, loops},
	{"loops-c2", 170, onlyC2, loops},
	{"calls-c1", 170, onlyC1, calls},
	{"calls-c2", 170, onlyC2, calls},
	{"locals-c1", 180, onlyC1, locals},
	{"locals-c2", 180, onlyC2, locals},
}

var (
	arithmetic = newHugeMethodBuilder("s = s * 31 + (x ^ #) >> 1;")
	branches   = newHugeMethodBuilder("if ((s + x & 4) == 0) s += #; else s ^= x;")
	loops      = newHugeMethodBuilder("for (int i = 0; i < a.length; i++) s += a[i] ^= x + #;")
	calls      = newHugeMethodBuilder("try { s += new int[] {small(s, x + #)}[0]; } catch (ArithmeticException e) { s++; }")
	locals     = newHugeMethodBuilder("int v# = s + x; if ((v# & 1) == 0) s += small(v#, 2);")
)

// newCopiesBuilder builds testdata/Large.java, with a jar of numbered copies of some of its classes.
func newCopiesBuilder(families ...string) func(testing.TB, string, int) []string {
	return func(t testing.TB, name string, size int) []string {
		classes := compileJava(t, "testdata/Large.java")
		var entries []string
		for _, family := range families {
			template := readFile(t, filepath.Join(classes, family+"00001.class"))
			for i := 1; i <= size; i++ {
				number := strings.NewReplacer("00001", fmt.Sprintf("%05d", i), "00000", fmt.Sprintf("%05d", i-1))
				entries = append(entries, number.Replace(family+"00001.class"), number.Replace(template))
			}
		}
		return []string{"-cp", classes + ":" + writeFile(t, "copies.jar", buildJar(entries...)), "Large", name, fmt.Sprint(size)}
	}
}

// newHugeMethodBuilder builds a hot method that repeats a statement.
func newHugeMethodBuilder(statement string) func(testing.TB, string, int) []string {
	return func(t testing.TB, _ string, size int) []string {
		return []string{"-cp", compileJava(t, writeFile(t, "Huge.java", `class Huge {
			static int small(int s, int x) { return s / (x & 63); }
			static int huge(int x, int[] a) { int s = x; `+repeatNumbered(statement, size)+` return s; }
			public static void main(String[] args) {
				long sum = 0;
				for (int x = 0; x < 200; x++) sum += huge(x, new int[3]);
				System.out.println(sum);
			}}`)), "Huge"}
	}
}

// BenchmarkScale gives the CPU time and peak memory of each dimension, at its usual size and at
// ten times that. Size 1 shows what part of them is start-up.
func BenchmarkScale(b *testing.B) {
	for _, d := range dimensions {
		for _, size := range []int{1, d.baseline, 10 * d.baseline} {
			b.Run(fmt.Sprint(d.name, "/", size), func(b *testing.B) {
				args := append(strings.Fields(d.flags), d.build(b, d.name, size)...)
				expected := mustRun(b, slices.Concat([]string{jdkToolPath("java"), "-XX:+UseSerialGC", "-XX:InitialRAMPercentage=25"}, args)...)
				measureProcess(b, args, regexp.MustCompile("^"+regexp.QuoteMeta(expected)+"$"))
			})
		}
	}
}

// measureProcess reports the least CPU time and peak memory of runs of gvm, whose output must match expected.
func measureProcess(b *testing.B, args []string, expected *regexp.Regexp) {
	var millis, megabytes []float64
	for b.Loop() {
		resetPeakMemory(b)
		cmd := exec.Command(gvm, args...)
		cmd.Env = buildEnvironment()
		if actual, err := cmd.CombinedOutput(); err != nil || !expected.Match(actual) {
			b.Fatalf("%v: got %.2000s, expected %s", err, actual, expected)
		}
		usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
		millis, megabytes = append(millis, float64(usage.Utime.Nano()+usage.Stime.Nano())/1e6), append(megabytes, float64(usage.Maxrss)/1024)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Min(millis), "cpu-ms")
	b.ReportMetric(slices.Min(megabytes), "peak-MB")
}

// resetPeakMemory resets this process's peak resident size, which a child process would inherit.
func resetPeakMemory(b *testing.B) {
	debug.FreeOSMemory()
	requireNoError(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
}
