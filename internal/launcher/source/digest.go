package source

import (
	"fmt"
	"hash"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
)

// A digest is a hash of files. It need not be cryptographic, since only its owner can write to the cache. A
// file that cannot be read counts as empty.
type digest struct{ hash hash.Hash }

func newDigest() digest { return digest{fnv.New128a()} }

func (d digest) String() string { return fmt.Sprintf("%x", d.hash.Sum(nil)) }

func (d digest) add(parts ...string) {
	for _, part := range parts {
		fmt.Fprintf(d.hash, "%d:%s", len(part), part)
	}
}

// addTree adds the names and contents of all files in tree but the one called except.
func (d digest) addTree(tree fs.FS, except string) {
	_ = fs.WalkDir(tree, ".", func(name string, f fs.DirEntry, err error) error {
		if err == nil && !f.IsDir() && name != except {
			content, _ := fs.ReadFile(tree, name)
			d.add(name, string(content))
		}
		return nil
	})
}

// addFileMetadata adds the size and modification time of a file that is too large to read on every run.
func (d digest) addFileMetadata(path string) {
	if info, err := os.Stat(path); err == nil {
		d.add(path, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	}
}

// addInput adds a file or directory that the compiler has read or searched. For a package's directory it adds
// the list of classes, since a new class can change what a name resolves to.
func (d digest) addInput(path string) {
	files, err := os.ReadDir(path)
	for _, f := range files {
		switch filepath.Ext(f.Name()) {
		case ".java":
			d.add(path, f.Name())
		case ".class":
			d.addFileMetadata(filepath.Join(path, f.Name()))
		}
	}
	switch ext := filepath.Ext(path); {
	case err == nil:
	case ext == ".jar" || ext == ".zip":
		d.addFileMetadata(path)
	default:
		if content, err := os.ReadFile(path); err == nil {
			d.add(path, string(content))
		}
	}
}
