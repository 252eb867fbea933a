package main

import (
	"os/exec"
	"strings"
	"testing"

	"gvm/internal/launcher/options"
)

func generate(t *testing.T, name string) string {
	var b strings.Builder
	if err := write(&b, name); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestCompletion(t *testing.T) {
	script := generate(t, "gvm.bash") + `COMP_LINE=$1 COMP_POINT=${#1}; _gvm gvm "${1##*[ :=]}"; echo "${COMPREPLY[@]}"`
	for line, expected := range map[string]string{
		"gvm --dem":                  "--demo",
		"gvm --demo foo":             "foobar",
		"gvm --demo foobar -Xbat":    "-Xbatch",
		"gvm -XX:+TraceDe":           "+TraceDependencies +TraceDeoptimization",
		"gvm -cp a:b -XX:-UseCH":     "-UseCHA",
		"gvm -Xshare:o":              "on off",
		"gvm -XX:TraceFil":           "TraceFilter=",
		"gvm -XX:JitReport=":         "",
		"gvm -cp -":                  "",
		"gvm -jar app.jar --ver":     "",
		"gvm -m app/Main --ver":      "",
		"gvm @flags -Xint Main --ve": "",
	} {
		out, err := exec.Command("bash", "-c", script, "bash", line).CombinedOutput()
		if actual := strings.TrimSpace(string(out)); err != nil || actual != expected {
			t.Errorf("%q completes to %q (%v), expected %q", line, actual, err, expected)
		}
	}
}

func TestManPageHasEveryFlag(t *testing.T) {
	page := strings.ReplaceAll(generate(t, "gvm.1"), `\-`, "-")
	for _, section := range options.Describe().Sections {
		for _, f := range section.Flags {
			if name := strings.TrimPrefix(f.Words[0], "-XX:+"); !strings.Contains(page, name) {
				t.Errorf("the page lacks %s", name)
			}
		}
	}
}
