package e2e

import (
	"bufio"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// A batch is a directory of random programs with consecutive seeds.
type batch struct {
	vm           vmBinary
	classes      string
	first, count int
	expected     []string // HotSpot's result lines
}

// programTimeout is the time after which a VM that has printed no further result is killed.
const programTimeout = 2 * time.Minute

var (
	// The VM's log is buffered, so a result may begin in the middle of one of its lines.
	resultLine  = regexp.MustCompile(`^(.*)(P\d+ = [0-9a-f]+)$`)
	skippedLine = regexp.MustCompile(`(?m)^.*COMPILE SKIPPED: (.*)$`)
	// These reasons to skip a compilation do not indicate a fault of the compiler. A native method is skipped
	// if its intrinsic needs instructions that the mode disables.
	legitimateSkip = regexp.MustCompile(`^(concurrent class loading|code cache is full|native method|too large to optimize)`)
)

// formatArguments returns the arguments that run the batch's programs from the one at index start.
func (b batch) formatArguments(start int) []string {
	return []string{"-cp", b.classes, "Kit", fmt.Sprint(b.first + start), fmt.Sprint(b.count - start)}
}

func (b *batch) recordExpectedResults(t *testing.T) {
	hotSpot := vmBinary{path: jdkToolPath("java")}
	output := hotSpot.runPrograms(t, append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}, b.formatArguments(0)...))
	if output.err != nil || len(output.results) != b.count {
		t.Fatalf("HotSpot printed %d results, expected %d: %v\n%.3000s", len(output.results), b.count, output.err, output.stderr)
	}
	b.expected = output.results
}

// assertResults runs the batch in mode, and returns gvm's log. After a program that crashes or
// times out, a new process resumes with the next one.
func (b batch) assertResults(t *testing.T, mode batchMode) (log string) {
	const maxCrashCount = 20
	flags := fmt.Sprintf("%s -XX:StressSeed=%d", mode.flags, b.first)
	var failures []string
	for start, crashCount := 0, 0; start < b.count; start, crashCount = start+1, crashCount+1 {
		if crashCount == maxCrashCount {
			failures = append(failures, fmt.Sprintf("after %d crashes, the programs from P%d were not run", crashCount, b.first+start))
			break
		}
		output := b.vm.runPrograms(t, slices.Concat(strings.Fields(flags), b.formatArguments(start)))
		log += output.log
		for _, result := range output.results {
			if result != b.expected[start] {
				failures = append(failures, fmt.Sprintf("got %s, expected %s", result, b.expected[start]))
			}
			start++
		}
		if start < b.count {
			failures = append(failures, fmt.Sprintf("P%d printed no result: %v\n%.1500s", b.first+start, output.err, output.stderr))
		} else if output.err != nil {
			failures = append(failures, fmt.Sprintf("after the last program: %v\n%.1500s", output.err, output.stderr))
		}
	}
	for _, line := range skippedLine.FindAllStringSubmatch(log, -1) {
		if !legitimateSkip.MatchString(line[1]) {
			failures = append(failures, strings.TrimSpace(line[0]))
		}
	}
	if len(failures) > 0 {
		t.Errorf("mode %q, with the flags %s\n%s", mode.name, flags, strings.Join(failures, "\n"))
	}
	return log
}

// A vmBinary is a java command, with the environment variables that it needs.
type vmBinary struct {
	path        string
	environment []string
}

type programOutput struct {
	results     []string
	log, stderr string
	err         error
}

// runPrograms runs one process, and separates the results in its output from the VM's log.
func (vm vmBinary) runPrograms(t *testing.T, args []string) (output programOutput) {
	var log, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), vm.path, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(buildEnvironment(), vm.environment...), &stderr
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	lines.Buffer(nil, 1<<24)
	requireNoError(t, cmd.Start())
	timeout := time.AfterFunc(programTimeout, func() { _ = cmd.Process.Kill() }) // Wait reports the signal
	defer timeout.Stop()
	for lines.Scan() {
		match := resultLine.FindStringSubmatch(lines.Text())
		if match == nil {
			log.WriteString(lines.Text() + "\n")
			continue
		}
		log.WriteString(match[1])
		output.results = append(output.results, match[2])
		timeout.Reset(programTimeout)
	}
	requireNoError(t, lines.Err())
	output.err = cmd.Wait()
	output.log, output.stderr = log.String(), stderr.String()
	return output
}
