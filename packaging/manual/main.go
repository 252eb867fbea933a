// Command manual prints a file that is made from gvm's flag table:
//
//	go run ./packaging/manual gvm.1      # the man page
//	go run ./packaging/manual gvm.bash   # completion for bash
package main

import (
	"embed"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"gvm/internal/launcher/options"
	"gvm/internal/vm"
	"gvm/samples"
)

//go:embed *.tmpl
var templates embed.FS

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual gvm.1|gvm.bash")
		os.Exit(2)
	}
	if err := write(os.Stdout, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(w io.Writer, name string) error {
	t, err := template.New(name+".tmpl").Funcs(template.FuncMap{"roff": escapeRoff, "completions": listCompletions}).ParseFS(templates, name+".tmpl")
	if err != nil {
		return err
	}
	return t.Execute(w, struct {
		options.Manual
		Version string
		Lessons []samples.Lesson
	}{options.Describe(), vm.Version, samples.Lessons()})
}

// escapeRoff escapes a line of text, and sets each <value> in italics.
func escapeRoff(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace(text)
	return `\&` + regexp.MustCompile(`<([^<>]+)>`).ReplaceAllString(text, `\fI$1\fP`)
}

// listCompletions returns the completion candidates for f. A word that takes an attached value ends in $, and a
// fixed choice of values, such as auto|on|off, gives one candidate for each.
func listCompletions(f options.Entry) (all []string) {
	for _, word := range f.Words {
		takesValue := f.Value != "" && !f.IsSeparate && !slices.Contains(f.Words, word+":")
		switch {
		case !takesValue:
			all = append(all, word)
		case strings.Contains(f.Value, "<"):
			all = append(all, word+"$")
		default:
			for choice := range strings.SplitSeq(f.Value, "|") {
				all = append(all, word+choice)
			}
		}
	}
	return all
}
