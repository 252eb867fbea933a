package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestEntryIsRebuiltOnlyAfterChange(t *testing.T) {
	c, sources := cache{t.TempDir()}, t.TempDir()
	input, missing := filepath.Join(sources, "A.java"), filepath.Join(sources, "lib.jar")
	writeFile(t, input, "one")
	var entry string
	for _, step := range []struct {
		name    string
		change  func()
		rebuilt bool
	}{
		{"first use", func() {}, true},
		{"repeat", func() {}, false},
		{"same content saved again", func() { writeFile(t, input, "one") }, false},
		{"an unrelated file", func() { writeFile(t, filepath.Join(sources, "notes.txt"), "") }, false},
		{"edit of the same size", func() { writeFile(t, input, "two") }, true},
		{"a new sibling", func() { writeFile(t, filepath.Join(sources, "List.java"), "") }, true},
		{"a jar appears", func() { writeFile(t, missing, "PK") }, true},
		{"damaged class", func() { writeFile(t, filepath.Join(entry, "A.class"), "cafe") }, true},
		{"lost class", func() { os.Remove(filepath.Join(entry, "A.class")) }, true},
		{"lost list of inputs", func() { os.Remove(filepath.Join(entry, inputsFile)) }, true},
		{"lost checksum", func() { os.Remove(filepath.Join(entry, checksumFile)) }, true},
	} {
		step.change()
		rebuilt := false
		var err error
		entry, err = c.findOrCreate("key", func(entry string) error {
			rebuilt = true
			writeFile(t, filepath.Join(entry, "A.class"), "CAFE")
			writeFile(t, filepath.Join(entry, inputsFile), strings.Join([]string{input, sources, missing}, "\x00"))
			return nil
		})
		if err != nil || rebuilt != step.rebuilt {
			t.Fatalf("%s: rebuilt = %t, error %v", step.name, rebuilt, err)
		}
	}
}

func TestEditDuringCompilationInvalidatesEntry(t *testing.T) {
	c, input := cache{t.TempDir()}, filepath.Join(t.TempDir(), "A.java")
	_, err := c.findOrCreate("key", func(entry string) error {
		writeFile(t, filepath.Join(entry, inputsFile), input)
		writeFile(t, input, "saved after it was read")
		return os.Chtimes(input, time.Time{}, time.Now()) // the kernel's timestamps are too coarse
	})
	if _, found := c.find("key"); err != nil || found {
		t.Errorf("found = %t, error %v", found, err)
	}
}

func TestFailedEntryIsRemoved(t *testing.T) {
	c := cache{t.TempDir()}
	_, err := c.findOrCreate("key", func(string) error { return ErrCompilationFailed })
	if left, _ := os.ReadDir(c.dir); !errors.Is(err, ErrCompilationFailed) || len(left) > 0 {
		t.Errorf("error %v, left %v", err, left)
	}
}

func TestEvictionSkipsLockedEntries(t *testing.T) {
	c := cache{t.TempDir()}
	inUse, err := c.findOrCreate("running", func(string) error { return nil })
	for i := range 2 * maxEntries {
		err = errors.Join(err, os.Mkdir(filepath.Join(c.dir, fmt.Sprint("abandoned-", i)), 0o700))
	}
	if err := errors.Join(err, os.Chtimes(inUse, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	c.evictOldEntries()
	left, _ := os.ReadDir(c.dir)
	if _, err := os.Stat(inUse); err != nil || len(left) != maxEntries+1 {
		t.Errorf("%d entries are left; the one in use: %v", len(left), err)
	}
}

func TestSharedDirectoryIsRejected(t *testing.T) {
	open, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Chmod(open, 0o777), os.Symlink(t.TempDir(), link)); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{open, link} {
		if err := ensurePrivateDirectory(dir); err == nil || !strings.Contains(err.Error(), "not private") {
			t.Errorf("claim(%s) = %v", dir, err)
		}
	}
}
