package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"gvm/internal/testsupport/randprog"
)

var (
	programCount  = flag.Int("programs", 60, "how many random Java programs to run")
	bytecodeCount = flag.Int("bytecodes", 100, "how many random class files to run")
	firstSeed     = flag.Int("seed", 0, "the seed of the first random program")
	keepDirectory = flag.String("keep", "", "a directory in which to leave the random programs")
)

// batchSize programs share one run of javac, and one process for each mode.
const batchSize = 500

const (
	// checkedFlags make an internal error of a compiler fatal, and log the compilations that are skipped.
	// callTests stays interpreted, so that the generated methods are compiled separately and with unknown arguments.
	checkedFlags = "-XX:+VerifyIR -XX:+PrintCompilation -XX:CompileCommand=quiet -XX:CompileCommand=exclude,P*::callTests"
	// eagerFlags have c2 compile a method after 25 calls, and a loop after 200 iterations.
	eagerFlags = "-Xbatch -XX:CompileThresholdScaling=0.005 -XX:+VerifyDependencies " + checkedFlags
)

// A batchMode is a set of VM flags to run a batch with.
type batchMode struct{ name, flags string }

var (
	plainC2Mode = batchMode{"c2", eagerFlags}

	// Every batch runs in each of commonModes, and in one of rotatingModes.
	commonModes = []batchMode{
		{"interpreter", "-Xint"},
		{"c1", eagerFlags + " -XX:TieredStopAtLevel=3"},
		plainC2Mode,
		{"StressGCM and StressIGVN", eagerFlags + " -XX:+StressGCM -XX:+StressIGVN"},
	}
	rotatingModes = []batchMode{
		{"no profile", eagerFlags + " -XX:-TieredCompilation"},
		{"DeoptimizeALot", eagerFlags + " -XX:+DeoptimizeALot"},
		{"no AVX and shifted references", eagerFlags + " -XX:UseAVX=0 -Xms3g -Xmn8m"},
		{"StressGCM", eagerFlags + " -XX:+StressGCM"},
		{"GCALot", eagerFlags + " -XX:+GCALot"},
		{"StressIGVN", eagerFlags + " -XX:+StressIGVN"},
		{"background compilation", "-XX:CompileThresholdScaling=0.001 -XX:ReservedCodeCacheSize=1m -XX:+VerifyIR -XX:+PrintCompilation"},
		{"GCALotAtAllSafepoints", eagerFlags + " -XX:+GCALotAtAllSafepoints"},
	}
)

func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	runRandomBatches(t, *programCount, func(t *testing.T, first, count int) string {
		var source strings.Builder
		for seed := first; seed < first+count; seed++ {
			source.WriteString(randprog.GenerateJava(seed))
		}
		return compileWithSupport(t, source.String())
	})
}

func TestRandomBytecode(t *testing.T) {
	t.Parallel()
	runRandomBatches(t, *bytecodeCount, func(t *testing.T, first, count int) string {
		classes := compileWithSupport(t, "")
		for seed := first; seed < first+count; seed++ {
			writeTree(t, classes, randprog.FormatClassName(seed)+".class", string(randprog.GenerateBytecode(seed)))
		}
		return classes
	})
}

// compileWithSupport compiles source and the support classes. The directory that it returns has the sources too.
func compileWithSupport(t *testing.T, source string) (classes string) {
	sources := t.TempDir()
	requireNoError(t, os.CopyFS(sources, randprog.SupportSources))
	writeTree(t, sources, "java/Programs.java", source)
	classes = compileJava(t, must(filepath.Glob(filepath.Join(sources, "java", "*.java")))...)
	requireNoError(t, os.CopyFS(classes, os.DirFS(sources)))
	return classes
}

// runRandomBatches expects HotSpot's results in each mode, for total programs that buildBatch puts in directories.
func runRandomBatches(t *testing.T, total int, buildBatch func(t *testing.T, first, count int) (classes string)) {
	vm := selectVM(t)
	var counts compilationCounts
	t.Cleanup(func() { counts.assertSufficient(t, total) }) // after the parallel subtests
	for done := 0; done < total; done += batchSize {
		first, count := *firstSeed+done, min(batchSize, total-done)
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			b := batch{vm: vm, classes: buildBatch(t, first, count), first: first, count: count}
			if *keepDirectory != "" {
				requireNoError(t, os.CopyFS(filepath.Join(*keepDirectory, t.Name()), os.DirFS(b.classes)))
			}
			b.recordExpectedResults(t)
			for _, mode := range append([]batchMode{rotatingModes[first/batchSize%len(rotatingModes)]}, commonModes...) {
				log := b.assertResults(t, mode)
				if mode == plainC2Mode {
					counts.addLog(log)
				}
			}
			if done == 0 {
				b.assertResultsWithPrintIR(t)
			}
		})
	}
}

// assertResultsWithPrintIR runs the first few programs with the IR printer, which must not change their results.
func (b batch) assertResultsWithPrintIR(t *testing.T) {
	b.count = min(b.count, 3)
	log := b.assertResults(t, batchMode{"PrintIR", eagerFlags + " -XX:+PrintIR -XX:+PrintInlining -XX:TraceFilter=P*::*"})
	if b.count == 3 && !strings.Contains(log, "frequency") {
		t.Errorf("-XX:+PrintIR printed no basic block:\n%.3000s", log)
	}
}

var c2LogLine = regexp.MustCompile(`(?m)^ +\d+ +\d+ (.).* 4 +(P\d+)::.*bytes\)(.*)$`)

// compilationCounts are the numbers of programs with a standard c2 compilation, an OSR one, and an invalidated one.
type compilationCounts struct {
	mutex                      sync.Mutex
	compiled, osr, invalidated int
}

// addLog counts the programs in the -XX:+PrintCompilation output of one batch.
func (c *compilationCounts) addLog(log string) {
	compiled, osr, invalidated := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, line := range c2LogLine.FindAllStringSubmatch(log, -1) {
		program, suffix := line[2], line[3]
		switch {
		case strings.Contains(suffix, "made not entrant"):
			invalidated[program] = true
		case suffix != "":
		case line[1] == "%":
			osr[program] = true
		default:
			compiled[program] = true
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.compiled, c.osr, c.invalidated = c.compiled+len(compiled), c.osr+len(osr), c.invalidated+len(invalidated)
}

func (c *compilationCounts) assertSufficient(t *testing.T, total int) {
	t.Logf("of %d programs, c2 compiled %d, entered a loop of %d, and invalidated code of %d", total, c.compiled, c.osr, c.invalidated)
	if total >= 60 && !t.Failed() && (c.compiled < total*9/10 || c.osr < total/8 || c.invalidated < total/5) {
		t.Error("too few programs reached c2, OSR or deoptimization")
	}
}
