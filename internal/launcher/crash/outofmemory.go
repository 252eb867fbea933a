package crash

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"gvm/internal/classes/model"
	"gvm/internal/runtime/rt"
)

// outOfMemoryStatus is the exit status of -XX:+ExitOnOutOfMemoryError.
const outOfMemoryStatus = 3

// OutOfMemoryHandler does what the command line asks for when memory is first exhausted.
type OutOfMemoryHandler struct {
	Reporter                *Reporter
	Commands                string // separated by semicolons or line breaks
	ShouldCrash, ShouldExit bool

	mu     sync.Mutex
	hasRun bool
}

// outOfMemory is the failure that -XX:+CrashOnOutOfMemoryError reports: the message of the error.
type outOfMemory string

func (message outOfMemory) String() string { return "OutOfMemory encountered: " + string(message) }

// Handle is an rt.Config.OnOutOfMemory. Other threads that exhaust memory wait until the
// first has finished, so that none of them continues in a VM that is about to exit.
func (h *OutOfMemoryHandler) Handle(t *rt.Thread, e *model.Error) {
	t.Lock(&h.mu)
	defer h.mu.Unlock()
	if h.hasRun {
		return
	}
	h.hasRun = true
	description := "java.lang.OutOfMemoryError: " + e.Message
	if h.Commands != "" {
		t.Blocking(func() { h.runCommands(description) })
	}
	switch {
	case h.ShouldCrash:
		fmt.Println("Aborting due to", description)
		h.Reporter.Crash(t, outOfMemory(e.Message))
	case h.ShouldExit:
		fmt.Println("Terminating due to", description)
		t.Blocking(func() { t.VM.Halt(outOfMemoryStatus) })
	}
}

func (h *OutOfMemoryHandler) runCommands(description string) {
	fmt.Printf("#\n# %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", description, h.Commands)
	expander := strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%%", "%")
	for line := range strings.FieldsFuncSeq(h.Commands, func(r rune) bool { return r == ';' || r == '\n' }) {
		line = expander.Replace(strings.TrimLeft(line, " "))
		if line == "" {
			continue
		}
		fmt.Printf("#   Executing /bin/sh -c \"%s\"...\n", line)
		command := exec.Command("/bin/sh", "-c", line)
		command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
		err := command.Run()
		if command.ProcessState == nil {
			fmt.Fprintln(os.Stderr, "Warning: could not run the command of -XX:OnOutOfMemoryError:", err)
		}
	}
}
