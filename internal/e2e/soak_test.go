package e2e

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	soakDuration = flag.Duration("soak", 2*time.Second, "how long TestSoak runs; from five minutes on, it expects memory use not to grow")
	soakFlags    = flag.String("soakflags", "", "more VM flags for TestSoak")
)

// The gauges that must stay flat.
const (
	resident = iota
	goHeap
	javaHeap
	metadata
	codeCache
	gaugeCount
)

var gaugeNames = [gaugeCount]string{"resident memory", "Go's live heap", "Java's live heap", "class metadata", "code cache"}

type sample struct {
	rounds, unloaded int
	kB               [gaugeCount]int
}

func TestSoak(t *testing.T) {
	// A leak shows only over many unloading cycles, which are thousands of classes apart.
	samples, long := 3, *soakDuration >= 5*time.Minute
	if long {
		samples = 20
	}
	all := runSoak(t, samples)
	if last := all[samples-1]; last.unloaded < last.rounds {
		t.Errorf("%d rounds have unloaded only %d classes", last.rounds, last.unloaded)
	}
	if !long {
		return
	}

	for g, name := range gaugeNames {
		median := func(quarter []sample) int {
			return slices.SortedFunc(slices.Values(quarter), func(a, b sample) int { return a.kB[g] - b.kB[g] })[len(quarter)/2].kB[g]
		}
		early, late := median(all[samples/4:samples/2]), median(all[samples*3/4:])
		t.Logf("%s: %d kB in the second quarter, and %d kB in the last", name, early, late)
		if early == 0 || late > early+early/10+1024 {
			t.Errorf("%s is not flat", name)
		}
	}
}

// runSoak runs the program, which checks its own answers, and measures it each time it prints a line.
func runSoak(t *testing.T, samples int) (all []sample) {
	classes := compileJava(t, "testdata/soak/Soak.java", "testdata/soak/Plugin.java")
	ctx, cancel := context.WithTimeout(t.Context(), 2**soakDuration+3*time.Minute) // a timeout for hangs, not an assertion about speed
	defer cancel()
	period := *soakDuration / time.Duration(samples)
	cmd := exec.CommandContext(ctx, gvm, append(strings.Fields(*soakFlags), "-cp", classes, "Soak", fmt.Sprint(samples), fmt.Sprint(period.Milliseconds()))...)
	cmd.Dir, cmd.Env = t.TempDir(), append(buildEnvironment(), "GODEBUG=gctrace=1")
	stderr := must(os.Create(filepath.Join(cmd.Dir, "stderr")))
	defer stderr.Close()
	cmd.Stderr = stderr
	stdin, stdout := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	requireNoError(t, cmd.Start())
	traced := 0
	for lines := bufio.NewScanner(stdout); len(all) < samples && lines.Scan(); {
		var s sample
		if _, err := fmt.Sscan(lines.Text(), &s.rounds, &s.unloaded, &s.kB[javaHeap], &s.kB[metadata]); err != nil {
			t.Fatalf("%q: %v", lines.Text(), err)
		}
		s.kB[javaHeap] /= 1024
		s.kB[metadata] /= 1024
		maps, gcTrace := readFile(t, fmt.Sprintf("/proc/%d/smaps", cmd.Process.Pid)), readFile(t, stderr.Name())
		s.kB[resident] = findMinimum(readFile(t, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)), `VmRSS:\s+(\d+)`)
		s.kB[codeCache] = findMinimum(maps, `rw-s.*gvm code cache(?s:.*?)Rss: +(\d+)`)
		// Dead classes accumulate between full collections, so a leak shows best in the minimum.
		s.kB[goHeap], traced = 1024*findMinimum(gcTrace[traced:], `->(\d+) MB,`), len(gcTrace)
		t.Logf("%8d rounds, %8d classes unloaded; kB: %7d", s.rounds, s.unloaded, s.kB)
		all = append(all, s)
	}
	stdin.Close()
	if err := cmd.Wait(); err != nil || len(all) < samples {
		t.Fatalf("%v after %d samples:\n%s", err, len(all), regexp.MustCompile(`(?m)^gc .*\n`).ReplaceAllString(readFile(t, stderr.Name()), ""))
	}
	return all
}
