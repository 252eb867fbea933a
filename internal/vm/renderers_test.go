package vm

import (
	"io"
	"os"
	"strings"
	"testing"

	"gvm/internal/launcher/options"
	"gvm/trace"
)

// openStreamFor returns the stream of a command line that has flags, separated by spaces.
func openStreamFor(t *testing.T, flags string, stdout io.Writer) (*trace.Stream, error) {
	t.Helper()
	o, err := options.Parse(strings.Fields(flags+" Main"), func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return OpenStream(o, "", stdout, io.Discard)
}

func TestStreamScopes(t *testing.T) {
	app := trace.NMethod{Method: trace.Method{Class: trace.Class{Name: "App", Application: true}, Name: "run"}}
	jdk := trace.NMethod{Method: trace.Method{Class: trace.Class{Name: "Jdk"}, Name: "run"}}
	inlined := []trace.InlineDecision{{Callee: trace.Method{Name: "callee"}}}
	events := []trace.Event{
		trace.Compilation{NMethod: app, Inlining: inlined}, trace.Compilation{NMethod: jdk, Inlining: inlined},
		trace.CodeInstalled{NMethod: app}, trace.CodeInstalled{NMethod: jdk},
		trace.DependencyFailure{NMethod: jdk, Witness: app.Method.Class}, trace.DependencyFailure{NMethod: jdk},
	}
	// One character an event: . if silent, i with inlining decisions, and otherwise how often it was printed.
	for flags, expected := range map[string]string{
		"":                      "......",
		"-XX:+PrintCompilation": "11....",
		"-XX:+PrintCompilation -XX:CompileCommand=PrintInlining,App.*":     "i1....",
		"-XX:+PrintInlining -XX:TraceFilter=Jdk::run":                      ".i....",
		"-XX:+PrintAssembly -XX:+TraceDependencies":                        "..1.1.",
		"-XX:+PrintAssembly -Xlog:dependencies -XX:TraceFilter=*::*":       "..1111",
		"-XX:+PrintAssembly -XX:CompileCommand=print,*.run":                "..11..",
		"-XX:+PrintAssembly -XX:CompileCommand=print,App.run,false -Xlog:": "....1.",
	} {
		var out countingWriter
		stream, err := openStreamFor(t, flags, &out)
		if err != nil {
			t.Fatal(err)
		}
		actual := ""
		for _, e := range events {
			out = countingWriter{}
			stream.Emit(e)
			if out.inlining && out.writes == 1 {
				actual += "i"
			} else {
				actual += ".123"[out.writes : out.writes+1]
			}
		}
		if actual != expected {
			t.Errorf("%q: got %s, expected %s", flags, actual, expected)
		}
	}
}

type countingWriter struct {
	writes   int
	inlining bool
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.writes++
	w.inlining = strings.Contains(string(p), "callee")
	return len(p), nil
}

func TestLogFile(t *testing.T) {
	t.Chdir(t.TempDir())
	stream, err := openStreamFor(t, "-Xlog:class+load:file=log:none", nil)
	if err != nil {
		t.Fatal(err)
	}
	stream.Emit(trace.ClassLoad{Class: trace.Class{Name: "Bar"}, Source: "here"})
	const expected = "Bar source: here\n"
	if actual, err := os.ReadFile("log"); string(actual) != expected {
		t.Errorf("the log is %q (%v), expected %q", actual, err, expected)
	}
	if _, err := openStreamFor(t, "-Xlog:gc:no/such/log", nil); err == nil {
		t.Error("an unwritable log was accepted")
	}
}
