package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// writeAgentJar returns a jar that has only a manifest.
func writeAgentJar(t *testing.T, attributes string) string {
	return writeFile(t, "agent.jar", buildJar(manifestPath, "Manifest-Version: 1.0\n"+attributes))
}

// compileVersions returns a directory with a subdirectory for each modified version of Target.
func compileVersions(t *testing.T) string {
	versions, source := t.TempDir(), readFile(t, "testdata/agent/Target.java")
	var compile []string
	for name, edits := range map[string][]string{
		"second":   {"1 /* version */", "2", "return first", "return second"},
		"third":    {"1 /* version */", "3"},
		"field":    {"/* members */", "int added;"},
		"method":   {"/* members */", "void added() {}"},
		"deleted":  {"int getter() { return first; }", ""},
		"modifier": {"int getter", "synchronized int getter"},
		"super":    {"implements Versioned", "implements Versioned, Cloneable"},
		"final":    {"public class", "public final class"},
		"nest":     {"/* members */", "class Inner {}"},
	} {
		compile = append(compile, writeFile(t, "Target.java", strings.NewReplacer(edits...).Replace(source)), filepath.Join(versions, name), "17")
	}
	compileEach(t, compile...)
	return versions
}

func TestRedefinition(t *testing.T) {
	t.Parallel()
	jar := writeAgentJar(t, "Premain-Class: Agent\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n")
	args := []string{"-javaagent:" + jar + "=" + compileVersions(t), "-cp", compileJava(t, "testdata/agent/Agent.java", "testdata/agent/Target.java"), "Agent"}
	run := func(flags string) string {
		return mustRun(t, slices.Concat([]string{gvm}, strings.Fields(flags), args)...)
	}

	expected := mustRun(t, append([]string{jdkToolPath("java"), "-Xint"}, args...)...) // HotSpot's compiled code occasionally runs an old body
	for _, flags := range []string{"", "-Xint", "-XX:TieredStopAtLevel=3", "-Xbatch -XX:+VerifyIR -XX:+DeoptimizeALot", "-Xbatch -XX:+GCALot", "-XX:+GCALotAtAllSafepoints"} {
		if diff := cmp.Diff(expected, run(flags)); diff != "" {
			t.Errorf("%q (-HotSpot +gvm):\n%s", flags, diff)
		}
	}

	log := run("-Xbatch -XX:+PrintCompilation -XX:+TraceDependencies -XX:CompileCommand=dontinline,Agent::redefineMidway")
	for _, code := range []string{"Agent::direct", "Agent::byInterface", "Agent::byHandle", "Agent::byGetter", "Target::virtual", "Target::running"} {
		assertMatches(t, log, `Failed dependency of type evol_method\n(  .*\n)*?  code: nmethod.* 4 +`+code)
	}
	assertMatches(t, log, ` 4 +Agent::unrelated \(\d+ bytes\)\n`) // so there is code that could have been invalidated
	assertNoMatch(t, log, `code: nmethod.*Agent::unrelated`, strings.ReplaceAll(log, "Agent::direct", "Agent::unrelated"))
}

// The agent starts after code has been compiled that does not record whose bodies it has inlined.
func TestLauncherAgent(t *testing.T) {
	t.Parallel()
	classes, jar := compileJava(t, "testdata/agent/Late.java"), filepath.Join(t.TempDir(), "late.jar")
	manifest := writeFile(t, "manifest", "Main-Class: Late\nLauncher-Agent-Class: Late\nCan-Retransform-Classes: true\n")
	mustRun(t, jdkToolPath("jar"), "cfm", jar, manifest, "-C", classes, ".")
	args := []string{"-Xshare:off", "-Djava.system.class.loader=Late$Warmer", "-jar", jar}
	expected := mustRun(t, append([]string{jdkToolPath("java")}, args...)...)
	assertMatches(t, expected, `(?s)old 30000.*new 60000`)
	for _, flags := range []string{"-Xint", "-Xbatch", "-Xbatch -XX:TieredStopAtLevel=3"} {
		if diff := cmp.Diff(expected, mustRun(t, slices.Concat([]string{gvm}, strings.Fields(flags), args)...)); diff != "" {
			t.Errorf("%q (-HotSpot +gvm):\n%s", flags, diff)
		}
	}
}

// HotSpot's intrinsics ignore advice, so the expected counts come from the program.
func TestAdviceReplacesIntrinsics(t *testing.T) {
	t.Parallel()
	jar := writeAgentJar(t, "Premain-Class: IntrinsicAdvice\nCan-Retransform-Classes: true\n")
	classes := compileJava(t, "testdata/agent/IntrinsicAdvice.java")
	for _, mode := range []string{"-Xint", "-Xbatch"} {
		output := runClass(t, classes, "IntrinsicAdvice", "-javaagent:"+jar, "-XX:+VerifyIR", mode)
		assertMatches(t, output, `^sin: 0 30000 0\nintrinsic: 0 30000 0\n$`)
	}
}
