package niofs

import (
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerAttributes(bind rt.Binder) {
	bind("stat0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return throwOrReturn(t, a, stat(t, unix.AT_FDCWD, posix.CString(a.Long(0)), 0, a.Object(1)))
	})
	bind("lstat0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, toUnixException(t, stat(t, unix.AT_FDCWD, posix.CString(a.Long(0)), unix.AT_SYMLINK_NOFOLLOW, a.Object(1)))
	})
	bind("fstat fstat0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, toUnixException(t, stat(t, int(a.Int(0)), "", unix.AT_EMPTY_PATH, a.Object(1)))
	})
	bind("fstatat0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, toUnixException(t, stat(t, int(a.Int(0)), posix.CString(a.Long(1)), int(a.Int(2)), a.Object(3)))
	})
	bind("stat1", newIntNative(func(a args) (int, error) {
		var st unix.Stat_t
		_ = unix.Stat(a.path(0), &st) // a mode of 0 reports the failure
		return int(st.Mode), nil
	}))
	bind("statvfs0", statFileSystem)

	bind("chown0", newVoidNative(func(a args) error { return unix.Chown(a.path(0), a.int(1), a.int(2)) }))
	bind("lchown0", newVoidNative(func(a args) error { return unix.Lchown(a.path(0), a.int(1), a.int(2)) }))
	bind("fchown fchown0", newVoidNative(func(a args) error { return unix.Fchown(a.int(0), a.int(1), a.int(2)) }))
	bind("chmod0", newVoidNative(func(a args) error { return unix.Chmod(a.path(0), a.mode(1)) }))
	bind("fchmod fchmod0", newVoidNative(func(a args) error { return unix.Fchmod(a.int(0), a.mode(1)) }))
	bind("fchmodat0", newVoidNative(func(a args) error { return unix.Fchmodat(a.int(0), a.path(1), a.mode(2), a.int(3)) }))
	bind("fchmodatNoFollowSupported0", rt.ReturnConstant(heap.Bool(false))) // a link has no mode on Linux

	bind("utimes0", newVoidNative(func(a args) error { return unix.UtimesNano(a.path(0), a.times(1, time.Microsecond)) }))
	bind("lutimes0", newVoidNative(func(a args) error {
		return unix.UtimesNanoAt(unix.AT_FDCWD, a.path(0), a.times(1, time.Microsecond), unix.AT_SYMLINK_NOFOLLOW)
	}))
	bind("futimes futimes0", newVoidNative(func(a args) error {
		return unix.UtimesNanoAt(a.int(0), "", a.times(1, time.Microsecond), unix.AT_EMPTY_PATH)
	}))
	bind("futimens futimens0", newVoidNative(func(a args) error {
		return unix.UtimesNanoAt(a.int(0), "", a.times(1, time.Nanosecond), unix.AT_EMPTY_PATH)
	}))
	bind("utimensat0", newVoidNative(func(a args) error {
		return unix.UtimesNanoAt(a.int(0), a.path(1), a.times(2, time.Nanosecond), a.int(4))
	}))

	bind("fgetxattr0", newIntNative(func(a args) (int, error) { return unix.Fgetxattr(a.int(0), a.path(1), a.buffer(2)) }))
	bind("fsetxattr0", newVoidNative(func(a args) error { return unix.Fsetxattr(a.int(0), a.path(1), a.buffer(2), 0) }))
	bind("fremovexattr0", newVoidNative(func(a args) error { return unix.Fremovexattr(a.int(0), a.path(1)) }))
	bind("flistxattr", newIntNative(func(a args) (int, error) { return unix.Flistxattr(a.int(0), a.buffer(1)) }))

	bind("getpwuid", newAccountNameNative(posix.Users))
	bind("getgrgid", newAccountNameNative(posix.Groups))
	bind("getpwnam0", newAccountIDNative(posix.Users))
	bind("getgrnam0", newAccountIDNative(posix.Groups))
}

// times reads an access time and a modification time, counted in units since 1970.
func (a args) times(i int, unit time.Duration) []unix.Timespec {
	perSecond := int64(time.Second / unit)
	split := func(n int64) unix.Timespec {
		return unix.Timespec{Sec: n / perSecond, Nsec: n % perSecond * int64(unit)}
	}
	return []unix.Timespec{split(a.Long(i)), split(a.Long(i + 1))}
}

// stat fills in a UnixFileAttributes.
func stat(t *rt.Thread, dir int, path string, flags int, attributes heap.Handle) error {
	var st unix.Statx_t
	if err := posix.Do(t, func() error { return unix.Statx(dir, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st) }); err != nil {
		return err
	}
	hasBirth := st.Mask&unix.STATX_BTIME != 0
	if !hasBirth {
		st.Btime = st.Mtime
	}
	t.Fields.SetIfPresent(attributes, "birthtime_available", heap.Bool(hasBirth))
	set := func(name string, v uint64) { t.Fields.Find(attributes, name).Set(attributes.Ref(), heap.Value(v)) }
	setTime := func(seconds, nanos string, at unix.StatxTimestamp) {
		set(seconds, uint64(at.Sec))
		set(nanos, uint64(at.Nsec))
	}
	set("st_mode", uint64(st.Mode))
	set("st_ino", st.Ino)
	set("st_dev", unix.Mkdev(st.Dev_major, st.Dev_minor))
	set("st_rdev", unix.Mkdev(st.Rdev_major, st.Rdev_minor))
	set("st_nlink", uint64(st.Nlink))
	set("st_uid", uint64(st.Uid))
	set("st_gid", uint64(st.Gid))
	set("st_size", st.Size)
	setTime("st_atime_sec", "st_atime_nsec", st.Atime)
	setTime("st_mtime_sec", "st_mtime_nsec", st.Mtime)
	setTime("st_ctime_sec", "st_ctime_nsec", st.Ctime)
	setTime("st_birthtime_sec", "st_birthtime_nsec", st.Btime)
	return nil
}

func statFileSystem(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var fs unix.Statfs_t
	err := posix.Do(t, func() error { return unix.Statfs(posix.CString(a.Long(0)), &fs) })
	if err != nil {
		return 0, toUnixException(t, err)
	}
	attributes := a.Object(1)
	t.Fields.Set(attributes, "f_frsize", heap.Value(fs.Frsize))
	t.Fields.Set(attributes, "f_blocks", heap.Value(fs.Blocks))
	t.Fields.Set(attributes, "f_bfree", heap.Value(fs.Bfree))
	t.Fields.Set(attributes, "f_bavail", heap.Value(fs.Bavail))
	return 0, nil
}

func newAccountNameNative(accounts posix.Accounts) rt.NativeFunc {
	return newBytesNative(func(a args) (string, error) {
		if account, ok := accounts.ByID(uint32(a.Int(0))); ok {
			return account.Name, nil
		}
		return "", unix.ENOENT
	})
}

func newAccountIDNative(accounts posix.Accounts) rt.NativeFunc {
	return newIntNative(func(a args) (int, error) {
		if account, ok := accounts.ByName(a.path(0)); ok {
			return int(account.ID), nil
		}
		return -1, nil
	})
}
