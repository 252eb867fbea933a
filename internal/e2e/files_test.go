package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// compileJava compiles source files, and returns the directory of the classes.
func compileJava(t testing.TB, files ...string) string {
	t.Helper()
	classes := t.TempDir()
	args := append([]string{jdkToolPath("javac")}, javacFlags(classes)...)
	for _, file := range files {
		path, err := filepath.Abs(file)
		requireNoError(t, err)
		args = append(args, path)
	}
	mustRun(t, args...)
	return classes
}

func javacFlags(outputDirectory string) []string {
	return []string{"-J-XX:TieredStopAtLevel=1", "-g", "--release", "17", "-d", outputDirectory}
}

// compileEach compiles programs separately, but in one JVM. It takes triples of a source file or directory, an
// output directory, and a Java release.
func compileEach(t testing.TB, triples ...string) {
	t.Helper()
	mustRun(t, append([]string{jdkToolPath("java"), "-XX:TieredStopAtLevel=1", "-cp", compileJava(t, "testdata/CompileEach.java"), "CompileEach"}, triples...)...)
}

// formatMainClass returns the source of a class whose main method has the given body.
func formatMainClass(name, body string) string {
	return "public class " + name + " {\n  public static void main(String[] args) throws Exception {\n    " + body + "\n  }\n}\n"
}

// writeTree writes files, given as pairs of a path and its content, below dir.
func writeTree(t testing.TB, dir string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(dir, pairs[i])
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		requireNoError(t, os.WriteFile(path, []byte(pairs[i+1]), 0o644))
	}
	return dir
}

// writeFile returns the path of a new file.
func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	return filepath.Join(writeTree(t, t.TempDir(), name, content), name)
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(content)
}

const manifestPath = "META-INF/MANIFEST.MF"

// buildJar returns the bytes of a jar. entries holds pairs of a name and its content.
func buildJar(entries ...string) string {
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	for entry := range slices.Chunk(entries, 2) {
		must(w.Create(entry[0])).Write([]byte(entry[1])) // writing to a buffer cannot fail
	}
	w.Close()
	return jar.String()
}

// repeatNumbered repeats line, each time with its index in place of #.
func repeatNumbered(line string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintln(&text, strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return text.String()
}
