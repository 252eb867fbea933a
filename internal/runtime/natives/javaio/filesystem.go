package javaio

import (
	"math"
	"os"
	"path"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// The methods of java.io.File report most failures as false or 0, not as exceptions.
func registerFileSystem(n rt.Natives) {
	bind := n.Of("java/io/UnixFileSystem")
	bind("initIDs", rt.NoOp)
	bind("canonicalize0", canonicalize)
	bind("getBooleanAttributes0", newStatNative(booleanAttributes))
	bind("getLastModifiedTime getLastModifiedTime0", newStatNative(func(st *unix.Stat_t) int64 { return time.Unix(st.Mtim.Unix()).UnixMilli() }))
	bind("getLength getLength0", newStatNative(func(st *unix.Stat_t) int64 { return st.Size }))
	// FileSystem's ACCESS constants are those of access(2).
	bind("checkAccess checkAccess0", newBooleanNative(func(name string, a rt.Args) error { return unix.Access(name, uint32(a.Int(2))) }))
	bind("setPermission setPermission0", newBooleanNative(setPermission))
	bind("setReadOnly setReadOnly0", newBooleanNative(func(name string, _ rt.Args) error { return changeMode(name, 0o222, false) }))
	bind("setLastModifiedTime setLastModifiedTime0", newBooleanNative(setLastModifiedTime))
	bind("createDirectory createDirectory0", newBooleanNative(func(name string, _ rt.Args) error { return unix.Mkdir(name, 0o777) }))
	bind("delete0", newBooleanNative(func(name string, _ rt.Args) error { return os.Remove(name) }))
	bind("rename0", rename)
	bind("createFileExclusively createFileExclusively0", createExclusively)
	bind("list list0", listDirectory)
	bind("getSpace getSpace0", getSpace)
	bind("getNameMax0", getNameMax)
}

func pathOf(t *rt.Thread, file heap.Handle) (string, error) {
	if file == heap.Null {
		return "", model.NullPointerException
	}
	return t.Strings.Read(t.Fields.GetObject(file, "path")), nil
}

// newBooleanNative makes a native that reports whether an operation on the File in argument 1 worked.
// The operation runs while the thread is blocked, and so may read only primitive arguments.
func newBooleanNative(operation func(name string, a rt.Args) error) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		name, err := pathOf(t, a.Object(1))
		return heap.Bool(err == nil && posix.Do(t, func() error { return operation(name, a) }) == nil), err
	}
}

// newStatNative makes a native that returns an attribute of the File in argument 1.
func newStatNative(attribute func(*unix.Stat_t) int64) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		var st unix.Stat_t
		name, err := pathOf(t, a.Object(1))
		if err != nil {
			return 0, err
		}
		err = posix.Do(t, func() error { return unix.Stat(name, &st) })
		if err != nil {
			return 0, nil
		}
		return heap.Long(attribute(&st)), nil
	}
}

func booleanAttributes(st *unix.Stat_t) int64 {
	const exists, regular, directory = 1, 2, 4
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return exists | regular
	case unix.S_IFDIR:
		return exists | directory
	}
	return exists
}

// canonicalize resolves the longest part of the path that exists, and normalizes the rest.
func canonicalize(t *rt.Thread, a rt.Args) (heap.Value, error) {
	name := t.Strings.Read(a.Object(1))
	for end := len(name); end > 0; end-- {
		if end < len(name) && name[end] != '/' {
			continue
		}
		resolved, err := posix.Call(t, func() (string, error) { return posix.RealPath(name[:end]) })
		switch {
		case err == nil:
			return rt.Return(t.Strings.New(path.Join(resolved, name[end:])))
		case end < len(name) && err != unix.ENOENT && err != unix.ENOTDIR && err != unix.EACCES:
			return 0, posix.IOError(err)
		}
	}
	return rt.Return(t.Strings.New(path.Clean(name)))
}

func setPermission(name string, a rt.Args) error {
	access, enable, ownerOnly := uint32(a.Int(2)), a.Bool(3), a.Bool(4)
	if ownerOnly {
		return changeMode(name, access*0o100, enable)
	}
	return changeMode(name, access*0o111, enable)
}

func changeMode(name string, bits uint32, enable bool) error {
	var st unix.Stat_t
	if err := unix.Stat(name, &st); err != nil {
		return err
	}
	if enable {
		return unix.Chmod(name, st.Mode|bits)
	}
	return unix.Chmod(name, st.Mode&^bits)
}

func setLastModifiedTime(name string, a rt.Args) error {
	millis := a.Long(2)
	return unix.UtimesNano(name, []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1e3, Nsec: millis % 1e3 * 1e6}})
}

func rename(t *rt.Thread, a rt.Args) (heap.Value, error) {
	to, err := pathOf(t, a.Object(2))
	if err != nil {
		return 0, err
	}
	return newBooleanNative(func(from string, _ rt.Args) error { return unix.Rename(from, to) })(t, a)
}

func createExclusively(t *rt.Thread, a rt.Args) (heap.Value, error) {
	fd, err := posix.Open(t, unix.AT_FDCWD, t.Strings.Read(a.Object(1)), unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
	if err == unix.EEXIST {
		return heap.Bool(false), nil
	}
	if err == nil {
		err = unix.Close(fd)
	}
	return heap.Bool(true), posix.IOError(err)
}

func listDirectory(t *rt.Thread, a rt.Args) (heap.Value, error) {
	name, err := pathOf(t, a.Object(1))
	if err != nil {
		return 0, err
	}
	names, err := posix.Call(t, func() ([]string, error) { return posix.DirectoryNames(name) })
	if err != nil {
		return 0, nil
	}
	return rt.Return(t.Strings.NewArray(names))
}

func getSpace(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var fs unix.Statfs_t
	name, err := pathOf(t, a.Object(1))
	if err != nil {
		return 0, err
	}
	err = posix.Do(t, func() error { return unix.Statfs(name, &fs) })
	if err != nil {
		return 0, nil
	}
	// The JDKs number the kinds of space differently.
	is := func(kind string) bool { return a.Method.Class.LookupField(kind, "I").Get(0).Int() == a.Int(2) }
	blocks := fs.Blocks
	if is("SPACE_FREE") {
		blocks = fs.Bfree
	} else if is("SPACE_USABLE") {
		blocks = fs.Bavail
	}
	return heap.Value(min(blocks*uint64(fs.Frsize), math.MaxInt64)), nil
}

func getNameMax(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var fs unix.Statfs_t
	if unix.Statfs(t.Strings.Read(a.Object(1)), &fs) != nil {
		return unix.NAME_MAX, nil
	}
	return heap.Long(fs.Namelen), nil
}
