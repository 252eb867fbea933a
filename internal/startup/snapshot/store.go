package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/startup/archive"
)

// A file is a checksum of the rest, the key, and then either a snapshot or the
// reason why there can be none, which spares later runs the attempt.
const (
	checksumSize = 4
	extension    = ".snapshot"

	maxFiles     = 16
	abandonedAge = time.Minute // of a file that is still being written
)

// Load returns the snapshot for s from the user's cache directory, or why there is none.
// If the directory lacks a valid one and can be written, it first calls create.
func (s *Config) Load(create func() ([]byte, error)) ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "gvm", "snapshots", fmt.Sprintf("%08x%s", crc32.ChecksumIEEE(s.key), extension))
	f, ok := read(path, s.key)
	if !ok {
		f, err = s.write(path, create)
		if err != nil {
			return nil, err
		}
	}
	if f.failure != "" {
		return nil, errors.New(f.failure)
	}
	return f.snapshot, nil
}

type file struct {
	key, snapshot []byte
	failure       string
}

func (f *file) archive(a *archive.Archive) {
	a.Bytes(&f.key)
	a.String(&f.failure)
	a.Bytes(&f.snapshot)
}

// read accepts the file only if its checksum and key match and only the user has access to it, since a
// snapshot determines what code runs.
func read(path string, key []byte) (f file, ok bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return f, false
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || int(stat.Uid) != unix.Geteuid() || stat.Mode&0o077 != 0 || stat.Size <= checksumSize {
		return f, false
	}
	// A file is replaced, never rewritten, so the mapping does not change.
	data, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, unix.MAP_PRIVATE|unix.MAP_POPULATE)
	if err != nil {
		return f, false
	}
	// The key comes first in the files of every build, whatever follows it.
	var found []byte
	if body := data[checksumSize:]; binary.NativeEndian.Uint32(data) == checksum(body) {
		archive.Read(body).Bytes(&found)
		if bytes.Equal(found, key) {
			f.archive(archive.Read(body))
			return f, true
		}
	}
	_ = unix.Munmap(data)
	return f, false
}

func checksum(body []byte) uint32 { return crc32.ChecksumIEEE(body) }

// write fails only if it has not called create.
func (s *Config) write(path string, create func() ([]byte, error)) (f file, err error) {
	directory := filepath.Dir(path)
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return f, err
	}
	temporary, err := os.CreateTemp(directory, "")
	if err != nil {
		return f, err
	}
	f.key = s.key
	f.snapshot, err = create()
	if err != nil {
		f.failure = err.Error()
	}
	var body archive.Archive
	f.archive(&body)
	_, err = temporary.Write(append(binary.NativeEndian.AppendUint32(nil, checksum(body.Written())), body.Written()...))
	if errors.Join(err, temporary.Close()) != nil || os.Rename(temporary.Name(), path) != nil {
		_ = os.Remove(temporary.Name())
	}
	prune(directory)
	return f, nil
}

// prune keeps the newest snapshots, and removes what killed processes have left.
// Others may be doing the same, so no failure matters.
func prune(directory string) {
	entries, _ := os.ReadDir(directory)
	var snapshots, abandoned []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case filepath.Ext(info.Name()) == extension:
			snapshots = append(snapshots, info)
		case time.Since(info.ModTime()) > abandonedAge:
			abandoned = append(abandoned, info)
		}
	}
	slices.SortFunc(snapshots, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range append(abandoned, snapshots[min(len(snapshots), maxFiles):]...) {
		_ = os.Remove(filepath.Join(directory, info.Name()))
	}
}
