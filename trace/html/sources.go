package html

import (
	"archive/zip"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A sourceTree holds source files by their paths, such as java/lang/String.java.
type sourceTree func(name string) ([]byte, error)

// openTree opens a directory, a jar or a zip file. An archive stays open, as the process is about to end.
func openTree(root string) sourceTree {
	archive, err := zip.OpenReader(root)
	if err != nil {
		return func(name string) ([]byte, error) { return fs.ReadFile(os.DirFS(root), name) }
	}
	files := map[string]*zip.File{}
	for _, f := range archive.File {
		if module, rest, _ := strings.Cut(f.Name, "/"); strings.HasPrefix(module, "java.") || strings.HasPrefix(module, "jdk.") {
			files[rest] = f // as the JDK's src.zip has them
		} else {
			files[f.Name] = f
		}
	}
	return func(name string) ([]byte, error) {
		if files[name] == nil {
			return nil, fs.ErrNotExist
		}
		content, err := files[name].Open()
		if err != nil {
			return nil, err
		}
		defer content.Close()
		return io.ReadAll(content)
	}
}

// addSources gives each method whose bytecode is shown its lines, if they can be found.
func (r *Report) addSources() {
	var trees []func() sourceTree
	for _, root := range r.sourcePath {
		if r.budget.exceedsMethodLimit() && filepath.Base(root) == "src.zip" {
			continue // the JDK's, whose index alone is large
		}
		trees = append(trees, sync.OnceValue(func() sourceTree { return openTree(root) }))
	}
	files := map[string][]string{}
	for i := range r.data.Methods {
		m := &r.data.Methods[i]
		first, last := m.lineRange()
		name, ok := r.data.Classes[m.Class].sourceName()
		if last == 0 || !ok {
			continue
		}
		lines, known := files[name]
		if !known {
			lines = readLines(trees, name)
			files[name] = lines
		}
		// Include the lines that have no bytecode: the declaration before, and the closing brace after.
		if last <= len(lines) {
			m.FirstLine = max(first-2, 1)
			m.Source = lines[m.FirstLine-1 : min(last+1, len(lines))]
		}
	}
}

// lineRange returns the range of the method's line numbers. Without any, last is 0.
func (m *method) lineRange() (first, last int) {
	first = math.MaxInt
	for bytecode := range slices.Chunk(m.Bytecodes, 4) {
		if line := bytecode[1]; line > 0 {
			first, last = min(first, line), max(last, line)
		}
	}
	return first, last
}

// sourceName returns the path of the class's source. A class file can name any file, and the report may be
// shared, so ok is false unless the name is that of a source file.
func (c class) sourceName() (name string, ok bool) {
	ok = !strings.Contains(c.File, "/") && slices.Contains([]string{".java", ".kt", ".scala", ".groovy", ".clj"}, path.Ext(c.File))
	class, _, _ := strings.Cut(c.Name, "/") // a hidden class has a suffix
	return path.Join(path.Dir(strings.ReplaceAll(class, ".", "/")), c.File), ok
}

func readLines(trees []func() sourceTree, name string) []string {
	for _, open := range trees {
		if text, err := open()(name); err == nil {
			return strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
		}
	}
	return nil
}
