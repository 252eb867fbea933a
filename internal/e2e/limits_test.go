package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A resourceLimit is one of those in docs/limits.md that a running program can reach.
type resourceLimit struct {
	resource, flags string // resource is the argument of testdata/Endless.java
	errorPattern    string
	isExpensive     bool // only the benchmark reaches it
}

const handlesExhausted = "OutOfMemoryError: too many static fields, constants and interned strings"

var resourceLimits = []resourceLimit{
	{resource: "frames", errorPattern: `StackOverflowError after \d{5,}`},
	{resource: "reflection", flags: "-Xss256m -Dsun.reflect.inflationThreshold=1000000 -Djdk.reflect.useNativeAccessorOnly=true", errorPattern: `StackOverflowError after (999\d|10000)`},
	{resource: "heap", flags: "-Xmx64m", errorPattern: `OutOfMemoryError: Java heap space after \d+`},
	{resource: "array", errorPattern: "OutOfMemoryError: Requested array size exceeds VM limit after 0"},
	{resource: "threads", errorPattern: `OutOfMemoryError: unable to create native thread.* after 499\d\d`, isExpensive: true},
	{resource: "Heir", errorPattern: `OutOfMemoryError: Metaspace after \d+`, isExpensive: true},
	{resource: "Statics", errorPattern: handlesExhausted + ` after \d+`, isExpensive: true},
	{resource: "strings", flags: "-Xmx2g", errorPattern: handlesExhausted + ` after 15[67]\d{5}`, isExpensive: true},
}

// compileEndless compiles Endless.java with the classes that it defines repeatedly: one with a long vtable, and one
// with many static fields.
func compileEndless(t testing.TB) (classes string) {
	return compileJava(t, "testdata/Endless.java", writeFile(t, "Wide.java",
		"class Wide {"+repeatNumbered("void m#() {}", 20_000)+"} class Heir extends Wide {} class Statics {"+repeatNumbered("static Object f#;", 20_000)+"}"))
}

func (l resourceLimit) formatArguments(classes string) []string {
	return append(strings.Fields(l.flags), "-cp", classes, "Endless", l.resource)
}

func (l resourceLimit) outputPattern() string { return `^java.lang.` + l.errorPattern + `\nPT1H\n$` }

func TestProgramContinuesAfterResourceExhaustion(t *testing.T) {
	t.Parallel()
	classes := compileEndless(t)
	for _, l := range resourceLimits {
		if !l.isExpensive {
			assertMatches(t, mustRun(t, append([]string{gvm}, l.formatArguments(classes)...)...), l.outputPattern())
		}
	}
}

// BenchmarkResourceExhaustion gives the CPU time and peak memory that it takes to reach each limit.
func BenchmarkResourceExhaustion(b *testing.B) {
	classes := compileEndless(b)
	for _, l := range resourceLimits {
		b.Run(l.resource, func(b *testing.B) {
			measureProcess(b, l.formatArguments(classes), regexp.MustCompile(l.outputPattern()))
		})
	}
}

func TestDeepHierarchyOverflowsSmallStack(t *testing.T) {
	t.Parallel()
	args := newCopiesBuilder("Deep")(t, "superclasses", 1000)
	actual := command{args: slices.Concat([]string{gvm, "-Xss256k"}, args)}.run(t)
	if actual.Status != 1 || !strings.HasPrefix(actual.Stderr, `Exception in thread "main" java.lang.StackOverflowError`) {
		t.Errorf("exit status %d after %.500s", actual.Status, actual.Stderr)
	}
	if actual, expected := mustRun(t, append([]string{gvm}, args...)...), fmt.Sprintln(1999*2000/2+1000*2000); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestOversizedMethodStaysInC1(t *testing.T) {
	t.Parallel()
	args := locals(t, "", 1800)
	run := func(args []string) string {
		return mustRun(t, slices.Concat([]string{gvm, "-XX:+PrintCompilation"}, strings.Fields(onlyC2), args)...)
	}
	log := run(args)
	assertContainsTemplates(t, log, "3 Huge::huge (~ bytes)\n", "4 Huge::huge (~ bytes) COMPILE SKIPPED: too large to optimize", mustRun(t, append([]string{jdkToolPath("java")}, args...)...))
	assertNoMatch(t, log, "made not entrant", run(locals(t, "", 10)))
	assertMatches(t, log, skippedLine.String()) // the positive control for the random programs, which expect no such line
}
