package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A program is testdata/programs/AREA/Name.java, or Name/Main.java with packages
// beside it. In the first two lines, "// flags: ..." adds VM flags, and "// jdk: 21" names
// the oldest JDK that can run it. Name.stdin is its input.
type program struct {
	area, name    string
	source        string
	classes, main string
	flags         []string
	release       int // the Java release that it is compiled for
	stdin         []byte
}

var (
	compilerAreas = []string{"cha", "deopt", "jit"} // the programs about speculation
	nativeAreas   = []string{"lang", "system"}      // those that reach the most natives
)

// modes are the ways to run a program. A stress mode names the areas that it is for,
// and is left out by -short; any other mode is for every program.
var modes = []struct {
	name, flags string
	stressAreas []string
}{
	{"default", "", nil},
	{"eager", "-Xbatch -XX:CompileThresholdScaling=0.05 -XX:+VerifyDependencies", nil},
	{"c1", "-Xcomp -XX:TieredStopAtLevel=3", compilerAreas},
	{"c2", "-Xcomp -XX:-TieredCompilation", compilerAreas},
	{"stress", "-Xbatch -XX:CompileThresholdScaling=0.05 -XX:+StressGCM -XX:+StressIGVN", compilerAreas},
	{"deopt", "-Xbatch -XX:+DeoptimizeALot", compilerAreas},
	{"gc", "-Xbatch -XX:+GCALot", compilerAreas},
	{"shifted-baseline", "-Xbatch -Xms3g -Xmn8m -XX:UseAVX=0 -XX:-UseCHA", compilerAreas},
	{"safepoints", "-XX:+GCALotAtAllSafepoints", nativeAreas},
}

func findPrograms(t *testing.T) (programs []*program) {
	root, err := filepath.Abs("testdata/programs")
	requireNoError(t, err)
	files, _ := filepath.Glob(filepath.Join(root, "*", "*.java"))
	mains, _ := filepath.Glob(filepath.Join(root, "*", "*", "Main.java"))
	for _, file := range slices.Concat(files, mains) {
		p := &program{source: file, main: strings.TrimSuffix(filepath.Base(file), ".java"), classes: t.TempDir(), release: 17}
		if slices.Contains(mains, file) {
			p.source = filepath.Dir(file)
		}
		p.area, p.name = filepath.Base(filepath.Dir(p.source)), strings.TrimSuffix(filepath.Base(p.source), ".java")
		for _, line := range strings.SplitN(readFile(t, file), "\n", 3)[:2] {
			if flags, ok := strings.CutPrefix(line, "// flags:"); ok {
				p.flags = strings.Fields(flags)
			} else if release, ok := strings.CutPrefix(line, "// jdk: "); ok {
				p.release = must(strconv.Atoi(release))
			}
		}
		if p.release > jdkRelease {
			continue
		}
		p.stdin, _ = os.ReadFile(strings.TrimSuffix(file, ".java") + ".stdin") // most have none
		programs = append(programs, p)
	}
	return programs
}

func (p *program) run(t *testing.T, vm ...string) processResult {
	return command{args: slices.Concat(vm, p.flags, []string{"-cp", p.classes, p.main}), stdin: p.stdin}.run(t)
}

// TestPrograms expects the output and exit status that HotSpot gives.
func TestPrograms(t *testing.T) {
	t.Parallel()
	programs := findPrograms(t)
	var compile []string
	for _, p := range programs {
		compile = append(compile, p.source, p.classes, strconv.Itoa(p.release))
	}
	compileEach(t, compile...)

	for _, p := range programs {
		t.Run(p.area+"/"+p.name, func(t *testing.T) {
			t.Parallel()
			expected := p.run(t, jdkToolPath("java"))
			if expected.Stdout == "" {
				t.Fatalf("the program prints nothing on HotSpot:\n%s", expected.Stderr)
			}
			for _, mode := range modes {
				if mode.stressAreas != nil && (testing.Short() || !slices.Contains(mode.stressAreas, p.area)) {
					continue
				}
				actual := p.run(t, append([]string{gvm}, strings.Fields(mode.flags)...)...)
				assertSameResult(t, mode.name+" ("+mode.flags+")", expected, actual)
			}
			if p.area == "system" { // each JDK has natives of its own there
				for _, home := range findOtherJDKs() {
					assertSameResult(t, home, p.run(t, filepath.Join(home, "bin", "java")), p.run(t, "env", "JAVA_HOME="+home, gvm))
				}
			}
		})
	}
}
