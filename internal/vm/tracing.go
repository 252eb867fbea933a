package vm

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/trace"
)

// startTracing emits the Start event, and registers the warnings that are emitted at exit.
func startTracing(r *rt.Runtime, o *options.Options, javaHome string) {
	if r.Trace != nil {
		handleSIGPIPE()
	}
	if r.Trace.IsEnabled(trace.KindStart) {
		e := trace.Start{Version: Version, JavaVersion: readJavaVersion(javaHome), Flags: o.VMArgs, Command: o.Properties["sun.java.command"]}
		if !o.ReproducibleOutput {
			e.PID, e.UnixMillis = os.Getpid(), time.Now().UnixMilli()
		}
		r.Trace.Emit(e)
	}
	if r.Trace.IsEnabled(trace.KindWarning) {
		r.BeforeHalt(func() { warnOfUnmatchedPatterns(r, o) })
	}
}

// handleSIGPIPE makes a write to a closed stdout fail with EPIPE, where Go would end the process. It handles
// SIGPIPE instead of ignoring it, because child processes would inherit an ignored signal.
func handleSIGPIPE() { signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE) }

// warnOfUnmatchedPatterns emits a warning for each pattern that matches no loaded method, with a near match if
// there is one.
func warnOfUnmatchedPatterns(r *rt.Runtime, o *options.Options) {
patterns:
	for _, use := range o.Patterns() {
		hint := ""
		for m := range r.Registry.EachMethod {
			if use.Matches(m.Class.Name, m.Name, m.Descriptor) {
				continue patterns
			}
			if hint == "" && use.NearlyMatches(m.Class.Name, m.Name) {
				hint = "; did you mean " + m.String() + m.Descriptor + "?"
			}
		}
		r.Trace.Emit(trace.Warning{Text: use.Flag + " matched no method of any loaded class" + hint})
	}
}
