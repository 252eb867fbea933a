// Package e2e tests the gvm command as users run it. HotSpot is the oracle.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gvm/loader/classpath"
)

var (
	gvm                string // the binary under test
	javaHome           string
	jdkRelease         int // the feature release of the JDK in javaHome
	temporaryDirectory string
)

// verifyIRByDefault builds a gvm that checks c2's graph after every pass, and ends at any internal error of a compiler.
const verifyIRByDefault = "-ldflags=-X gvm/internal/launcher/options.verifyIRDefault=true"

func TestMain(m *testing.M) {
	status, err := runAll(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func runAll(m *testing.M) (status int, err error) {
	javaHome, err = classpath.FindJDK()
	if err != nil {
		return 0, err
	}
	jdkRelease = classpath.Release(javaHome)
	temporaryDirectory, err = os.MkdirTemp("", "gvm-e2e")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(temporaryDirectory)
	gvm = filepath.Join(temporaryDirectory, "gvm")
	flag.Parse()
	linkerFlags := verifyIRByDefault
	if flag.Lookup("test.bench").Value.String() != "" {
		linkerFlags = "-ldflags=" // a benchmark measures the build that users run
	}
	if err := buildGVM(gvm, withoutCgo, linkerFlags); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// The Makefile and the packages build without cgo. A plain go install has it on if there is a C compiler.
const (
	withoutCgo = "CGO_ENABLED=0"
	withCgo    = "CGO_ENABLED=1"
)

// buildGVM builds the command at path.
func buildGVM(path, cgoSetting string, buildFlags ...string) error {
	build := exec.Command("go", slices.Concat([]string{"build", "-o", path}, buildFlags, []string{"gvm/cmd/gvm"})...)
	build.Env = append(os.Environ(), cgoSetting)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building gvm with %s %v: %w\n%s", cgoSetting, buildFlags, err, output)
	}
	return nil
}

// jdkToolPath returns the path of a command of the JDK.
func jdkToolPath(name string) string { return filepath.Join(javaHome, "bin", name) }

// findOtherJDKs returns the supported JDKs in /usr/lib/jvm, other than the one under test.
func findOtherJDKs() (homes []string) {
	for _, version := range []string{"17", "21", "25"} {
		images, _ := filepath.Glob("/usr/lib/jvm/*-" + version + "-*/lib/modules")
		if len(images) > 0 && !strings.Contains(javaHome, "-"+version+"-") {
			homes = append(homes, filepath.Dir(filepath.Dir(images[0])))
		}
	}
	return homes
}

// buildEnvironment returns the environment of a child process, with a cache directory that only the tests use.
func buildEnvironment() []string {
	return append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(temporaryDirectory, "cache"))
}

// A command is a process to run, in an empty directory unless dir is set.
type command struct {
	args  []string
	dir   string
	env   []string
	stdin []byte
}

type processResult struct {
	Stdout, Stderr string
	Status         int
}

func (c command) run(t testing.TB) processResult {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute) // a timeout for hangs, not an assertion about speed
	defer cancel()
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	if c.dir == "" {
		cmd.Dir = t.TempDir()
	}
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.stdin), &stdout, &stderr
	cmd.Env = append(buildEnvironment(), c.env...)
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(c.args, " "), errors.Join(err, ctx.Err()), &stderr)
	}
	return processResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// mustRun returns the output of a command that must succeed.
func mustRun(t testing.TB, args ...string) string {
	t.Helper()
	actual := command{args: args}.run(t)
	if actual.Status != 0 {
		t.Fatalf("%s: exit status %d\n%s%s", strings.Join(args, " "), actual.Status, actual.Stdout, actual.Stderr)
	}
	return actual.Stdout
}

// runClass returns the output of a main class on gvm, which must succeed.
func runClass(t testing.TB, classes, main string, flags ...string) string {
	t.Helper()
	return mustRun(t, append(append([]string{gvm}, flags...), "-cp", classes, main)...)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
