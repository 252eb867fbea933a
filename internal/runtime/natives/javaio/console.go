package javaio

import (
	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

func registerConsole(n rt.Natives) {
	bind := n.Of("java/io/Console", "jdk/internal/io/JdkConsoleImpl")
	bind("encoding", rt.ReturnConstant(0)) // null: a terminal has none but the locale's
	bind("echo", setEcho)
	bind("istty", func(*rt.Thread, rt.Args) (heap.Value, error) {
		return isTerminal(unix.Stdin) & isTerminal(unix.Stdout), nil
	})
	bind("ttyStatus", func(*rt.Thread, rt.Args) (heap.Value, error) {
		return isTerminal(unix.Stdin) | isTerminal(unix.Stdout)<<1 | isTerminal(unix.Stderr)<<2, nil
	})
}

func isTerminal(fd int) heap.Value { return heap.Bool(posix.IsTerminal(fd)) }

// setEcho returns the old setting.
func setEcho(_ *rt.Thread, a rt.Args) (heap.Value, error) {
	settings, err := unix.IoctlGetTermios(unix.Stdin, unix.TCGETS)
	if err != nil {
		return 0, posix.IOError(err)
	}
	old := settings.Lflag&unix.ECHO != 0
	settings.Lflag &^= unix.ECHO
	if a.Bool(0) {
		settings.Lflag |= unix.ECHO
	}
	return heap.Bool(old), posix.IOError(unix.IoctlSetTermios(unix.Stdin, unix.TCSETS, settings))
}
