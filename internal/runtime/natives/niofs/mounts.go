package niofs

import (
	"os"
	"slices"
	"strings"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// mountTable is an open file in the format of fstab(5).
type mountTable struct {
	lines []string
	read  int
}

func (m *mountTable) nextLine() (line string, ok bool) {
	if m.read == len(m.lines) {
		return "", false
	}
	m.read++
	return m.lines[m.read-1], true
}

type mountTables struct{ posix.Table[*mountTable] }

func (m *mountTables) register(n rt.Natives) {
	bind := n.Of("sun/nio/fs/LinuxNativeDispatcher", "sun/nio/fs/UnixNativeDispatcher")
	bind("setmntent0", newIntNative(func(a args) (int, error) {
		text, err := os.ReadFile(a.path(0))
		if err != nil {
			return 0, err
		}
		return int(m.Add(&mountTable{lines: slices.Collect(strings.Lines(string(text)))})), nil
	}))
	bind("getlinelen", newIntNative(func(a args) (int, error) {
		if line, ok := m.Get(a.Long(0)).nextLine(); ok {
			return len(line), nil
		}
		return -1, nil
	}))
	bind("rewind", newVoidNative(func(a args) error {
		m.Get(a.Long(0)).read = 0
		return nil
	}))
	bind("getmntent0", m.nextEntry)
	bind("endmntent", newVoidNative(func(a args) error {
		m.Remove(a.Long(0))
		return nil
	}))
}

// nextEntry fills in a UnixMountEntry, or returns -1 after the last.
func (m *mountTables) nextEntry(t *rt.Thread, a rt.Args) (heap.Value, error) {
	var columns []string
	for len(columns) < 4 || strings.HasPrefix(columns[0], "#") {
		line, ok := m.Get(a.Long(0)).nextLine()
		if !ok {
			return heap.Int(-1), nil
		}
		columns = strings.Fields(line)
	}
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for i, field := range []string{"name", "dir", "fstype", "opts"} {
		value, err := t.Objects.NewBytes([]byte(unescape.Replace(columns[i])))
		if err != nil {
			return 0, err
		}
		t.Fields.Set(a.Object(1), field, value)
	}
	return 0, nil
}
