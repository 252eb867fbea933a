package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const fooBarDirectory = "../../samples/foobar"

// compileFooBar compiles the Foo/Bar sample after making replacements in its files and their names.
func compileFooBar(t *testing.T, replacements ...string) (classes string) {
	edit := strings.NewReplacer(replacements...)
	var files []string
	for _, name := range []string{"CallTest.java", "Foo.java", "Bar.java"} {
		files = append(files, writeFile(t, edit.Replace(name), edit.Replace(readFile(t, filepath.Join(fooBarDirectory, name)))))
	}
	return compileJava(t, files...)
}

func TestOverrideInvalidatesInlinedCall(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edits   []string
		witness string
	}{
		"bare new":    {nil, "Bar"},
		"assigned":    {[]string{"new Bar(0);", "Foo f = new Bar(0); if (args.length > 0) f = null;"}, "Bar"},
		"passed":      {[]string{"new Bar(0);", "call(new Bar(0));"}, "Bar"},
		"uncalled":    {[]string{"static long callOnFoos", "static Foo m() { return new Bar(0); }\nstatic long callOnFoos"}, "Bar"},
		"by name":     {[]string{"new Bar(0);", `try { Class.forName("Bar", false, CallTest.class.getClassLoader()); } catch (Exception e) { return; }`}, "Bar"},
		"other names": {[]string{"Foo", "Shape", "Bar", "Circle", "function", "area"}, "Circle"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			classes := compileFooBar(t, c.edits...)
			for range 20 {
				assertMatchesInOrder(t, runClass(t, classes, "CallTest", "-XX:+TraceDependencies"), "Act 2",
					`Failed dependency of type unique_concrete_method\n.*\n.*\n  witness = `+c.witness+`\n  code: nmethod .* 4 +CallTest::call \(5 bytes\)\n\nMarked for deoptimization`,
					"Act 3", "sum = 2020042")
			}
		})
	}
}

func TestSubclassWithoutOverrideKeepsInlinedCall(t *testing.T) {
	t.Parallel()
	classes := compileFooBar(t, "@Override\n    public int function", "public int other")
	assertNoMatch(t, runClass(t, classes, "CallTest", "-XX:+TraceDependencies"), "Failed dependency of type unique_concrete_method",
		runClass(t, compileFooBar(t), "CallTest", "-XX:+TraceDependencies"))
	assertMatchesInOrder(t, runClass(t, classes, "CallTest", "-XX:+TraceDependencies", "-XX:TieredStopAtLevel=3"),
		"Failed dependency of type leaf_type\n  context = Foo\n  witness = Bar\n", "sum = 2020041")
}

// parseHotPath returns the mnemonics of a listing up to its first return.
func parseHotPath(listing string) (mnemonics []string) {
	for _, m := range regexp.MustCompile(`(?m)^  0x[0-9a-f]+: +(\w+)`).FindAllStringSubmatch(listing, -1) {
		mnemonics = append(mnemonics, m[1])
		if m[1] == "ret" {
			break
		}
	}
	return mnemonics
}

func TestRecompiledCallHasClassGuard(t *testing.T) {
	t.Parallel()
	out := runClass(t, compileFooBar(t), "CallTest", "-XX:+UnlockDiagnosticVMOptions", "-XX:CompileCommand=print,CallTest.call", "-XX:-UseCompressedOops", "-XX:+TraceDeoptimization")
	var listings []string
	for listing := range strings.SplitSeq(out, "Compiled method ") {
		if strings.HasPrefix(listing, "(c2)") {
			listings = append(listings, listing)
		}
	}
	if len(listings) != 2 {
		t.Fatalf("%d listings by c2, expected 2:\n%s", len(listings), out)
	}
	if actual, expected := parseHotPath(listings[0]), []string{"mov", "lea", "ret"}; !slices.Equal(actual, expected) {
		t.Errorf("the first hot path is %v, expected %v", actual, expected)
	}
	assertMatchesInOrder(t, listings[0], "implicit exception: dispatches to", "dependency unique_concrete_method Foo::function", `\*iadd`)
	if actual, expected := parseHotPath(listings[1]), []string{"cmpl", "jne", "mov", "lea", "ret"}; !slices.Equal(actual, expected) {
		t.Errorf("the second hot path is %v, expected %v", actual, expected)
	}
	assertMatchesInOrder(t, listings[1], `\{metadata\('Foo'\)\}`, "class_check", "Act 3", `UNCOMMON TRAP method=CallTest.call.* reason=class_check`, "sum = 2020042")
}
