package e2e

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSourceFilesRunAsOnJava(t *testing.T) {
	library := compileJava(t, writeFile(t, "Library.java", `public class Library { public static String name() { return "library"; } }`))
	typicalSource := "package a.b;\n" + formatMainClass("Other", `System.out.println(Library.name() + " é " + String.join("|", args) + new Second()); System.exit(3);`) +
		`class Second { public String toString() { return "2nd"; } }`
	for _, c := range []struct {
		name, file, source string
		flags              []string
	}{
		{"package, CRLF, odd path, other name, class path", "mes leçons/a/b/Main.java", strings.ReplaceAll(typicalSource, "\n", "\r\n"), []string{"-cp", library}},
		{"compile error", "Main.java", formatMainClass("Main", `int x = "one"; missing();`), nil},
		{"syntax error", "Main.java", "class Main { void f( }", nil},
		{"warning and exception", "Main.java", formatMainClass("Main", `new java.util.Date().getYear(); String s = null; s.length();`), nil},
		{"no main method", "Main.java", "class Main {}", nil},
		{"script", "hello", "#!/usr/bin/env java\n" + formatMainClass("Hello", `System.out.println(new Throwable().getStackTrace()[0].getLineNumber());`), []string{"--source", "17"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := writeTree(t, t.TempDir(), c.file, c.source)
			run := func(vm string) processResult {
				args := append(append([]string{vm}, c.flags...), c.file, "one", "two words")
				return command{args: args, dir: dir, env: []string{"LC_ALL=C.UTF-8"}}.run(t)
			}
			expected := run(jdkToolPath("java"))
			for _, when := range []string{"first", "second"} {
				if diff := cmp.Diff(expected, run(gvm)); diff != "" {
					t.Fatalf("%s run (-java +gvm):\n%s", when, diff)
				}
			}
		})
	}
}
