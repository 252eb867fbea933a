package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

// dependencyFailurePattern matches the failure of a dependency of c2's code for the method hot.
func dependencyFailurePattern(kind, witness string) string {
	return `Failed dependency of type ` + kind + `\n(  .*\n)*?  witness = .*` + witness + `.*\n  code: nmethod.* 4 +\S+::hot`
}

func inliningPattern(method string) string {
	return `@ \d+ +Mechanisms\$` + method + ` \(\d+ bytes\) +(inline|accessor)`
}

const (
	hotByC2              = ` 4 +\S+::hot \(\d+ bytes\)\n`
	hotRecompiledByC2    = `(?s:4 +\S+::hot[^\n]*made not entrant.*)4 +\S+::hot (@ \d+ )?\(\d+ bytes\)\n`
	resultPattern        = `(?m)^= .*$`
	boxAllocationPattern = `object <\w+> of type 'Mechanisms\$Box' allocated`
)

// A positiveControl returns a log that does have what a test expects to be absent from testLog.
type positiveControl func(testLog string, run func(program, flags string) string) string

// runInstead returns a control that runs program with flags, and then replaces pairs of old and new names in its log.
func runInstead(program, flags string, oldAndNewNames ...string) positiveControl {
	return func(_ string, run func(program, flags string) string) string {
		return strings.NewReplacer(oldAndNewNames...).Replace(run(program, flags))
	}
}

// mechanisms name a class of Mechanisms.java, and what its run must log, in order.
var mechanisms = []struct {
	name, program, flags string
	expected             []string
	absent               []string        // patterns that must not match the log
	control              positiveControl // for never
}{
	{name: "leaf_type folds a type test", program: "LeafCast", expected: []string{resultPattern, dependencyFailurePattern("leaf_type", `\$B`)}},
	{name: "a unique subtype folds a type test", program: "AbstractCast", expected: []string{resultPattern, dependencyFailurePattern("abstract_with_unique_concrete_subtype", `\$C`)}},
	{name: "a lambda is an implementor", program: "Implementor lambda", expected: []string{hotByC2, inliningPattern("Only::f"), resultPattern, dependencyFailurePattern("unique_implementor", "Lambda")}},
	{name: "a proxy is an implementor", program: "Implementor proxy", expected: []string{hotByC2, inliningPattern("Only::f"), resultPattern, dependencyFailurePattern("unique_implementor", "Proxy")}},
	{
		name: "a default method is unique until another is inherited", program: "Default",
		expected: []string{hotByC2, inliningPattern(`Default\$I::f`), resultPattern, resultPattern, dependencyFailurePattern("unique_concrete_method", `\$B`)},
		absent:   []string{dependencyFailurePattern(`\w+`, "Harmless")}, control: runInstead("Default", "", "Default$B", "Default$Harmless"),
	},
	{name: "a call site's target is a constant", program: "Site", expected: []string{resultPattern, dependencyFailurePattern("call_site_target_value", "MutableCallSite")}},
	{
		name: "a running frame is evicted", program: "Evicted",
		expected: []string{resultPattern, dependencyFailurePattern("unique_concrete_method", `\$B`), `DEOPT PACKING.*\n.*\n.*VFrame 0 .*Evicted.inner.*\n.*VFrame 1 .*Evicted.hot`},
	},
	{
		name: "without CHA nothing is assumed", program: "Evicted", flags: "-XX:-UseCHA", expected: []string{hotByC2, inliningPattern(`Evicted\$A::f`), "reason=class_check"},
		absent: []string{"Failed dependency"}, control: runInstead("Evicted", ""),
	},
	{
		name: "four receivers are inlined, and a fifth traps", program: "TypeSwitch",
		expected: []string{hotByC2, `(?s)(` + inliningPattern(`[\w$]+::f`) + `.*?){4}`, resultPattern, `UNCOMMON TRAP method=\S+TypeSwitch.hot.* reason=bimorphic`, hotByC2},
	},
	{
		name: "CHA closes a type switch", program: "Closed",
		expected: []string{hotByC2, `(?s)(` + inliningPattern(`[\w$]+::f`) + `.*?){3}`, resultPattern, dependencyFailurePattern("exclusive_concrete_subtypes", `\$D`), hotByC2},
		absent:   []string{"reason=bimorphic"}, control: runInstead("Closed", "-XX:-UseCHA"),
	},
	{
		name: "classes that inherit a method share a test", program: "Inherited",
		expected: []string{hotByC2, inliningPattern(`Inherited\$A::f`) + `.*(\n.*TypeProfile.*){4}\n`, resultPattern},
		absent:   []string{`UNCOMMON TRAP method=\S+Inherited.hot`}, control: runInstead("TypeSwitch", "", "TypeSwitch", "Inherited"),
	},
	{
		name: "a calling context has its own profile", program: "Context",
		expected: []string{
			`UNCOMMON TRAP method=\S+Context.shared.* reason=tenured`, hotByC2 + `.*::shared.*\n.*\$A::f.*\n.*TypeProfile \((99999/99999|100000/100000) `,
			`UNCOMMON TRAP method=\S+Context.shared.* reason=class_check`, `UNCOMMON TRAP method=\S+Context.shared.* reason=tenured`,
			hotByC2 + `.*::shared.*\n.*\$B::f.*\n.*TypeProfile \((99999/99999|100000/100000) `,
		},
	},
	{
		name: "objects are rebuilt", program: "Scalars",
		expected: []string{resultPattern, `reason=unstable_if.*\nREALLOC OBJECTS.*\n( +object .*(Box|\[J)' allocated.*\n){3}DEOPT PACKING.*\n.*\n.*Scalars.inner.*\n.*Scalars.hot`},
	},
	{name: "rebuilding collects", program: "FullHeap garbage", flags: "-Xmx8m -Xlog:gc", expected: []string{hotByC2, resultPattern, `Pause Full.*\n(.*made not entrant.*\n)?UNCOMMON TRAP method=\S+FullHeap.hot.*\nREALLOC.*\n.*` + boxAllocationPattern}},
	{
		name: "rebuilding runs out of memory", program: "FullHeap live", flags: "-Xmx8m", expected: []string{hotByC2, resultPattern, ` 4 +\S+::hot .*made not entrant`, "= -1 false"},
		absent: []string{boxAllocationPattern}, control: runInstead("FullHeap garbage", "-Xmx8m"),
	},
	{
		name: "a failing site stops speculating", program: "KeepsFailing",
		expected: []string{resultPattern, `UNCOMMON TRAP method=\S+KeepsFailing.hot`, hotByC2, "= settled"},
		absent:   []string{`(?s:= settled.*) [34] +\S+::hot`, `(?s:= settled.*)KeepsFailing.hot.* action=[^n]`},
		// The phase before the marker has both compilations and traps.
		control: func(testLog string, _ func(string, string) string) string { return "= settled\n" + testLog },
	},
	{
		name: "a small code cache is reclaimed", program: "MuchCode", flags: "-XX:ReservedCodeCacheSize=256k -XX:CompileThresholdScaling=0.01 -XX:TraceFilter=Mechanisms$MuchCode::*",
		expected: []string{hotByC2, resultPattern, `::hot .*made not entrant`, resultPattern, ` 4 +\S+::late \(\d+ bytes\)\n`},
	},
	{name: "a long loop gets its poll back", program: "LongLoop", expected: []string{hotByC2, resultPattern, `UNCOMMON TRAP method=\S+LongLoop.hot.* reason=loop_trip_count`, ` 4 +\S+::hot .*bytes\)\n`, resultPattern}},
	{
		name: "UseCountedLoopSafepoints", program: "LongLoop", flags: "-XX:+UseCountedLoopSafepoints", expected: []string{hotByC2, resultPattern, resultPattern},
		absent: []string{`loop_trip_count`}, control: runInstead("LongLoop", ""),
	},
	{
		name: "a running frame keeps no class loaded", program: "RunningPlugin",
		expected: []string{`% .* 4 +\S+::hot @.*\n.*Plugin\S*::applyAsInt.* inline`, `::hot @.*made not entrant: unloaded`, "unloaded: true", `DEOPT PACKING`, resultPattern},
	},
	{
		name: "PerMethodRecompilationCutoff", program: "LongLoop", flags: "-XX:PerMethodRecompilationCutoff=0 -XX:CompileThresholdScaling=0.01",
		expected: []string{`4 +\S+::hot.*made not entrant`, resultPattern},
		absent:   []string{hotRecompiledByC2}, control: runInstead("LongLoop", "-XX:CompileThresholdScaling=0.01"),
	},
	{
		name: "PerBytecodeRecompilationCutoff", program: "LongLoop", flags: "-XX:PerBytecodeRecompilationCutoff=0 -XX:CompileThresholdScaling=0.01",
		expected: []string{`4 +\S+::hot.*made not entrant`, resultPattern},
		absent:   []string{hotRecompiledByC2}, control: runInstead("LongLoop", "-XX:CompileThresholdScaling=0.01"),
	},
	{
		name: "without tiers c1 is not used", program: "Busy", flags: "-XX:-TieredCompilation", expected: []string{hotByC2},
		absent: []string{`(?m)^ +\d+ +\d+ .{5,8} 3 `}, control: runInstead("Busy", ""),
	},
	{
		name: "higher thresholds are not reached", program: "Busy", flags: "-XX:CompileThresholdScaling=10", expected: []string{` 3 +\S+::hot`},
		absent: []string{hotByC2}, control: runInstead("Busy", ""),
	},
	{
		name: "no stress", program: "Busy", flags: "-Xlog:gc", expected: []string{hotByC2},
		absent: []string{"Pause", "mode=0"}, control: runInstead("Busy", "-Xlog:gc -XX:+GCALot -XX:+DeoptimizeALot"),
	},
	{name: "DeoptimizeALot", program: "Busy", flags: "-XX:+DeoptimizeALot", expected: []string{`DEOPT UNPACKING.* mode=0`}},
	{name: "GCALot", program: "Busy", flags: "-XX:+GCALot -Xlog:gc", expected: []string{hotByC2, `(?s)(Pause.*?){5}`, resultPattern}},
}

// TestMechanisms expects each mechanism to appear in the log, and the program to print what it does on
// HotSpot.
func TestMechanisms(t *testing.T) {
	t.Parallel()
	classes, results := compileJava(t, "testdata/Mechanisms.java"), regexp.MustCompile(resultPattern)
	diagnosticFlags := strings.Fields("-Xbatch -XX:+VerifyIR -XX:+VerifyDependencies -XX:+PrintCompilation -XX:+PrintInlining -XX:+TraceDependencies -XX:+TraceDeoptimization" +
		" -XX:TraceFilter=Mechanisms*::* -XX:CompileCommand=dontinline,*::opaque -XX:CompileCommand=dontinline,Mechanisms*::hot")
	formatArguments := func(program string) []string {
		return append([]string{"-cp", classes}, strings.Fields("Mechanisms$"+program)...)
	}
	for _, m := range mechanisms {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			run := func(program, flags string) string {
				return mustRun(t, slices.Concat([]string{gvm}, diagnosticFlags, strings.Fields(flags), formatArguments(program))...)
			}
			log := run(m.program, m.flags)
			expected := mustRun(t, append([]string{jdkToolPath("java"), "-Xmx8m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"}, formatArguments(m.program)...)...)
			assertMatches(t, expected, resultPattern)
			if diff := cmp.Diff(results.FindAllString(expected, -1), results.FindAllString(log, -1)); diff != "" {
				t.Errorf("answers (-HotSpot +gvm):\n%s", diff)
			}
			if m.absent != nil {
				control := m.control(log, run)
				for _, pattern := range m.absent {
					assertNoMatch(t, log, pattern, control)
				}
			}
			assertMatchesInOrder(t, log, m.expected...)
		})
	}
}

// The test blocks the compiler between its CHA queries and the installation of its code, by not reading its IR
// dump from a pipe that is too small for it. Nothing else may be traced, since any event would wait for the
// dump.
func TestClassLoadDuringCompilation(t *testing.T) {
	t.Parallel()
	dump, stdout, err := os.Pipe()
	requireNoError(t, err)
	defer dump.Close()
	_, err = unix.FcntlInt(stdout.Fd(), unix.F_SETPIPE_SZ, os.Getpagesize())
	requireNoError(t, err)
	cmd := exec.CommandContext(t.Context(), gvm, "-Xbatch", "-XX:-TieredCompilation", "-XX:+PrintIR",
		"-XX:TraceFilter=ConcurrentLoad::hot", "-XX:CompileCommand=dontinline,ConcurrentLoad::hot", "-cp", compileJava(t, "testdata/ConcurrentLoad.java"), "ConcurrentLoad")
	cmd.Stdout = stdout
	stdin, err := cmd.StdinPipe()
	requireNoError(t, err)
	stderr, err := cmd.StderrPipe()
	requireNoError(t, err)
	requireNoError(t, cmd.Start())
	requireNoError(t, stdout.Close())

	log, messages := bufio.NewReaderSize(dump, 100), bufio.NewScanner(stderr)
	for line := ""; !strings.HasPrefix(line, "IR of"); {
		line, err = log.ReadString('\n')
		requireNoError(t, err)
	}
	requireNoError(t, stdin.Close())
	messages.Scan() // the program reports that the class has loaded
	rest, err := io.ReadAll(log)
	requireNoError(t, err)
	messages.Scan()
	if messages.Text() != "40" {
		t.Errorf("hot(new B()) = %q, expected 40", messages.Text())
	}
	requireNoError(t, cmd.Wait())
	assertMatches(t, string(rest), "IR of ConcurrentLoad::hot .* after parse") // it has been compiled again
}
