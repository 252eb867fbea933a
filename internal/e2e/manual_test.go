package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gvm/internal/launcher/options"
)

// The manual is README.md and all below docs/. These tests check it against the product.

// A page is one file of the manual.
type page struct {
	path string // from the root of the repository
	text string
}

func findRepositoryRoot() string { return must(filepath.Abs("../..")) }

func readManual(t *testing.T) []page {
	pages := []page{{"README.md", readFile(t, filepath.Join(findRepositoryRoot(), "README.md"))}}
	requireNoError(t, fs.WalkDir(os.DirFS(findRepositoryRoot()), "docs", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			pages = append(pages, page{path, readFile(t, filepath.Join(findRepositoryRoot(), path))})
		}
		return err
	}))
	return pages
}

var (
	// A block is fenced, or indented after an empty line. A comment before a fence may
	// give the command whose output it shows.
	codeBlock   = regexp.MustCompile("(?ms)(?:^<!-- (\\$ [^\n]*) -->\n+)?^```(\\w*)\n(.*?)^```$|\n\n((?:    [^\n]*\n)+)")
	commandLine = regexp.MustCompile(`^(\w+=\S+ )*((bin/)?gvm|make|go|git|cd|tar|sudo|apt|dpkg|docker|man|export|source|javac?|jar|bench/run|qemu-aarch64|scripts/\S+)( |$)`)
)

// An example is a line for the shell, and part of what it prints.
type example struct{ line, output string }

// parseExamples returns the commands that a page shows. A block is either a list of them,
// or a transcript in which each follows a prompt.
func (p page) parseExamples() (all []example) {
	for _, block := range codeBlock.FindAllStringSubmatch(p.text, -1) {
		text := strings.ReplaceAll(strings.TrimPrefix(block[1]+"\n", "\n")+block[3]+block[4], "\\\n", "")
		switch {
		case block[2] != "" && block[2] != "sh": // such as a lesson's transcript, which has its own test
		case strings.HasPrefix(text, "$ "):
			for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
				line, output, _ := strings.Cut(step, "\n")
				all = append(all, example{line, output})
			}
		case block[2] == "sh" || commandLine.MatchString(strings.TrimSpace(text)):
			for line := range strings.Lines(text) {
				line = strings.TrimSpace(line)
				if line != "" && !strings.Contains(line, "[options]") { // a synopsis is not a command
					all = append(all, example{line: line})
				}
			}
		}
	}
	return all
}

// createExampleDirectory returns a directory like that of a reader who has built gvm, with the example program Main
// that the manual refers to.
func createExampleDirectory(t *testing.T) string {
	const hot = "static int hot(int x) { return x + 1; }\n"
	main := strings.Replace(formatMainClass("Main", "int n = 0; while (n < 20_000) n = hot(n);"), "{\n", "{\n"+hot, 1)
	dir := writeTree(t, t.TempDir(), "Main.java", main, "script", main, "src/app/Main.java", "package app;\n"+main)
	classes := compileJava(t, filepath.Join(dir, "Main.java"))
	mustRun(t, jdkToolPath("jar"), "cfe", filepath.Join(dir, "app.jar"), "Main", "-C", classes, ".")
	for link, target := range map[string]string{
		"bin": filepath.Dir(gvm), "classes": classes, "samples": findRepositoryRoot() + "/samples", "internal": findRepositoryRoot() + "/internal",
	} {
		requireNoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	return dir
}

func TestManualCommands(t *testing.T) {
	t.Parallel()
	dir, ran := createExampleDirectory(t), 0
	for _, p := range readManual(t) {
		for _, e := range p.parseExamples() {
			// One with an absolute path needs the results of a command that cannot run here.
			if words := regexp.MustCompile(`^(\w+=\S+ )*(bin/)?gvm\b`); words.MatchString(e.line) && !strings.Contains(e.line, " /") {
				e.run(t, p, dir)
				ran++
			} else if err := e.checkExists(t); err != nil {
				t.Errorf("%s: %s: %v", p.path, e.line, err)
			}
		}
	}
	if ran < 20 {
		t.Errorf("only %d commands of gvm were found in the manual", ran)
	}
}

func (e example) run(t *testing.T, p page, dir string) {
	actual := command{args: []string{"bash", "-c", "exec 2>&1\n" + e.line}, dir: dir, env: []string{"PATH=" + filepath.Dir(gvm) + ":" + os.Getenv("PATH")}}.run(t)
	if fails := strings.HasPrefix(e.output, "Error"); (actual.Status != 0) != fails {
		t.Errorf("%s: %s: exit status %d\n%.3000s", p.path, e.line, actual.Status, actual.Stdout)
		return
	}
	rest := normalizeTranscript(actual.Stdout)
	for i, line := range normalizeTranscript(strings.TrimRight(e.output, "\n")) {
		at := slices.Index(rest, line)
		if at < 0 && e.output != "" {
			t.Errorf("%s: %s does not print, where the page has it:\n%s\nIt prints:\n%.6000s", p.path, e.line, strings.Split(e.output, "\n")[i], actual.Stdout)
			return
		}
		rest = rest[at+1:]
	}
}

// checkExists checks a command that is not run because it installs something or is slow: its targets, packages,
// tests and flags must exist.
func (e example) checkExists(t *testing.T) error {
	line, _, _ := strings.Cut(e.line, " #")
	line = regexp.MustCompile(`^(\w+=\S+ )*`).ReplaceAllString(line, "")
	switch words := strings.Fields(line); {
	case !commandLine.MatchString(line):
		return fmt.Errorf("this test does not know the command")
	case words[0] == "make":
		if actual := (command{args: []string{"bash", "-c", "make --dry-run" + strings.TrimPrefix(line, "make")}, dir: findRepositoryRoot()}).run(t); actual.Status != 0 {
			return fmt.Errorf("%s", actual.Stderr)
		}
	case words[0] == "go":
		return checkGoCommand(t, words[1:])
	case strings.Contains(words[0], "/") && words[0] != "bin/gvm":
		_, err := os.Stat(filepath.Join(findRepositoryRoot(), words[0]))
		return err
	}
	return nil
}

func checkGoCommand(t *testing.T, words []string) error {
	var source string
	for _, word := range words {
		if strings.HasPrefix(word, "./") && !strings.HasSuffix(word, "...") {
			files, _ := filepath.Glob(filepath.Join(findRepositoryRoot(), word, "*.go"))
			if len(files) == 0 {
				return fmt.Errorf("there is no package %s", word)
			}
			for _, file := range files {
				source += readFile(t, file)
			}
		}
	}
	goFlags := strings.Fields("-short -v -timeout -count -race -benchtime -fuzztime -o -exec")
	for i, word := range words {
		var declaration string
		switch value := strings.Trim(words[min(i+1, len(words)-1)], "'^$"); {
		case word == "-run" || word == "-bench" || word == "-fuzz":
			name, _, _ := strings.Cut(value, "/")
			declaration = `func (\w*` + name + `)`
		case strings.HasPrefix(word, "-") && !slices.Contains(goFlags, word):
			declaration = `flag\.\w+\("` + word[1:] + `"`
		}
		if source != "" && !regexp.MustCompile(declaration).MatchString(source) {
			return fmt.Errorf("nothing in the package matches %s", declaration)
		}
	}
	return nil
}

// listAnchors returns the fragments that a page's headings can be linked by.
func listAnchors(text string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return all
}

func TestManualLinks(t *testing.T) {
	pages, linked := readManual(t), map[string]bool{"README.md": true}
	for _, p := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(codeBlock.ReplaceAllString(p.text, ""), -1) {
			target := p.path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), link[1])
				linked[target] = true
			}
			if _, err := os.Stat(filepath.Join(findRepositoryRoot(), target)); err != nil {
				t.Errorf("%s links to %s, which is missing", p.path, target)
			} else if link[2] != "" && !slices.Contains(listAnchors(readFile(t, filepath.Join(findRepositoryRoot(), target))), link[2]) {
				t.Errorf("%s links to #%s, which is no heading of %s", p.path, link[2], target)
			}
		}
	}
	for _, p := range pages {
		if !linked[p.path] {
			t.Errorf("no page links to %s", p.path)
		}
	}
}

// The manual also names files and packages in plain text.
func TestManualPaths(t *testing.T) {
	path := regexp.MustCompile("`((?:internal|c1|c2|classfile|loader|trace|samples|dependencies|nmethod|deopt|cha|cmd|bench|scripts|docs)/[\\w/.*]*)`")
	pathCount := 0
	for _, p := range readManual(t) {
		for _, named := range path.FindAllStringSubmatch(p.text, -1) {
			pathCount++
			if found, _ := filepath.Glob(filepath.Join(findRepositoryRoot(), named[1])); len(found) == 0 {
				t.Errorf("%s names %s, which is missing", p.path, named[1])
			}
		}
	}
	if pathCount < 20 {
		t.Errorf("only %d paths were found in the manual", pathCount)
	}
}

func TestManualFlags(t *testing.T) {
	exemptFlags := []string{"-XX:+Name", "-XX:-Name", "-XX", "-XX:AOTCacheOutput"} // placeholders, and what is said of HotSpot
	spelling := regexp.MustCompile("(?:^|[`\\s])(-X[\\w:+±/-]*)|(?:`|\\bgvm )(--[a-z][\\w@-]*)")
	flagCount := 0
	for _, p := range readManual(t) {
		for _, named := range spelling.FindAllStringSubmatch(p.text, -1) {
			flagCount++
			name := strings.Replace(named[1]+named[2], "±", "+", 1)
			if !slices.Contains(exemptFlags, name) && !isFlag(name) && !isFlag(name+"=") && !isFlag(name+":") {
				t.Errorf("%s names %s, which gvm does not know", p.path, name)
			}
		}
	}
	if flagCount < 100 {
		t.Errorf("only %d flags were found in the manual", flagCount)
	}
	if isFlag("-XX:+NoSuchFlag") {
		t.Error("isFlag accepts an unknown flag")
	}
}

// isFlag reports whether the parser knows an argument, even if its value is missing.
func isFlag(arg string) bool {
	_, err := options.Parse([]string{arg, "Main"}, func(string) string { return "" })
	return err == nil || !strings.Contains(err.Error(), "unrecognized option")
}
