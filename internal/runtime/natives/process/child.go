package process

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// child is a process that is about to start.
type child struct {
	syscall.ProcAttr
	argv         []string
	streams      [3]int32
	mergesStderr bool // its standard error goes where its output does
}

func (c *child) start() (pid int, err error) {
	for i, given := range c.streams {
		childFD, parentFD := int(given), -1
		if given == newPipe {
			var ends [2]int
			if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
				return 0, err
			}
			parentFD, childFD = ends[0], ends[1]
			if i == unix.Stdin {
				parentFD, childFD = childFD, parentFD
			}
			defer func() {
				unix.Close(childFD)
				if pid == 0 {
					unix.Close(parentFD)
				}
			}()
		}
		c.Files, c.streams[i] = append(c.Files, uintptr(childFD)), int32(parentFD)
	}
	if c.mergesStderr {
		c.Files[unix.Stderr] = c.Files[unix.Stdout]
	}
	return c.execFromPath()
}

// execFromPath runs the program as execvp(3) does, on the parent's PATH.
func (c *child) execFromPath() (int, error) {
	name := c.argv[0]
	if name == "" || strings.Contains(name, "/") {
		return c.exec(name)
	}
	failure := unix.ENOENT
	for dir := range strings.SplitSeq(cmp.Or(os.Getenv("PATH"), ":/bin:/usr/bin"), ":") {
		path := cmp.Or(dir, ".") + "/" + name
		if filepath.IsAbs(path) && unix.Access(path, unix.F_OK) != nil {
			continue
		}
		switch pid, err := c.exec(path); err {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// exec gives a script without a #! line to the shell.
func (c *child) exec(path string) (int, error) {
	const shell = "/bin/sh"
	// What gvm itself inherited is not passed on. Kernels before 5.11 reject the call.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	pid, err := syscall.ForkExec(path, c.argv, &c.ProcAttr)
	if err == unix.ENOEXEC {
		return syscall.ForkExec(shell, append([]string{shell, path}, c.argv[1:]...), &c.ProcAttr)
	}
	return pid, err
}
