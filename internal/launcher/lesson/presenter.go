package lesson

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/options"
	"gvm/samples"
)

// A style is the parameter of an ANSI escape sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// A Presenter prints the introduction and the conclusion of a lesson. It is also the writer for the VM's
// events, which it colors on a terminal to distinguish them from the program's output.
type Presenter struct {
	lesson    samples.Lesson
	out       io.Writer
	usesColor bool
}

// NewPresenter uses color if out is a terminal, unless the environment says not to.
func NewPresenter(l samples.Lesson, out *os.File) *Presenter {
	_, err := unix.IoctlGetTermios(int(out.Fd()), unix.TCGETS)
	return &Presenter{l, out, err == nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// PrintIntroduction prints the lesson's introduction and the equivalent gvm command.
func (n *Presenter) PrintIntroduction(flags []string) {
	l := n.lesson
	fmt.Fprintf(n.out, "%s\n%s\n\n%s\n\n", n.applyStyle(bold, l.Name+": "+l.Title), l.Introduction, n.applyStyle(faint, "$ "+options.FormatShellCommand(CommandLine(l, "", flags)...)))
}

// PrintConclusion prints the lesson's conclusion.
func (n *Presenter) PrintConclusion() {
	fmt.Fprintf(n.out, "\n%s\n\n%s\n", n.applyStyle(bold, n.lesson.Conclusion),
		n.applyStyle(faint, fmt.Sprintf("To edit it: gvm --demo %s --write-source=%[1]s", n.lesson.Name)))
}

// Write prints one record of the trace, in a single write.
func (n *Presenter) Write(record []byte) (int, error) {
	_, err := io.WriteString(n.out, n.applyStyle(selectStyle(record), string(record)))
	return len(record), err
}

// selectStyle returns red for a failed speculation, yellow for an invalidation, green for a compilation and cyan
// for the rest.
func selectStyle(record []byte) style {
	first, _, _ := bytes.Cut(record, []byte("\n"))
	contains := func(words string) bool { return bytes.Contains(first, []byte(words)) }
	switch {
	case contains("Failed dependency") || contains("UNCOMMON TRAP") || bytes.HasPrefix(first, []byte("deopt ")):
		return red
	case contains("made not entrant") || contains("invalidat"):
		return yellow
	case contains(" bytes)"):
		return green
	}
	return cyan
}

func (n *Presenter) applyStyle(s style, text string) string {
	if !n.usesColor {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
