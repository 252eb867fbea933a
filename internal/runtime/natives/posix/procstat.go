package posix

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// Tick is the unit of the times in /proc.
const Tick = 10 * time.Millisecond

// ProcessStatus is part of /proc/PID/stat.
type ProcessStatus struct {
	Parent      int64
	CPUTime     time.Duration
	SinceBoot   time.Duration // when it started
	VirtualSize int64
}

// StatusOf reads the status of a process, if there is such a one.
func StatusOf(pid int64) (ProcessStatus, bool) {
	text, _ := os.ReadFile(ProcFile(pid, "stat"))
	// The second field is a name in parentheses, which may itself hold anything.
	rest := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	if len(rest) < 21 {
		return ProcessStatus{}, false
	}
	field := func(number int) int64 { // as proc_pid_stat(5) counts
		n, _ := strconv.ParseInt(rest[number-3], 10, 64)
		return n
	}
	return ProcessStatus{
		Parent:      field(4),
		CPUTime:     time.Duration(field(14)+field(15)) * Tick,
		SinceBoot:   time.Duration(field(22)) * Tick,
		VirtualSize: field(23),
	}, true
}

// ProcFile returns the path of a file that describes a process.
func ProcFile(pid int64, name string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + name
}

// KernelStatistic returns the numbers on the line of /proc/stat that has a label.
func KernelStatistic(label string) (numbers []int64) {
	text, _ := os.ReadFile("/proc/stat") // without the file there are no numbers
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, label+" "); ok {
			for field := range strings.FieldsSeq(rest) {
				n, _ := strconv.ParseInt(field, 10, 64)
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}
