// Package container finds how much of the machine the process may use.
//
// A limit may be set on the process's control group or on any group above it, and
// the lowest one applies. A container often sees only its own group, mounted as the
// root, while /proc still gives the full path; so a missing directory is not an error.
package container

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Limits are what a process may use.
type Limits struct {
	Memory     int // bytes
	Processors int
}

// ReadMachineLimits returns the resources of the whole machine, without the limits of a container.
func ReadMachineLimits() Limits {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // cannot fail
	return Limits{Memory: int(info.Totalram) * int(info.Unit), Processors: runtime.NumCPU()}
}

// ApplyControlGroups returns l, lowered to the limits of the process's control groups of version 1 or 2.
func (l Limits) ApplyControlGroups() Limits { return l.applyControlGroupsIn(os.DirFS("/")) }

func (l Limits) applyControlGroupsIn(root fs.FS) Limits {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		list, group, _ := strings.Cut(line, ":")
		switch controllers := strings.Split(list, ","); {
		case list == "":
			l.applyGroup(root, "", group, []string{"memory.max"}, []string{"cpu.max"})
		case slices.Contains(controllers, "memory"):
			l.applyGroup(root, "memory", group, []string{"memory.limit_in_bytes"}, nil)
		case slices.Contains(controllers, "cpu"):
			l.applyGroup(root, "cpu", group, nil, []string{"cpu.cfs_quota_us", "cpu.cfs_period_us"})
		}
	}
	return l
}

// applyGroup lowers l to the limits of group and its ancestors. memoryFiles hold a size in bytes, and cpuFiles a
// time quota and its period.
func (l *Limits) applyGroup(root fs.FS, mount, group string, memoryFiles, cpuFiles []string) {
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		directory := path.Join("sys/fs/cgroup", mount, group)
		if n := readIntegers(root, directory, memoryFiles); len(n) == 1 {
			l.Memory = min(l.Memory, n[0])
		}
		if n := readIntegers(root, directory, cpuFiles); len(n) == 2 {
			l.Processors = min(l.Processors, int(math.Ceil(float64(n[0])/float64(n[1]))))
		}
		if group == "/" {
			return
		}
	}
}

// readIntegers returns the integers in files, or nil if one of them is "max" or -1, which mean no limit.
func readIntegers(root fs.FS, directory string, files []string) (all []int) {
	for _, file := range files {
		text, _ := fs.ReadFile(root, path.Join(directory, file))
		for word := range strings.FieldsSeq(string(text)) {
			n, err := strconv.Atoi(word)
			if err != nil || n <= 0 {
				return nil
			}
			all = append(all, n)
		}
	}
	return all
}
