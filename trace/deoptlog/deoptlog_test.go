package deoptlog

import (
	"strings"
	"testing"

	"gvm/trace"
)

func TestContradictionsAreNeverOnlyCounted(t *testing.T) {
	var out strings.Builder
	log := NewText(&out)
	e := trace.Deoptimization{Trap: &trace.Trap{Reason: "range_check", Repeats: trace.MaxRepeats + 1}}
	log.Render(0, e)
	if out.Len() > 0 {
		t.Errorf("a guard past its limit has a record:\n%s", &out)
	}
	e.Contradictions = []string{"a miss on equal bits"}
	log.Render(0, e)
	log.Render(0, trace.DependencyFailure{Contradictions: []string{"no subtype"}})
	for _, expected := range []string{"\n  !!! a miss on equal bits\n", "\n  !!! no subtype\n"} {
		if !strings.Contains(out.String(), expected) {
			t.Errorf("no %q in:\n%s", expected, &out)
		}
	}
}
