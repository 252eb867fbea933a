package opt

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"gvm/c2/ir/irtext"
	"gvm/internal/arch/asm"
)

var update = flag.Bool("update", false, "rewrite the expected graphs in testdata")

func findPass(t *testing.T, name string) int {
	t.Helper()
	index := slices.IndexFunc(Passes, func(p Pass) bool { return p.Name == name })
	if index < 0 {
		t.Fatalf("there is no pass %q", name)
	}
	return index
}

func TestPassOrder(t *testing.T) {
	isConstrained := map[string]bool{}
	for _, rule := range passOrder {
		if findPass(t, rule.first) >= findPass(t, rule.second) {
			t.Errorf("%s must run before %s: %s", rule.first, rule.second, rule.reason)
		}
		isConstrained[rule.first], isConstrained[rule.second] = true, true
	}
	for _, pass := range Passes {
		if !isConstrained[pass.Name] {
			t.Errorf("passOrder gives no reason for the position of %s", pass.Name)
		}
	}
}

// TestPasses runs each file testdata/PASS/CASE.txtar. Its section "input" is a graph, and its section
// "expected" is that graph after the pass. Without that section, the pass must not change the graph.
func TestPasses(t *testing.T) {
	symbols := newTestSymbols(t)
	directories, err := os.ReadDir("testdata")
	if err != nil || len(directories) != len(Passes) {
		t.Errorf("testdata has %d directories for %d passes: %v", len(directories), len(Passes), err)
	}
	for _, directory := range directories {
		t.Run(directory.Name(), func(t *testing.T) {
			pass := Passes[findPass(t, directory.Name())]
			paths, _ := filepath.Glob(filepath.Join("testdata", pass.Name, "*.txtar"))
			changedCount := 0
			for _, path := range paths {
				t.Run(filepath.Base(path), func(t *testing.T) {
					if runCase(t, pass, path, symbols) {
						changedCount++
					}
				})
			}
			if isFiltered := flag.Lookup("test.run").Value.String() != ""; !isFiltered && (changedCount == 0 || changedCount == len(paths)) {
				t.Errorf("the pass changes %d of %d cases; it needs both kinds", changedCount, len(paths))
			}
		})
	}
}

// runCase reports whether the case expects a change.
func runCase(t *testing.T, pass Pass, path string, symbols irtext.Symbols) (isChanged bool) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	g, err := irtext.Parse(string(archive.Files[0].Data), symbols)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Release()
	g.Features = asm.Features{Vectors: true, BitCounts: true, FusedMultiplyAdd: true, Rounding: true, MemoryOperands: true, DisplacedIndexes: true}
	if err := g.Verify(); err != nil {
		t.Fatalf("in the input: %v", err)
	}
	input := g.String()
	pass.Run(g)
	if err := g.Verify(); err != nil {
		t.Fatalf("in the output: %v\n%s", err, g)
	}
	output, expected := normalize(g.String(), input), normalize(input, input)
	isChanged = len(archive.Files) > 1
	if isChanged && *update {
		archive.Files[1].Data = []byte(output)
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if isChanged {
		if output == expected {
			t.Error("the pass has not changed the graph")
		}
		expected = string(archive.Files[1].Data)
	}
	if diff := cmp.Diff(expected, output); diff != "" {
		t.Errorf("graph (-expected +actual):\n%s", diff)
	}
	return isChanged
}

var (
	frequency = regexp.MustCompile(`, frequency \S+`)
	valueID   = regexp.MustCompile(`\b(v|virtual)\d+\b`)
)

// normalize leaves out frequencies, and numbers the values that input lacks from 100 on, in order.
// Their own ids depend on how many values the pass has made and dropped.
func normalize(graph, input string) string {
	names, nextID := map[string]string{}, 100
	for _, name := range valueID.FindAllString(input, -1) {
		names[name] = name
	}
	return valueID.ReplaceAllStringFunc(frequency.ReplaceAllString(graph, ""), func(name string) string {
		if names[name] == "" {
			names[name] = fmt.Sprint(valueID.FindStringSubmatch(name)[1], nextID)
			nextID++
		}
		return names[name]
	})
}
