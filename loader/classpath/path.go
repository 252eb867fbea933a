package classpath

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"sync"
)

// A Path is a list of directories and jars that are searched in order, as for
// -Xbootclasspath/a and --patch-module. As on HotSpot, an entry that is missing
// or unreadable is skipped. The zero Path is empty, and a Path is safe for
// concurrent use.
type Path struct {
	mu      sync.Mutex
	entries []*entry
}

// An entry is a directory or a jar; which one is found out on first use.
type entry struct {
	path   string
	opened bool
	jar    *zip.ReadCloser
	files  map[string]*zip.File
}

// NewPath returns the path for a colon-separated list.
func NewPath(list string) *Path {
	p := new(Path)
	p.Append(list)
	return p
}

// Append adds a colon-separated list to the end of the path.
func (p *Path) Append(list string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, path := range filepath.SplitList(list) {
		if path != "" {
			p.entries = append(p.entries, &entry{path: path})
		}
	}
}

// Find returns the first file of a name such as com/example/Main.class, and the
// directory or jar that held it.
func (p *Path) Find(name string) (data []byte, source string, ok bool) {
	if !filepath.IsLocal(name) {
		return nil, "", false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.entries {
		if data, err := e.read(name); err == nil {
			return data, e.path, true
		}
	}
	return nil, "", false
}

// Close closes the jars and empties the path.
func (p *Path) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range p.entries {
		if e.jar != nil {
			err = errors.Join(err, e.jar.Close())
		}
	}
	p.entries = nil
	return err
}

func (e *entry) open() {
	e.opened = true
	jar, err := zip.OpenReader(e.path)
	if err != nil {
		return
	}
	e.jar, e.files = jar, make(map[string]*zip.File, len(jar.File))
	for _, f := range jar.File {
		e.files[f.Name] = f
	}
}

func (e *entry) read(name string) ([]byte, error) {
	if !e.opened {
		e.open()
	}
	if e.jar == nil {
		return os.ReadFile(filepath.Join(e.path, name))
	}
	f := e.files[name]
	if f == nil {
		return nil, os.ErrNotExist
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return readSized(r, f.UncompressedSize64)
}
