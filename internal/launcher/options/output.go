package options

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// Output names a standard stream, or a file.
type Output string

// The standard streams. Any other Output is "file=" and a path.
const (
	Stdout Output = "stdout"
	Stderr Output = "stderr"
)

// Open returns one of the given writers, or creates the file that o names.
// In its name, %p stands for the process id and %t for the time.
func (o Output) Open(stdout, stderr io.Writer) (io.Writer, error) {
	switch o {
	case Stdout:
		return stdout, nil
	case Stderr:
		return stderr, nil
	}
	expand := strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", time.Now().Format("2006-01-02_15-04-05"))
	return os.Create(expand.Replace(strings.TrimPrefix(string(o), "file=")))
}
