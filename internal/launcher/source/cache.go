package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// maxEntries bounds the cache. The least recently used entries are removed first.
const maxEntries = 64

// The files that an entry has besides its content.
const (
	inputsFile   = "inputs"   // the paths of its inputs, separated by NULs; optional
	checksumFile = "checksum" // the digest of all its other files, and of those inputs
)

// A cache is a directory of entries. An entry is a directory named after its key and a random number. It is
// valid once it has a checksum file, and immutable from then on. A process that uses it holds a shared lock on
// it until exit, since a running VM loads classes lazily.
type cache struct{ dir string }

// openCache uses the user's cache directory if possible, and otherwise one in the temporary directory.
func openCache() (cache, error) {
	var dirs []string
	if home, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, "gvm", "source"))
	}
	temporary, _ := filepath.Abs(os.TempDir()) // ensurePrivateDirectory reports a missing working directory
	dirs = append(dirs, filepath.Join(temporary, "gvm-source-"+strconv.Itoa(os.Geteuid())))
	var failures []string
	for _, dir := range dirs {
		err := ensurePrivateDirectory(dir)
		if err == nil {
			return cache{dir}, nil
		}
		failures = append(failures, err.Error())
	}
	return cache{}, fmt.Errorf("no directory for compiled classes (%s)", strings.Join(failures, "; "))
}

// ensurePrivateDirectory creates dir if necessary, and checks that only the current user can write to it.
func ensurePrivateDirectory(dir string) error {
	if strings.Contains(dir, ":") {
		return fmt.Errorf("%s cannot be on a class path", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm()&0o022 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%s is not private", dir)
	}
	if err := unix.Access(dir, unix.W_OK); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// findOrCreate returns the entry for key. If there is no valid one, it creates one and calls fill to write its
// content.
func (c cache) findOrCreate(key string, fill func(entry string) error) (entry string, err error) {
	if entry, ok := c.find(key); ok {
		return entry, nil
	}
	entry, err = os.MkdirTemp(c.dir, key+"-")
	if err != nil {
		return "", err
	}
	_, err = lockEntry(entry, unix.LOCK_SH)
	if err == nil {
		err = populateEntry(entry, fill)
	}
	if err != nil {
		_ = os.RemoveAll(entry) // if this fails, evictOldEntries removes it later
		return "", err
	}
	c.evictOldEntries()
	return entry, nil
}

// find returns a valid entry for key, with a shared lock on it. It removes the stale and damaged entries of
// that key.
func (c cache) find(key string) (entry string, ok bool) {
	files, _ := os.ReadDir(c.dir) // an unreadable cache counts as empty
	for _, f := range files {
		if !strings.HasPrefix(f.Name(), key) {
			continue
		}
		entry := filepath.Join(c.dir, f.Name())
		fd, err := lockEntry(entry, unix.LOCK_SH)
		if err != nil {
			continue
		}
		checksum, err := os.ReadFile(filepath.Join(entry, checksumFile))
		if err == nil && string(checksum) == computeChecksum(entry) {
			_ = os.Chtimes(entry, time.Time{}, time.Now()) // records the use for evictOldEntries
			return entry, true
		}
		unix.Close(fd)
		if err == nil { // an entry without a checksum may be new, and not yet locked by its creator
			removeIfUnused(entry)
		}
	}
	return "", false
}

func populateEntry(entry string, fill func(entry string) error) error {
	start := time.Now()
	if err := fill(entry); err != nil {
		return err
	}
	checksum := computeChecksum(entry)
	// An input that changed while fill ran may differ from what fill has read. The entry then gets a checksum that
	// never matches, so only this process uses it.
	if slices.ContainsFunc(readInputPaths(entry), func(path string) bool { return changedSince(path, start) }) {
		checksum = "stale"
	}
	return os.WriteFile(filepath.Join(entry, checksumFile), []byte(checksum), 0o600)
}

func changedSince(path string, start time.Time) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && info.ModTime().After(start) && info.ModTime().Before(time.Now())
}

func readInputPaths(entry string) []string {
	list, _ := os.ReadFile(filepath.Join(entry, inputsFile)) // the checksum detects a missing file
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

func computeChecksum(entry string) string {
	d := newDigest()
	d.addTree(os.DirFS(entry), checksumFile)
	for _, path := range readInputPaths(entry) {
		d.addInput(path)
	}
	return d.String()
}

func (c cache) evictOldEntries() {
	files, _ := os.ReadDir(c.dir)
	var entries []fs.FileInfo
	for _, f := range files {
		if info, err := f.Info(); err == nil {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int {
		return cmp.Or(b.ModTime().Compare(a.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	for _, old := range entries[min(len(entries), maxEntries):] {
		removeIfUnused(filepath.Join(c.dir, old.Name()))
	}
}

// removeIfUnused removes an entry unless it is in use.
func removeIfUnused(entry string) {
	if fd, err := lockEntry(entry, unix.LOCK_EX|unix.LOCK_NB); err == nil {
		_ = os.RemoveAll(entry) // a partly removed entry fails its checksum
		unix.Close(fd)
	}
}

// lockEntry locks entry, and returns a raw file descriptor so that no finalizer closes it. On a file system that
// does not support locks, it succeeds without one.
func lockEntry(entry string, how int) (fd int, err error) {
	fd, err = unix.Open(entry, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: entry, Err: err}
	}
	if err := unix.Flock(fd, how); errors.Is(err, unix.EWOULDBLOCK) {
		unix.Close(fd)
		return 0, err
	}
	return fd, nil
}
