package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A cacheDirectory is an XDG_CACHE_HOME that only one test uses.
type cacheDirectory string

func newCacheDirectory(t *testing.T) cacheDirectory { return cacheDirectory(t.TempDir()) }

func (f cacheDirectory) run(t *testing.T, c command) processResult {
	t.Helper()
	c.env = append(slices.Clone(c.env), "XDG_CACHE_HOME="+string(f))
	return c.run(t)
}

func (f cacheDirectory) snapshotDirectory() string {
	return filepath.Join(string(f), "gvm", "snapshots")
}

func (f cacheDirectory) listFiles() []string {
	files, _ := filepath.Glob(filepath.Join(f.snapshotDirectory(), "*"))
	return files
}

func (f cacheDirectory) requireSingleFile(t *testing.T) string {
	t.Helper()
	if files := f.listFiles(); len(files) != 1 {
		t.Fatalf("the cache has %v, expected one file", files)
	}
	return f.listFiles()[0]
}

func TestSnapshot(t *testing.T) {
	classes := compileJava(t, "testdata/snapshot/Environment.java", "testdata/snapshot/Seeds.java", "testdata/snapshot/PropertyDependencies.java")
	for name, test := range map[string]func(*testing.T, string){
		"preserves behavior":                  testSnapshotPreservesBehavior,
		"honors properties set by main":       testSnapshotHonorsPropertiesSetByMain,
		"holds no per-run data":               testSnapshotHoldsNoPerRunData,
		"is rebuilt when invalid":             testInvalidSnapshotIsRebuilt,
		"is keyed by build":                   testSnapshotIsKeyedByBuild,
		"is optional":                         testSnapshotIsOptional,
		"is shared by source files":           testSourceFilesShareSnapshots,
		"count is bounded":                    testSnapshotCountIsBounded,
		"survives concurrent first runs":      testConcurrentSnapshotCreation,
		"shows in the class-load log":         testSnapshotInClassLoadLog,
		"rejects a boot with external inputs": testSnapshotRejectsExternalInputs,
	} {
		t.Run(name, func(t *testing.T) { test(t, classes) })
	}
}

func testSnapshotPreservesBehavior(t *testing.T, classes string) {
	elsewhere := filepath.Join(t.TempDir(), "with space")
	requireNoError(t, os.CopyFS(elsewhere, os.DirFS(classes)))
	jar := filepath.Join(t.TempDir(), "classes.jar")
	mustRun(t, jdkToolPath("jar"), "cf", jar, "-C", classes, ".")
	changes := []command{
		{},
		{dir: elsewhere},
		{dir: elsewhere, args: []string{"-cp", ""}},
		{args: []string{"-cp", "missing:" + elsewhere}},
		{dir: filepath.Dir(jar), args: []string{"-cp", filepath.Base(jar)}},
		{env: []string{"LC_ALL=C"}},
		{env: []string{"LC_ALL=C.UTF-8"}, args: []string{"-Downer=Zo\u00eb"}},
		{env: []string{"TEST_VARIABLE=changed", "LD_LIBRARY_PATH=/opt/lib"}},
		{args: []string{"-Downer=you", "-Dempty="}},
		{args: []string{"-Duser.dir=" + elsewhere}},
		{args: []string{"-Duser.language=tr", "-Duser.country=TR", "-Dline.separator=|"}},
		{args: []string{"-Dfile.encoding=ISO-8859-1", "-Dstdout.encoding=UTF-16"}},
		{args: []string{"-Xmx32m"}},
		{args: []string{"-Xmx8g"}},
		{args: []string{"-Xms3g"}},
		{args: []string{"-ea", "-esa"}},
		{args: []string{"-Xint"}},
		// The heap's size makes this a first run. Had c2 compiled any of the boot, there would be no snapshot.
		{args: []string{"-Xmx48m", "-XX:-TieredCompilation", "-XX:CompileThresholdScaling=0.01", "-Xbatch"}},
		{args: []string{"--add-opens=java.base/java.lang=ALL-UNNAMED"}},
	}
	for _, home := range findOtherJDKs() {
		changes = append(changes, command{env: []string{"JAVA_HOME=" + home}})
	}
	cache, here := newCacheDirectory(t), t.TempDir()
	for _, change := range changes {
		run := func(sharing string) processResult {
			c := change
			if c.dir == "" {
				c.dir = here
			}
			c.args = slices.Concat([]string{gvm, sharing, "-cp", classes}, c.args, []string{"Environment"})
			return cache.run(t, c)
		}
		expected := run("-Xshare:off")
		if expected.Status != 0 {
			t.Fatalf("%v: %s", change, expected.Stderr)
		}
		if diff := cmp.Diff(expected, run("-Xshare:on")); diff != "" {
			t.Errorf("%v (-booted +restored):\n%s", change, diff)
		}
	}
}

func testSnapshotHonorsPropertiesSetByMain(t *testing.T, classes string) {
	cache, here := newCacheDirectory(t), t.TempDir()
	for _, home := range append(findOtherJDKs(), javaHome) {
		run := func(flags string, properties ...string) string {
			args := slices.Concat([]string{gvm}, strings.Fields(flags), []string{"-cp", classes, "PropertyDependencies"}, properties)
			actual := cache.run(t, command{args: args, dir: here, env: []string{"JAVA_HOME=" + home}})
			if actual.Status != 0 {
				t.Fatalf("%s: %v: %s", home, args, actual.Stderr)
			}
			return actual.Stdout
		}
		// Positive control: without preinitialized classes in the snapshot, the checks below would pass trivially.
		assertMatches(t, run("-Xlog:class+load"), `CLDRLocaleProviderAdapter source: start-up snapshot`)

		properties := []string{"java.locale.providers", "COMPAT", "jdk.util.jar.version", "11"}
		baseline, changed := run("-Xshare:off"), run("-Xshare:off", properties...)
		if baseline == changed {
			t.Errorf("%s: %v change nothing", home, properties)
		}
		actual := []string{run("-Xshare:on"), run("-Xshare:on", properties...), run("-Xshare:on -Djava.locale.providers=COMPAT -Djdk.util.jar.version=11")}
		if diff := cmp.Diff([]string{baseline, changed, changed}, actual); diff != "" {
			t.Errorf("%s (-booted +restored):\n%s", home, diff)
		}
	}
}

// newSeedsCommand returns the command that runs Seeds.java.
func newSeedsCommand(classes string, flags ...string) command {
	return command{args: slices.Concat([]string{gvm}, flags, []string{"-cp", classes, "Seeds"})}
}

func mustSucceed(t *testing.T, actual processResult) string {
	t.Helper()
	if actual.Status != 0 || actual.Stderr != "" || actual.Stdout == "" {
		t.Errorf("got %+v, expected a silent success", actual)
	}
	return actual.Stdout
}

func testSnapshotHoldsNoPerRunData(t *testing.T, classes string) {
	const secret = "only-this-run-knows"
	cache, first := newCacheDirectory(t), newSeedsCommand(classes, "-Xshare:on", "-Dpassword="+secret)
	first.args, first.env, first.dir = append(first.args, secret), []string{"TOKEN=" + secret}, t.TempDir()
	firstLines := strings.Fields(mustSucceed(t, cache.run(t, first)))
	saved := readFile(t, cache.requireSingleFile(t))
	if !strings.Contains(saved, javaHome) {
		t.Errorf("the snapshot lacks %q, so a search of its bytes does not find the strings that it holds", javaHome)
	}
	for _, private := range []string{secret, classes, first.dir} {
		if strings.Contains(saved, private) {
			t.Errorf("the snapshot holds %q", private)
		}
	}
	differs := make([]bool, len(firstLines))
	for range 5 {
		for i, line := range strings.Fields(mustSucceed(t, cache.run(t, newSeedsCommand(classes, "-Xshare:on")))) {
			differs[i] = differs[i] || line != firstLines[i]
		}
	}
	if slices.Contains(differs, false) {
		t.Errorf("which of the random lines ever differ: %v", differs)
	}
	if readFile(t, cache.requireSingleFile(t)) != saved {
		t.Error("a later run has made the snapshot again")
	}
	for _, path := range []string{cache.snapshotDirectory(), cache.requireSingleFile(t)} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
}

func testInvalidSnapshotIsRebuilt(t *testing.T, classes string) {
	cache := newCacheDirectory(t)
	mustSucceed(t, cache.run(t, newSeedsCommand(classes, "-Xmx64m")))
	ofAnotherKey := must(os.ReadFile(cache.requireSingleFile(t)))
	requireNoError(t, os.Remove(cache.requireSingleFile(t)))
	mustSucceed(t, cache.run(t, newSeedsCommand(classes)))
	path := cache.requireSingleFile(t)
	valid := must(os.ReadFile(path))
	flipped := bytes.Clone(valid)
	flipped[len(flipped)/2] ^= 1
	for name, invalid := range map[string]struct {
		content []byte
		mode    os.FileMode
	}{
		"empty": {nil, 0o600}, "truncated": {valid[:len(valid)/2], 0o600}, "damaged": {flipped, 0o600},
		"stale": {ofAnotherKey, 0o600}, "open to others": {valid, 0o666},
	} {
		requireNoError(t, os.WriteFile(path, invalid.content, 0))
		requireNoError(t, os.Chmod(path, invalid.mode))
		before := must(os.Stat(path))
		mustSucceed(t, cache.run(t, newSeedsCommand(classes, "-Xshare:on")))
		if os.SameFile(before, must(os.Stat(cache.requireSingleFile(t)))) {
			t.Errorf("a snapshot that is %s has been kept", name)
		}
	}
}

func testSnapshotIsKeyedByBuild(t *testing.T, classes string) {
	cache, c := newCacheDirectory(t), newSeedsCommand(classes)
	c.args[0] = filepath.Join(t.TempDir(), "gvm")
	for builds := 1; builds <= 2; builds++ {
		mustRun(t, "cp", gvm, c.args[0])
		mustSucceed(t, cache.run(t, c))
		if len(cache.listFiles()) != builds {
			t.Errorf("%d builds have the snapshots %v", builds, cache.listFiles())
		}
	}
}

func testSnapshotIsOptional(t *testing.T, classes string) {
	cache := newCacheDirectory(t)
	mustSucceed(t, cache.run(t, newSeedsCommand(classes, "-Xshare:off")))
	if len(cache.listFiles()) > 0 {
		t.Errorf("-Xshare:off has written %v", cache.listFiles())
	}
	withoutHome := cacheDirectory("").run(t, command{args: newSeedsCommand(classes).args, env: []string{"HOME="}})
	mustSucceed(t, withoutHome)
	unwritable := cacheDirectory(writeFile(t, "not a directory", ""))
	mustSucceed(t, unwritable.run(t, newSeedsCommand(classes)))
	if actual := unwritable.run(t, newSeedsCommand(classes, "-Xshare:on")); actual.Status != 1 || !strings.Contains(actual.Stderr, "not a directory") {
		t.Errorf("-Xshare:on with no cache directory: got %+v", actual)
	}
}

func testSourceFilesShareSnapshots(t *testing.T, _ string) {
	cache := newCacheDirectory(t)
	var made [2][]string
	for i := range made {
		file := writeFile(t, "Main.java", formatMainClass("Main", `System.out.print(System.getProperty("jdk.launcher.sourcefile"));`))
		if actual := mustSucceed(t, cache.run(t, command{args: []string{gvm, file}})); actual != file {
			t.Errorf("the program takes its file for %s, expected %s", actual, file)
		}
		made[i] = cache.listFiles()
	}
	if !slices.Equal(made[0], made[1]) {
		t.Errorf("a second file has taken the snapshots from %v to %v", made[0], made[1])
	}
}

func testSnapshotCountIsBounded(t *testing.T, classes string) {
	const limit = 16
	cache := newCacheDirectory(t)
	requireNoError(t, os.MkdirAll(cache.snapshotDirectory(), 0o700))
	for i := range 2 * limit {
		path := filepath.Join(cache.snapshotDirectory(), fmt.Sprint(i, ".snapshot"))
		if i == 0 {
			path = filepath.Join(cache.snapshotDirectory(), "abandoned")
		}
		requireNoError(t, os.WriteFile(path, nil, 0o600))
		requireNoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	mustSucceed(t, cache.run(t, newSeedsCommand(classes)))
	if files := cache.listFiles(); len(files) != limit || !slices.ContainsFunc(files, func(path string) bool { return readFile(t, path) != "" }) {
		t.Errorf("the cache has %v, expected %d files with the new one among them", files, limit)
	}
}

func testConcurrentSnapshotCreation(t *testing.T, classes string) {
	cache := newCacheDirectory(t)
	var runs sync.WaitGroup
	for range 20 {
		runs.Go(func() { mustSucceed(t, cache.run(t, newSeedsCommand(classes, "-Xshare:on"))) })
	}
	runs.Wait()
	left := must(os.Stat(cache.requireSingleFile(t)))
	mustSucceed(t, cache.run(t, newSeedsCommand(classes)))
	if !os.SameFile(left, must(os.Stat(cache.requireSingleFile(t)))) {
		t.Error("the snapshot that they have left is not valid")
	}
}

func testSnapshotInClassLoadLog(t *testing.T, classes string) {
	log := mustSucceed(t, newCacheDirectory(t).run(t, newSeedsCommand(classes, "-Xlog:class+load")))
	for _, expected := range []string{" java.lang.Object source: start-up snapshot", " java.util.stream.Streams$RangeIntSpliterator source: jrt:/java.base", " Seeds source: file:"} {
		if class, _, _ := strings.Cut(expected, ":"); !strings.Contains(log, expected) || strings.Count(log, class) != 1 {
			t.Errorf("the log should have %q, and that class only once", expected)
		}
	}
}

// A module directory's content is not part of the snapshot's key, and the warning of --add-opens must appear
// once in every run.
func testSnapshotRejectsExternalInputs(t *testing.T, classes string) {
	cache := newCacheDirectory(t)
	for _, flag := range []string{"--module-path=" + t.TempDir(), "--add-opens=nowhere/p=ALL-UNNAMED"} {
		expected := cache.run(t, newSeedsCommand(classes, flag, "-Xshare:off"))
		for range 2 {
			if actual := cache.run(t, newSeedsCommand(classes, flag)); actual.Status != 0 || actual.Stderr != expected.Stderr {
				t.Errorf("%s: got %+v, expected %q on stderr", flag, actual, expected.Stderr)
			}
		}
		if actual := cache.run(t, newSeedsCommand(classes, flag, "-Xshare:on")); !strings.Contains(actual.Stderr, "boot calls") {
			t.Errorf("%s: got %+v, expected the reason for having no snapshot", flag, actual)
		}
	}
}
