package source

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"gvm/loader/classpath"
)

// driverRelease is the JDK that compiles the driver. The javac of another release writes other bytes.
const driverRelease = 17

func findDriverCompiler(t *testing.T) string {
	homes, _ := filepath.Glob("/usr/lib/jvm/*")
	if home, err := classpath.FindJDK(); err == nil {
		homes = slices.Insert(homes, 0, home)
	}
	for _, home := range homes {
		if javac, err := exec.LookPath(filepath.Join(home, "bin", "javac")); err == nil && classpath.Release(home) == driverRelease {
			return javac
		}
	}
	t.Skipf("there is no JDK %d in JAVA_HOME, on PATH or in /usr/lib/jvm", driverRelease)
	return ""
}

func readFiles(t *testing.T, tree fs.FS, pattern string) map[string]string {
	paths, err := fs.Glob(tree, pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	files := map[string]string{}
	for _, path := range paths {
		content, err := fs.ReadFile(tree, path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(content)
	}
	return files
}

func TestDriverClassesMatchTheirSource(t *testing.T) {
	outputDirectory := t.TempDir()
	javac := exec.Command(findDriverCompiler(t), "-J-XX:TieredStopAtLevel=1", "@driver.options", "-d", outputDirectory)
	if output, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	expected, embedded := readFiles(t, os.DirFS(outputDirectory), "*"), readFiles(t, driver, "driver/*")
	for name, content := range expected {
		if embedded[name] != content {
			t.Errorf("driver/%s is not what Compile.java compiles to: run go generate ./internal/launcher/source with JDK %d", name, driverRelease)
		}
	}
	if len(embedded) != len(expected) {
		t.Errorf("driver has %d files, expected %d", len(embedded), len(expected))
	}
}
