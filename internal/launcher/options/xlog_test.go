package options

import (
	"testing"

	"gvm/trace"
)

func TestLogSelections(t *testing.T) {
	const load, gc, standard = trace.KindClassLoad, trace.KindGC, trace.DefaultDecorators
	const class = load | trace.KindLoadTrigger | trace.KindClassInit
	for flags, expected := range map[string][]Log{
		"-verbose:class -Xlog:gc*":                         {{Stdout, load | gc, standard}},
		"-XX:+TraceClassLoading -Xlog:disable":             nil,
		"-Xlog:class,deoptimization,gc+heap":               {{Stdout, 0, standard}},
		"-Xlog:all,gc=off:stderr:none":                     {{Stderr, class | trace.KindDependencyFailure, 0}},
		"-Xlog:class*,deoptimization=debug:x:u,tags:a=b":   {{"file=x", class | trace.KindDeoptimization, trace.DecoratorUptime | trace.DecoratorTags}},
		"-Xlog:load+class:file=x -Xlog:gc:x -XX:+PrintGC ": {{"file=x", load | gc, standard}, {Stdout, gc, standard}},
	} {
		assertEqual(t, flags, mustParse(t, flags+" Main", nil).Logs, expected)
	}
}
