package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the command-line tests in testdata/scripts. A script has gvm and the JDK's tools
// on PATH, the binary in $GVM, the lessons' sources in $SAMPLES, and the commands below.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", strings.Join([]string{filepath.Dir(gvm), filepath.Join(javaHome, "bin"), env.Getenv("PATH")}, ":"))
			env.Setenv("GVM", gvm)
			env.Setenv("JAVA_HOME", javaHome)
			env.Setenv("XDG_CACHE_HOME", filepath.Join(temporaryDirectory, "cache"))
			env.Setenv("SAMPLES", filepath.Join(findRepositoryRoot(), "samples"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  defineScriptCommand("<exit status> <program> <args>...", 2, runWithStatus),
			"javac":   defineScriptCommand("<output directory> <source>...", 2, compileSources),
			"makejar": defineScriptCommand("<jar> <manifest, with Go's escapes> <file>...", 2, makeJar),
			"setbyte": defineScriptCommand("<file> <offset> <value>", 3, setByte),
		},
	})
}

func defineScriptCommand(usage string, minArgumentCount int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, isNegated bool, args []string) {
		if isNegated || len(args) < minArgumentCount {
			ts.Fatalf("expected the arguments %s, and no !", usage)
		}
		run(ts, args)
	}
}

// runWithStatus is like "! exec", but tells an orderly failure from a crash by its exit status.
func runWithStatus(ts *testscript.TestScript, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("%s ended with the error %v, expected exit status %s", args[1], err, args[0])
	}
}

func compileSources(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec(jdkToolPath("javac"), append(javacFlags(args[0]), args[1:]...)...))
}

// makeJar stores the manifest byte for byte, where the jar tool would correct it.
func makeJar(ts *testscript.TestScript, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	entries := []string{manifestPath, text}
	for _, file := range args[2:] {
		entries = append(entries, file, ts.ReadFile(file))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(buildJar(entries...)), 0o644))
}

func setByte(ts *testscript.TestScript, args []string) {
	offset, offsetErr := strconv.Atoi(args[1])
	value, valueErr := strconv.ParseUint(args[2], 0, 8)
	ts.Check(errors.Join(offsetErr, valueErr))
	content := []byte(ts.ReadFile(args[0]))
	content[offset] = byte(value)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), content, 0o644))
}
