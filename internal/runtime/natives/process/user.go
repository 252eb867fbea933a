package process

import (
	"golang.org/x/sys/unix"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// describeUser fills in a UnixSystem, for JAAS.
func describeUser(t *rt.Thread, a rt.Args) (heap.Value, error) {
	ids, _ := unix.Getgroups() // cannot fail
	groups := make([]int64, len(ids))
	for i, id := range ids {
		groups[i] = int64(id)
	}
	user, _ := posix.Users.ByID(uint32(unix.Getuid()))
	f := t.Fill(a.Object(0), nil)
	f.Set("uid", heap.Value(unix.Getuid()))
	f.Set("gid", heap.Value(unix.Getgid()))
	f.String("username", user.Name)
	f.Make("groups", func() (heap.Handle, error) { return rt.NewPrimitiveArray(t, classfile.Long, groups) })
	return rt.Return(f.Done())
}
