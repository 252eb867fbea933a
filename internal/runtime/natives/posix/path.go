package posix

import (
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

// maxSymlinks is the most links that Linux follows in one path.
const maxSymlinks = 40

// Readlink returns the target of a symbolic link.
func Readlink(name string) (string, error) {
	var buffer [unix.PathMax]byte
	n, err := unix.Readlink(name, buffer[:])
	return string(buffer[:max(n, 0)]), err
}

// RealPath is realpath(3). Unlike filepath.EvalSymlinks, it fails with the error
// numbers from which Java picks an exception.
func RealPath(name string) (resolved string, err error) {
	resolved = "/"
	if !path.IsAbs(name) {
		resolved, err = unix.Getwd()
		if err != nil {
			return "", err
		}
	}
	for links := 0; name != ""; {
		var first string
		first, name, _ = strings.Cut(name, "/")
		switch target, err := Readlink(strings.TrimSuffix(resolved, "/") + "/" + first); {
		case err == unix.EINVAL: // it exists, and is no link
			resolved = path.Join(resolved, first)
		case err != nil:
			return "", err
		case links == maxSymlinks:
			return "", unix.ELOOP
		default:
			links++
			name = target + "/" + name
			if path.IsAbs(target) {
				resolved = "/"
			}
		}
	}
	return resolved, nil
}

// DirectoryNames lists a directory in the order that the system keeps.
func DirectoryNames(name string) ([]string, error) {
	dir, err := os.OpenFile(name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}
