package e2e

import (
	"strings"
	"testing"
)

// textEncodings are the ways in which editors encode the same text.
var textEncodings = map[string]func(string) string{
	"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"byte order mark": func(s string) string { return "\ufeff" + s },
	"blank lines":     func(s string) string { return strings.ReplaceAll(s, "\n", "\n\n") },
	"no last newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
}

// Each file is in a directory with a space and accents in its name. Where java rejects one, so must gvm.
func TestTextFileEncodings(t *testing.T) {
	t.Parallel()
	source := formatMainClass("Foo", `System.out.println((String.join("|", args) + System.getProperty("x") + """
		a
		""").chars().boxed().toList());`)
	class := readFile(t, compileJava(t, writeFile(t, "Foo.java", source))+"/Foo.class")
	for name, encode := range textEncodings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := writeTree(t, t.TempDir(),
				"dé jà/Foo.class", class,
				"dé jà/Sé.java", encode("// é\n"+source),
				"dé jà/arguments", encode("# é\n-cp \"dé jà\"\n-Dx=é # why\nFoo é 'a\\\n  b'\n"),
				"dé jà/commands", encode("quiet\n# why\nexclude Foo::main\n"),
				"dé jà/é.jar", buildJar(manifestPath, encode("Main-Class: Foo\nClass-Path: ../d%C3%A9%20j%C3%A0/\nCreated-By: a\n b\nBuilt-By: é\n")))
			run := func(vm string, args ...string) processResult {
				return command{args: append([]string{vm}, args...), dir: dir, env: []string{"LC_ALL=C.UTF-8"}}.run(t)
			}
			for _, args := range [][]string{{"@dé jà/arguments"}, {"-jar", "dé jà/é.jar", "é"}, {"dé jà/Sé.java", "é"}} {
				expected := run(jdkToolPath("java"), append([]string{"-XX:TieredStopAtLevel=1"}, args...)...)
				if name == "CRLF" && expected.Status != 0 {
					t.Fatalf("java rejects %q: %s", args, expected.Stderr)
				}
				assertSameResult(t, args[0], expected, run(gvm, args...))
			}
			// HotSpot itself fails on CRLF and a byte order mark in a command file.
			actual := run(gvm, "-XX:CompileCommandFile=dé jà/commands", "-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:+PrintCompilation", "-XX:TraceFilter=Foo::main", "-cp", "dé jà", "Foo")
			assertMatches(t, actual.Stdout+actual.Stderr, `^\[[\d, ]+\]\nWarning: .* is excluded from compilation`)
		})
	}
}
