package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCrashReports(t *testing.T) {
	classes := compileJava(t, "testdata/faults/Corrupt.java")
	binary := readFile(t, gvm) // contains the message for a section of the report that has failed
	const callers = `(?s:.*)Corrupt::use\S+ \(bci \d+, line \d+\)(?s:.*)Corrupt::run(?s:.*)java.lang.Thread::run`
	const listing = `Code around the pc -+\n\n(   0x\w+: .*\n)+=> 0x\w+: +`
	for _, test := range []struct {
		name, command string
		expected      []string
	}{
		{"c2", "-Xbatch -XX:CompileCommand=dontinline,Corrupt::read Corrupt read", []string{
			`generated code faulted on address 0x123000\w\w`, `"worker"`, `\nJ  Corrupt::read\S+ \[c2 #\d+, \+0x\w+\]\nJ` + callers,
			`nmethod \d+ of Corrupt::read.*\n  level 4`, listing + `mov +0x\w+\(%r\w+\),`, `\nr\w+ +0x0000000012300000\n`,
		}},
		{"c1", "-Xbatch -XX:TieredStopAtLevel=3 Corrupt read", []string{`\nJ  Corrupt::read\S+ \[c1 ` + callers, listing + `mov +0x\w+\(%r\w+\),`}},
		{"a stub", "-Xbatch -XX:TieredStopAtLevel=3 Corrupt call", []string{`not in a method.*\nJ  Corrupt::call\S+ \(bci 1,` + callers, `=> 0x`}},
		{"the interpreter", "-Xint Corrupt read", []string{`Go code faulted on address 0x123000\w\w`, `\nj  Corrupt::read\S+ \(bci \d, line 20\)` + callers, `Go frames(?s:.*)gvm/internal/runtime/interp`}},
		{"a native below compiled code", "-Xbatch -XX:TieredStopAtLevel=3 Corrupt element main", []string{
			`"main"`, `\nj  java.lang.reflect.Array::getInt\S+ \(native\)\nJ` + callers, `nmethod \d+ of Corrupt::element`, listing, `Go frames(?s:.*)gvm/internal/runtime/natives`,
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			actual := command{args: append([]string{gvm, "-cp", classes}, strings.Fields(test.command)...), dir: dir}.run(t)
			reports := must(filepath.Glob(filepath.Join(dir, "hs_err_pid*.log")))
			if actual.Status != 134 || len(reports) != 1 || !strings.Contains(actual.Stderr, reports[0]) {
				t.Fatalf("status %d and reports %v after:\n%s", actual.Status, reports, actual.Stderr)
			}
			for _, pattern := range test.expected {
				assertMatches(t, readFile(t, reports[0]), pattern)
			}
			assertNoMatch(t, readFile(t, reports[0]), `could not be read.*`, binary)
		})
	}
	t.Run("unwritable report file", func(t *testing.T) {
		c := command{args: []string{gvm, "-Xint", "-XX:ErrorFile=/dev/null/report", "-cp", classes, "Corrupt", "read"}, env: []string{"TMPDIR=" + t.TempDir()}}
		assertMatches(t, c.run(t).Stderr, `The full report is in `+strings.TrimPrefix(c.env[0], "TMPDIR="))
		c.env = []string{"TMPDIR=/dev/null"}
		assertMatches(t, c.run(t).Stderr, `The report follows`+callers)
	})
}

func TestHostEnvironment(t *testing.T) {
	host := []string{"-cp", compileJava(t, "testdata/faults/Host.java"), "Host"}
	run := func(wrapper []string, flags, what string) command {
		return command{args: slices.Concat(wrapper, []string{gvm}, strings.Fields(flags), host, []string{what})}
	}

	t.Run("no page is writable and executable", func(t *testing.T) {
		maps := run(nil, "-Xbatch", "maps").run(t).Stdout
		assertMatches(t, maps, ` r-xs .*gvm code cache`)
		assertNoMatch(t, maps, `.* .wx. .*`, mustRun(t, slices.Concat([]string{jdkToolPath("java")}, host, []string{"maps"})...))
	})

	t.Run("stdout closes early", func(t *testing.T) {
		head := []string{"bash", "-c", `set -o pipefail; "$@" | head -n 1`, "bash"}
		for _, flags := range []string{"", "-XX:+PrintCompilation -XX:+PrintAssembly -verbose:class -XX:+PrintDeoptLog -XX:+LogCompilation"} {
			if actual := run(head, flags, "flood").run(t); actual.Status != 0 || actual.Stderr != "done; error: true\n" || strings.Count(actual.Stdout, "\n") != 1 {
				t.Errorf("%q: %+v", flags, actual)
			}
		}
	})

	t.Run("control groups", func(t *testing.T) {
		groups := filepath.Dir(writeFile(t, "memory.max", "268435456\n"))
		requireNoError(t, os.WriteFile(filepath.Join(groups, "cpu.max"), []byte("50000 100000\n"), 0o644))
		confined := wrapWithMount(t, "--bind", groups, "/sys/fs/cgroup")
		for flags, expected := range map[string]string{
			"": "64 MB, 1 and 1",
			"-XX:MaxRAMPercentage=50 -XX:ActiveProcessorCount=7": "128 MB, 7 and 7",
			"-Xmx32m -XX:MaxRAMPercentage=50":                    "32 MB, 1 and 1",
		} {
			if actual := run(confined, flags, "limits").run(t); actual.Stdout != expected+" processors\n" {
				t.Errorf("%q: got %+v, expected %s", flags, actual, expected)
			}
		}
		// Nothing enforces the limit here, so the program reports its peak resident memory.
		actual := run(confined, "-XX:MaxRAMPercentage=50", "fill").run(t)
		if peak := findMinimum(actual.Stdout, `VmHWM:\s+(\d+) kB`); peak < 128<<10 || peak > 256<<10 {
			t.Errorf("a full heap of 128 MB takes %d kB: %s", peak, actual.Stderr)
		}
	})

	t.Run("a limit on address space", func(t *testing.T) {
		actual := run([]string{"bash", "-c", `ulimit -v 3145728 && exec "$@"`, "bash"}, "", "limits").run(t)
		assertMatches(t, actual.Stdout+actual.Stderr, `^256 MB`)
	})

	t.Run("no home", func(t *testing.T) {
		home := t.TempDir()
		for name, wrapper := range map[string]func(*testing.T) []string{
			"unset":   func(*testing.T) []string { return []string{"env", "-u", "HOME"} },
			"missing": func(*testing.T) []string { return []string{"env", "HOME=/dev/null/home"} },
			"read-only": func(t *testing.T) []string {
				return append(wrapWithMount(t, "-rt", "tmpfs", "none", home), "env", "HOME="+home)
			},
		} {
			t.Run(name, func(t *testing.T) {
				c := run(append(wrapper(t), "env", "-u", "XDG_CACHE_HOME"), "", "limits")
				if actual := c.run(t); actual.Status != 0 || actual.Stderr != "" || !strings.Contains(actual.Stdout, "processors") {
					t.Errorf("%+v", actual)
				}
			})
		}
	})
}

// wrapWithMount returns a command prefix that runs a command in a new mount namespace, after mount(8) with args.
func wrapWithMount(t *testing.T, args ...string) []string {
	script := fmt.Sprintf(`mount "${@:1:%d}" && exec "${@:%d}"`, len(args), len(args)+1)
	wrapper := append([]string{"unshare", "--map-root-user", "--mount", "bash", "-c", script, "bash"}, args...)
	if out, err := exec.Command(wrapper[0], append(wrapper[1:], "true")...).CombinedOutput(); err != nil {
		t.Skipf("no mount namespace here: %v: %s", err, out)
	}
	return wrapper
}
