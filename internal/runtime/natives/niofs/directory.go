package niofs

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// directories are those that are being listed.
type directories struct{ posix.Table[*os.File] }

func (d *directories) register(bind rt.Binder) {
	bind("opendir0", newIntNative(func(a args) (int, error) {
		fd, err := unix.Open(a.path(0), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return 0, err
		}
		return d.addDescriptor(fd)
	}))
	bind("fdopendir", newIntNative(func(a args) (int, error) { return d.addDescriptor(a.int(0)) }))
	bind("closedir", newVoidNative(func(a args) error { return d.Remove(a.Long(0)).Close() }))
	bind("readdir readdir0", d.next)
}

func (d *directories) addDescriptor(fd int) (int, error) {
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return 0, err
	}
	if !posix.IsType(&st, unix.S_IFDIR) {
		return 0, unix.ENOTDIR
	}
	return int(d.Add(os.NewFile(uintptr(fd), ""))), nil
}

// next returns the name of the next entry, or null after the last.
func (d *directories) next(t *rt.Thread, a rt.Args) (heap.Value, error) {
	dir := d.Get(a.Long(0))
	switch names, err := posix.Call(t, func() ([]string, error) { return dir.Readdirnames(1) }); {
	case err == nil:
		return rt.Return(t.Objects.NewBytes([]byte(names[0])))
	case err == io.EOF || posix.Errno(err) == unix.ENOENT: // the directory has been removed
		return 0, nil
	default:
		return 0, toUnixException(t, err)
	}
}
