package e2e

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"gvm/samples"
)

var updateLessons = flag.Bool("update-lessons", false, "rewrite the transcripts in docs/lessons")

func TestLessonTranscripts(t *testing.T) {
	list, index := mustRun(t, gvm, "--demo"), readFile(t, "../../docs/lessons/README.md")
	for _, l := range samples.Lessons() {
		t.Run(l.Name, func(t *testing.T) {
			if !strings.Contains(list, l.Title) || !strings.Contains(index, "("+l.Name+".md)") {
				t.Error("the lesson is missing from gvm --demo or from docs/lessons/README.md")
			}
			page := "../../docs/lessons/" + l.Name + ".md"
			before, rest, _ := strings.Cut(readFile(t, page), "```text\n")
			expected, after, _ := strings.Cut(rest, "```")
			actual := mustRun(t, gvm, "--demo", l.Name)
			if *updateLessons {
				writeTree(t, ".", page, before+"```text\n"+actual+"```"+after)
			} else if diff := cmp.Diff(normalizeTranscript(expected), normalizeTranscript(actual)); diff != "" {
				t.Errorf("(-page +run); if the new transcript is correct, pass -update-lessons:\n%s", diff)
			}
		})
	}
}

// runOnTerminal returns what a command prints on a pseudo-terminal.
func runOnTerminal(t *testing.T, env []string, args ...string) string {
	t.Helper()
	controller, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals:", err)
	}
	defer controller.Close()
	number, err := unix.IoctlGetInt(int(controller.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(controller.Fd()), unix.TIOCSPTLCK, 0)
	}
	requireNoError(t, err)
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_WRONLY|unix.O_NOCTTY, 0)
	requireNoError(t, err)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Stdout, cmd.Env = terminal, append(buildEnvironment(), env...)
	err = cmd.Start()
	terminal.Close()
	requireNoError(t, err)
	out, _ := io.ReadAll(controller) // the read ends with EIO when the child exits
	requireNoError(t, cmd.Wait())
	return string(out)
}

// The transcripts show that there is no color in a pipe.
func TestLessonColorsOnTerminal(t *testing.T) {
	if out := runOnTerminal(t, []string{"TERM=xterm", "NO_COLOR="}, gvm, "--demo", "foobar"); !strings.Contains(out, "\x1b[31mFailed dependency") {
		t.Errorf("the failed dependency is not red:\n%q", out)
	}
	if out := runOnTerminal(t, []string{"TERM=xterm", "NO_COLOR=1"}, gvm, "--demo", "foobar"); strings.Contains(out, "\x1b") || !strings.Contains(out, "Act 3") {
		t.Errorf("with NO_COLOR:\n%q", out)
	}
}
