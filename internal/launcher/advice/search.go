package advice

import (
	"archive/zip"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"gvm/classfile"
)

// The working directory may be a large home directory, so these limits bound a search.
const (
	maxEntries  = 5000
	maxFileSize = 16 << 20
)

// A searchRoot is a directory or a jar that is searched for classes and sources.
type searchRoot struct {
	path        string
	files       fs.FS // nil if it is neither
	isDirectory bool
}

func openSearchRoot(entry string) searchRoot {
	root := searchRoot{path: cmp.Or(entry, ".")}
	switch info, err := os.Stat(root.path); {
	case err != nil:
	case info.IsDir():
		root.files, root.isDirectory = os.DirFS(root.path), true
	case info.Mode().IsRegular():
		if jar, err := zip.OpenReader(root.path); err == nil {
			root.files = jar // never closed, since the process is about to exit
		}
	}
	return root
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (root searchRoot) readFile(file string) ([]byte, error) {
	if root.files == nil {
		return nil, fs.ErrNotExist
	}
	if info, err := fs.Stat(root.files, file); err != nil || !info.Mode().IsRegular() { // a pipe would block
		return nil, fs.ErrNotExist
	}
	f, err := root.files.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileSize))
}

// walkFiles yields the files in breadth-first order, without hidden ones.
func (root searchRoot) walkFiles(yield func(file string) bool) {
	for queue, entryCount := []string{"."}, 0; len(queue) > 0 && root.files != nil; queue = queue[1:] {
		entries, _ := fs.ReadDir(root.files, queue[0])
		for _, e := range entries {
			switch name := path.Join(queue[0], e.Name()); {
			case strings.HasPrefix(e.Name(), "."):
			case e.IsDir():
				queue = append(queue, name)
			case !yield(name):
				return
			}
			entryCount++
			if entryCount > maxEntries {
				return
			}
		}
	}
}

// findSimilarFile returns the first file with extension whose name, ignoring case, is within maxEditDistance of stem.
func findSimilarFile(roots []searchRoot, stem, extension string, maxEditDistance int) (searchRoot, string) {
	for _, root := range roots {
		for file := range root.walkFiles {
			name, ok := strings.CutSuffix(path.Base(file), extension)
			if ok && len(stem) <= len(name)+maxEditDistance && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(stem)) <= maxEditDistance {
				return root, file
			}
		}
	}
	return searchRoot{}, ""
}

// editDistanceLimit returns the largest edit distance at which name is still recognizable.
func editDistanceLimit(name string) int { return min(2, len(name)/3) }

// findClassPathEntry returns the class path entry under which file holds the class of that name, and whether there is one.
func (root searchRoot) findClassPathEntry(file, class string) (string, bool) {
	if !root.isDirectory {
		return filepath.Clean(root.path), file == class+".class"
	}
	file = filepath.Join(root.path, file)
	absolute, _ := filepath.Abs(file)
	return filepath.Join(file, strings.Repeat("../", 1+strings.Count(class, "/"))), strings.HasSuffix(absolute, "/"+class+".class")
}

func (root searchRoot) mainClasses(yield func(*classfile.Class) bool) {
	for file := range root.walkFiles {
		if path.Ext(file) != ".class" {
			continue
		}
		data, _ := root.readFile(file)
		if class := parseValidClass(data); class != nil && hasMain(class) && !yield(class) {
			return
		}
	}
}

func classFilePath(class string) string { return strings.ReplaceAll(class, ".", "/") + ".class" }

// parseValidClass returns nil for a damaged class.
func parseValidClass(data []byte) *classfile.Class {
	if class, err := classfile.Parse(data); err == nil && class.Check() == nil {
		return class
	}
	return nil
}

const mainParameters = "([Ljava/lang/String;)"

func hasMain(class *classfile.Class) bool {
	return slices.ContainsFunc(class.Methods, func(m classfile.Member) bool {
		return m.Name == "main" && m.Descriptor == mainParameters+"V" && m.Has(classfile.AccPublic) && m.Has(classfile.AccStatic)
	})
}
