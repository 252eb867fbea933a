package posix

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealPath(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	assertNoError(t, err)
	t.Chdir(root)
	assertNoError(t, os.MkdirAll("a/b", 0o700))
	assertNoError(t, os.WriteFile("a/file", nil, 0o600))
	for link, target := range map[string]string{"deep": "a/b", "absolute": root + "/deep", "loop": "loop", "dangling": "none"} {
		assertNoError(t, os.Symlink(target, link))
	}
	for _, test := range []struct {
		name, expected string
		err            error
	}{
		{"a//./b/", root + "/a/b", nil},
		{"absolute/../file", root + "/a/file", nil},
		{"/..", "/", nil},
		{"loop", "", unix.ELOOP},
		{"dangling", "", unix.ENOENT},
		{"none/..", "", unix.ENOENT},
		{"a/file/..", "", unix.ENOTDIR},
	} {
		if got, err := RealPath(test.name); got != test.expected || err != test.err {
			t.Errorf("RealPath(%q) = %q, %v; expected %q, %v", test.name, got, err, test.expected, test.err)
		}
	}
}

func TestStrerror(t *testing.T) {
	for err, expected := range map[error]string{
		unix.ENOENT: "No such file or directory",
		&os.PathError{Op: "open", Err: unix.EACCES}: "Permission denied",
		unix.Errno(9999): "Unknown error 9999",
	} {
		if got := Strerror(err); got != expected {
			t.Errorf("Strerror(%v) = %q, expected %q", err, got, expected)
		}
	}
}

func TestAccounts(t *testing.T) {
	users := Accounts(filepath.Join(t.TempDir(), "passwd"))
	assertNoError(t, os.WriteFile(string(users), []byte("broken\n\nann:x:7:7:Ann:/home/ann:/bin/sh\n"), 0o600))
	if got, _ := users.ByID(7); got != (Account{"ann", 7, "/home/ann"}) {
		t.Errorf("user 7 = %v, expected ann", got)
	}
	if got, ok := users.ByID(0); ok {
		t.Errorf("user 0 = %v, expected none", got)
	}
}
