package e2e

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// runInBrowser opens page in headless Chromium with script appended, and returns the observations that the script
// reports.
func runInBrowser(t *testing.T, page, script string) (seen map[string][]string) {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the report's scripts need a browser, and there is no chromium on PATH (on Debian: apt install chromium)")
	}
	args := []string{browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(temporaryDirectory, "chromium"), "--window-size=1280,720", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	dom := mustRun(t, append(args, "file://"+writeFile(t, "page.html", page+"<script>"+script+"</script>"))...)
	_, encoded, _ := strings.Cut(dom, "seen:")
	encoded, _, _ = strings.Cut(encoded, ":")
	text, _ := url.PathUnescape(encoded)
	if err := json.Unmarshal([]byte(text), &seen); err != nil {
		t.Fatalf("the script has not finished: %v\n%.500s", err, dom)
	}
	return seen
}

func TestReportInBrowser(t *testing.T) {
	const markup = `// </script><!-- <img src=x> {{data}}`
	dir := t.TempDir()
	mustRun(t, gvm, "--demo", "foobar", "--write-source", dir)
	main, report := filepath.Join(dir, "CallTest.java"), filepath.Join(dir, "report.html")
	writeTree(t, dir, "CallTest.java", strings.Replace(readFile(t, main), "f.function();", "f.function(); "+markup, 1))
	mustRun(t, gvm, "-Xbatch", "-XX:JitReport="+report, main)

	page := readFile(t, report)
	assertMatches(t, page, `\\u003cimg src=x`)
	assertNoMatch(t, page, "<img", markup)
	assertNoMatch(t, page, `https?://.*`, strings.Replace(page, "<script>", `<script src="https://example.com/main.js">`, 1))
	expected := map[string][]string{
		"opens at":              {"invalidate"},
		"failed speculation":    {"every Foo runs Foo::function"},
		"before that":           {"join"},
		"valid speculation":     {"✓ every Foo runs Foo::function"},
		"found":                 {"CallTest::callOnFoos"},
		"guards":                {"false", "true"},
		"bytecodes of the line": {"aload_0", "invokevirtual", "ireturn"},
		"callee":                {"Foo::function Foo.java"},
		"line of iadd":          {"9 return x + 1;"},
		"code of iadd":          {"an addition", "an addition"},
		"bytecode of the guard": {"1 invokevirtual Foo.function:()I"},
		"markup in the source":  {"4 return f.function(); " + markup},
		"images":                {},
	}
	if diff := cmp.Diff(expected, runInBrowser(t, page, readFile(t, "testdata/report/tour.js"))); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestReportWithoutCompilations(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.html")
	if actual := (command{args: []string{gvm, "-Xint", "-XX:JitReport=" + report, "Missing"}}).run(t); actual.Status != 1 {
		t.Fatalf("%+v", actual)
	}
	const script = `document.getElementById("tab-code").click();
		document.documentElement.textContent = "seen:" + encodeURIComponent(JSON.stringify({code: [document.getElementById("code").innerText]})) + ":";`
	expected := map[string][]string{"code": {"No method got hot enough to be compiled."}}
	if diff := cmp.Diff(expected, runInBrowser(t, readFile(t, report), script)); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}
