package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/c2/ir/irtext"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// inventedSymbols makes up a class or a member for any name.
type inventedSymbols struct{ classes map[string]*model.Class }

func (s inventedSymbols) FindClass(name string) *model.Class {
	if s.classes[name] == nil {
		const firstTable = 0x7f00_0001 // no int constant of the program is near
		class := &model.Class{Name: name, Primitive: classfile.Reference, Table: mem.Addr(firstTable + len(s.classes))}
		s.classes[name] = class
		if component, isArray := strings.CutSuffix(name, "[]"); isArray {
			class.Component = s.FindClass(component)
		}
	}
	return s.classes[name]
}

func (s inventedSymbols) findMember(name, separator string) model.Member {
	class, member, _ := strings.CutLast(name, separator)
	return model.Member{Member: &classfile.Member{Name: member}, Class: s.FindClass(class)}
}

func (s inventedSymbols) FindField(name string) *model.Field {
	return &model.Field{Member: s.findMember(name, ".")}
}

func (s inventedSymbols) FindMethod(name string) *model.Method {
	return &model.Method{Member: s.findMember(name, "::")}
}

// TestIRTextRoundTrips parses each graph that -XX:+PrintIR prints for some programs, and prints it again.
func TestIRTextRoundTrips(t *testing.T) {
	t.Parallel()
	dump := runClass(t, compileJava(t, "testdata/Optimizations.java"), "Optimizations", "-Xbatch", "-XX:+PrintIR")
	for _, name := range []string{"ScalarNestedCyclic", "ElidedLocks", "MonoPolyMega"} {
		dump += runClass(t, compileJava(t, "testdata/programs/deopt/"+name+".java"), name, "-Xbatch", "-XX:+PrintIR")
	}
	// Frequencies follow from probabilities that have been rounded.
	// An invented class is not hidden, so its name has no slash.
	derived := regexp.MustCompile(`, frequency \S+`)
	graphs := regexp.MustCompile(`(?s)IR of [^\n]*\n(.*?\n)\n`).FindAllStringSubmatch(strings.ReplaceAll(dump, "/0x", "+0x"), -1)
	for _, graph := range graphs {
		g, err := irtext.Parse(graph[1], inventedSymbols{map[string]*model.Class{}})
		if err != nil {
			t.Fatalf("%v\n%s", err, graph[0])
		}
		if diff := cmp.Diff(derived.ReplaceAllString(graph[1], ""), derived.ReplaceAllString(g.String(), "")); diff != "" {
			t.Fatalf("graph (-printed +parsed and printed again):\n%s", diff)
		}
		g.Release()
	}
	for _, feature := range []string{"virtual", "object", "implicit", "field=", "probabilities=", " after ", "checked", "double("} {
		if !strings.Contains(dump, feature) {
			t.Errorf("none of %d graphs has %q", len(graphs), feature)
		}
	}
}
