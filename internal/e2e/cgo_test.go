package e2e

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func isDynamicallyLinked(t *testing.T, path string) bool {
	binary, err := elf.Open(path)
	requireNoError(t, err)
	defer binary.Close()
	return binary.Section(".interp") != nil
}

// TestBuildWithCgo runs the binary of a plain go install. There the C library creates the threads and
// shares the address space, and signals arrive through another trampoline of Go's runtime.
func TestBuildWithCgo(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("cgo needs gcc on PATH")
	}
	binary := filepath.Join(t.TempDir(), "gvm")
	requireNoError(t, buildGVM(binary, withCgo))
	if isDynamicallyLinked(t, gvm) || !isDynamicallyLinked(t, binary) {
		t.Fatal("expected a static binary without cgo, and a dynamically linked one with it")
	}
	programs := []string{
		"deopt/ImplicitTraps", "jit/ShrunkMapping", // SIGSEGV, SIGFPE and SIGBUS in generated code
		"deopt/StackOverflowCompiled", "lang/SignalHooks", "cha/SpinningThread",
	}
	sources := []string{"testdata/faults/Host.java"}
	for _, name := range programs {
		sources = append(sources, "testdata/programs/"+name+".java")
	}
	classes := compileJava(t, sources...)
	for _, name := range programs {
		args := []string{"-cp", classes, filepath.Base(name)}
		expected := command{args: append([]string{jdkToolPath("java")}, args...)}.run(t)
		for _, flags := range []string{"-Xbatch", "-Xms3g -XX:CompileThresholdScaling=0.05"} {
			assertSameResult(t, name+" "+flags, expected, command{args: slices.Concat([]string{binary}, strings.Fields(flags), args)}.run(t))
		}
	}

	// The code cache must lie below 2 GB, wherever the kernel has put the C library's heap.
	for range 20 {
		assertMatches(t, mustRun(t, binary, "-Xbatch", "-cp", classes, "Host", "maps"), `(?m)^[1-7]\w{7}-[1-7]\w{7} r-xs .*gvm code cache`)
	}
	assertMatches(t, mustRun(t, "bash", "-c", `ulimit -v 3145728 && exec "$@"`, "bash", binary, "-cp", classes, "Host", "limits"), `^\d+ MB`)
}
