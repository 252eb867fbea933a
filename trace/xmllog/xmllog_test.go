package xmllog

import (
	"encoding/xml"
	"strings"
	"testing"

	"gvm/trace"
)

// A class file may have any character but a few in a name.
func TestNamesStayText(t *testing.T) {
	var out strings.Builder
	log := New(&out, nil)
	log.Render(0, trace.Start{Command: "</tty>"})
	log.Render(0, trace.Compilation{NMethod: trace.NMethod{Method: trace.Method{Class: trace.Class{Name: "a'><b>&\n\xc0\x80"}, Name: "<init>", Descriptor: "([[LL;J)V"}}})
	if err := log.Flush(); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Task struct {
			Method string `xml:"method,attr"`
		} `xml:"compilation_log>task"`
	}
	const expected = "a'><b>&\uFFFD\uFFFD\uFFFD <init> ([[LL;J)V"
	if err := xml.Unmarshal([]byte(out.String()), &parsed); err != nil || parsed.Task.Method != expected {
		t.Errorf("read %q, %v from:\n%s", parsed.Task.Method, err, &out)
	}
}
