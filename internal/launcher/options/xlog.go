package options

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gvm/trace"
)

// Log is all that -Xlog sends to one output.
type Log struct {
	Output     Output
	Kinds      trace.Kind
	Decorators trace.Decorators
}

// logLevels lists the levels in order of increasing verbosity.
var logLevels = []string{"off", "error", "warning", "info", "debug", "trace"}

// topics lists what gvm logs, each with the least verbose level that selects it.
var topics = []struct {
	tags  []string
	level string
	kind  trace.Kind
}{
	{[]string{"class", "load"}, "info", trace.KindClassLoad},
	{[]string{"class", "load", "cause"}, "info", trace.KindLoadTrigger},
	{[]string{"class", "init"}, "info", trace.KindClassInit},
	{[]string{"gc"}, "info", trace.KindGC},
	{[]string{"dependencies"}, "info", trace.KindDependencyFailure},
	{[]string{"deoptimization"}, "debug", trace.KindDeoptimization},
}

// logTags holds the topics' tags, followed by tags of HotSpot that are accepted and select nothing.
const logTags = "class load cause init gc dependencies deoptimization " +
	"age cds cpu ergo heap jni metaspace os phases ref safepoint start thread unload"

var decoratorNames = []struct {
	long, short string
	decorator   trace.Decorators
}{
	{"time", "t", trace.DecoratorTime},
	{"utctime", "utc", trace.DecoratorUTCTime},
	{"uptime", "u", trace.DecoratorUptime},
	{"timemillis", "tm", trace.DecoratorTimeMillis},
	{"uptimemillis", "um", trace.DecoratorUptimeMillis},
	{"timenanos", "tn", trace.DecoratorTimeNanos},
	{"uptimenanos", "un", trace.DecoratorUptimeNanos},
	{"hostname", "hn", trace.DecoratorHostname},
	{"pid", "p", trace.DecoratorPID},
	{"level", "l", trace.DecoratorLevel},
	{"tags", "tg", trace.DecoratorTags},
	{"tid", "ti", 0}, // goroutines move between threads, so there is no id worth printing
	{"none", "none", 0},
}

// addLog reads selections:output:decorators:options. The last part, which asks
// HotSpot to rotate files, is ignored.
func (p *parser) addLog(value string) error {
	if value == "disable" {
		p.Logs = nil
		return nil
	}
	selections, rest, _ := strings.Cut(value, ":")
	output, rest, _ := strings.Cut(rest, ":")
	decorators, _, _ := strings.Cut(rest, ":")
	if output == "file=" {
		return errors.New("the file name is missing")
	}
	log := p.findOrAddLog(parseOutput(output))
	for selection := range strings.SplitSeq(cmp.Or(selections, "all"), ",") {
		if err := log.applySelection(strings.ToLower(selection)); err != nil {
			return err
		}
	}
	if decorators == "" {
		return nil
	}
	return log.setDecorators(decorators)
}

func parseOutput(s string) Output {
	if output := cmp.Or(Output(s), Stdout); output == Stdout || output == Stderr {
		return output
	}
	return Output("file=" + strings.Trim(strings.TrimPrefix(s, "file="), `"`))
}

func (p *parser) findOrAddLog(output Output) *Log {
	i := slices.IndexFunc(p.Logs, func(l Log) bool { return l.Output == output })
	if i < 0 {
		i = len(p.Logs)
		p.Logs = append(p.Logs, Log{Output: output, Decorators: trace.DefaultDecorators})
	}
	return &p.Logs[i]
}

// applySelection reads tag+tag[*][=level]. With the star, topics that have further tags match too.
func (l *Log) applySelection(selection string) error {
	selection, level, _ := strings.Cut(selection, "=")
	verbosity := slices.Index(logLevels, cmp.Or(level, "info"))
	if verbosity < 0 {
		return fmt.Errorf("unknown log level %q; expected one of %s", level, strings.Join(logLevels, ", "))
	}
	selection, wildcard := strings.CutSuffix(selection, "*")
	tags := strings.Split(selection, "+")
	if selection == "all" {
		tags, wildcard = nil, true
	}
	for _, tag := range tags {
		if err := checkTag(tag); err != nil {
			return err
		}
	}
	for _, topic := range topics {
		isAbsentFromTopic := func(tag string) bool { return !slices.Contains(topic.tags, tag) }
		if slices.ContainsFunc(tags, isAbsentFromTopic) || !wildcard && len(tags) != len(topic.tags) {
			continue
		}
		l.set(topic.kind, verbosity >= slices.Index(logLevels, topic.level))
	}
	return nil
}

func (l *Log) set(kind trace.Kind, on bool) {
	l.Kinds &^= kind
	if on {
		l.Kinds |= kind
	}
}

func checkTag(tag string) error {
	var closest suggester
	for known := range strings.FieldsSeq(logTags) {
		if tag == known {
			return nil
		}
		closest.addCandidate(tag, known, known)
	}
	return fmt.Errorf("unknown log tag %q%s", tag, closest.formatHint())
}

func (l *Log) setDecorators(list string) error {
	l.Decorators = 0
	for name := range strings.SplitSeq(list, ",") {
		decorator, err := findDecorator(name)
		if err != nil {
			return err
		}
		l.Decorators |= decorator
	}
	return nil
}

func findDecorator(name string) (trace.Decorators, error) {
	var closest suggester
	for _, d := range decoratorNames {
		if name == d.long || name == d.short {
			return d.decorator, nil
		}
		closest.addCandidate(name, d.long, d.long)
	}
	return 0, fmt.Errorf("unknown log decorator %q%s", name, closest.formatHint())
}

func (p *parser) stdoutLogSetter(kind trace.Kind) func(on bool) {
	return func(on bool) { p.findOrAddLog(Stdout).set(kind, on) }
}

func (p *parser) setVerbose(what string) error {
	switch what {
	case "", "class":
		return p.addLog("class+load")
	case "gc":
		return p.addLog("gc")
	}
	return errors.New("expected class or gc")
}
