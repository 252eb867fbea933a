package e2e

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// assertMatches fails the test unless the regular expression matches part of a log.
func assertMatches(t testing.TB, log, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(log) {
		t.Errorf("nothing matches %s in:\n%.6000s", pattern, log)
	}
}

// assertNoMatch fails the test if pattern matches part of log. The pattern must match control, an output
// that has the unexpected text, so that the check cannot pass merely because a format has changed.
func assertNoMatch(t testing.TB, log, pattern, control string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	if !expression.MatchString(control) {
		t.Errorf("nothing matches %s in its positive control:\n%.6000s", pattern, control)
	}
	if expression.MatchString(log) {
		t.Errorf("the log has %q", expression.FindString(log))
	}
}

// assertMatchesInOrder fails unless the patterns match one after another.
func assertMatchesInOrder(t *testing.T, text string, patterns ...string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		at := regexp.MustCompile(pattern).FindStringIndex(rest)
		if at == nil {
			t.Fatalf("no match for %q where it belongs in:\n%s", pattern, text)
		}
		rest = rest[at[1]:]
	}
}

// assertContainsTemplates fails unless the templates match parts of text, in order. In a template, ~ matches
// any number, 0x~ any address, … anything within a line, and a run of spaces any run of spaces.
func assertContainsTemplates(t *testing.T, text string, templates ...string) {
	t.Helper()
	wildcards := strings.NewReplacer("0x~", "0x[0-9a-f]+", "~", `\d+`, "…", ".*")
	for i, s := range templates {
		templates[i] = wildcards.Replace(regexp.MustCompile(" +").ReplaceAllString(regexp.QuoteMeta(s), " +"))
	}
	assertMatchesInOrder(t, text, templates...)
}

// findMinimum returns the smallest number that a pattern captures, or 0.
func findMinimum(text, pattern string) int {
	var all []int
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, must(strconv.Atoi(match[1])))
	}
	if all == nil {
		return 0
	}
	return slices.Min(all)
}

// normalizeTranscript returns the lines of a transcript without what varies with the JDK, the
// machine and the tuning of the compilers.
func normalizeTranscript(transcript string) []string {
	for _, variablePart := range []string{
		`(?m)^ +\d+ +(\d+ )?`, `(nmethod|\(c[12]\)) +\d+ +\d+`, `\d+ ms`, `\d\.\d+s\]`, `#\d+`, `guard:? +\d+`, // times and compile ids
		`\[sp\+\w+\]`, `0x[0-9a-f]+(\] = \d+)?`, `\d+ bytes of code`, `file:\S+`, // addresses, sizes and directories
		`\d+/\d+ counts`, `\d+ of \d+\)`, `\(\d+ \d\.\d+\)`, // profiles
		`\b([er]([abcd]x|[sd]i|bp)|r\d+d?)\b`, `(register|stack slot) _`,
	} {
		transcript = regexp.MustCompile(variablePart).ReplaceAllString(transcript, "_")
	}
	return strings.Split(regexp.MustCompile(` +`).ReplaceAllString(transcript, " "), "\n")
}

func assertSameResult(t *testing.T, how string, expected, actual processResult) {
	t.Helper()
	if diff := cmp.Diff(expected.Stdout, actual.Stdout); diff != "" || actual.Status != expected.Status {
		t.Errorf("%s: exit status %d, expected %d; output (-HotSpot +gvm):\n%s%s", how, actual.Status, expected.Status, diff, actual.Stderr)
	}
}
