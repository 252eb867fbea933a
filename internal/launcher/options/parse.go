package options

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gvm/trace"
)

// ErrNothingToRun is the error for a command line that names no program.
var ErrNothingToRun = errors.New("no main class, -jar or --module given")

type parser struct {
	*Options
	flags   []flag
	flagSet *pflag.FlagSet

	noArgFiles             bool
	unrecognized           []error // deferred, since -XX:+IgnoreUnrecognizedVMOptions may follow
	background             *bool   // -XX:±BackgroundCompilation or -Xbatch; nil if not specified
	summary                *bool   // -XX:±PrintDeoptSummary; nil if not specified
	quiet                  bool
	echo                   strings.Builder
	numberedPropertyCounts map[string]int // how many values each numbered property has
}

// Parse reads a command line, without the program name. It looks up
// environment variables with getenv, and reads the files that flags name.
func Parse(args []string, getenv func(string) string) (*Options, error) {
	p := &parser{Options: newDefaultOptions(), numberedPropertyCounts: map[string]int{}}
	p.flags = p.buildFlagTable()
	p.flagSet = newFlagSet(p.flags)
	if path := getenv("CLASSPATH"); path != "" {
		p.setClassPath(path)
	}
	if err := p.parseVariable("JAVA_TOOL_OPTIONS", "", getenv); err != nil {
		return nil, err
	}
	if err := p.parseVariable("JDK_JAVA_OPTIONS", "NOTE: ", getenv); err != nil {
		return nil, err
	}
	if err := p.parse(args); err != nil {
		return nil, err
	}
	if err := p.parseVariable("_JAVA_OPTIONS", "", getenv); err != nil {
		return nil, err
	}
	if err := p.validate(); err != nil {
		return nil, err
	}
	p.applyImplications()
	p.Echo = p.echo.String()
	return p.Options, nil
}

// parseVariable applies the flags in an environment variable.
func (p *parser) parseVariable(name, noticePrefix string, getenv func(string) string) error {
	value := getenv(name)
	if value == "" {
		return nil
	}
	p.Notices += noticePrefix + "Picked up " + name + ": " + value + "\n"
	args, err := splitVariable(value)
	action, launch, main := p.Action, p.Launch, p.Main
	if err == nil {
		err = p.parse(args)
	}
	if err == nil && (p.Action != action || p.Launch != launch || p.Main != main) {
		err = errors.New("only the command line may say what to run")
	}
	if err != nil {
		return fmt.Errorf("in %s: %w", name, err)
	}
	return nil
}

// parse applies the options in args, up to the argument that says what to run or selects another Action.
func (p *parser) parse(args []string) error {
	in := &argumentReader{direct: args, isExpansionDisabled: &p.noArgFiles}
	action, main := p.Action, p.Main
	for p.Action == action {
		arg, ok, err := in.next()
		switch {
		case !ok:
			return err
		case arg == "":
			return errors.New("the name of the main class is empty")
		case !strings.HasPrefix(arg, "-"):
			p.Main = arg
		default:
			if err := p.parseOption(arg, in); err != nil {
				return err
			}
		}
		if p.Main != main {
			p.Args = in.remaining()
			break
		}
	}
	return nil
}

// parseOption applies the option arg, and takes its value from in if pflag asks for one.
//
// pflag gets one option at a time, because an option decides how the later words are read:
// --disable-@files turns off argument files, and everything after --module belongs to the program.
func (p *parser) parseOption(arg string, in *argumentReader) error {
	word, ok := rewriteAsLongOption(p.flags, arg)
	if !ok {
		return p.applyUnknown(arg)
	}
	err := p.applyWords(arg, word)
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		f := missing.GetFlag().Value.(*flag)
		value, ok, err := in.next()
		if !ok {
			return cmp.Or(err, fmt.Errorf("%s must be followed by %s", arg, f.value))
		}
		return p.applyWords(f.canonicalName()+"="+value, word, value)
	}
	switch err.(type) {
	case *pflag.NotExistError, *pflag.InvalidSyntaxError:
		return p.applyUnknown(arg)
	}
	return err
}

// applyWords has pflag parse the words of one option. Errors and VMArgs show the option as javaSpelling.
func (p *parser) applyWords(javaSpelling string, words ...string) error {
	return p.flagSet.ParseAll(words, func(parsed *pflag.Flag, value string) error {
		if err := parsed.Value.Set(value); err != nil {
			return fmt.Errorf("%s: %w", javaSpelling, err)
		}
		if !parsed.Value.(*flag).isLauncher {
			p.VMArgs = append(p.VMArgs, javaSpelling)
		}
		return nil
	})
}

func (p *parser) applyUnknown(arg string) error {
	if isIgnored(arg) {
		p.VMArgs = append(p.VMArgs, arg)
		return nil
	}
	err := newUnknownFlagError(p.flags, arg)
	if !strings.HasPrefix(arg, "-X") {
		return err
	}
	p.unrecognized = append(p.unrecognized, err)
	return nil
}

func (p *parser) validate() error {
	switch {
	case len(p.unrecognized) > 0 && !p.ignoreUnrecognized:
		return p.unrecognized[0]
	case p.MaxHeapSize != 0 && p.InitialHeapSize > p.MaxHeapSize:
		return errors.New("the initial heap size (-Xms) is larger than the maximum (-Xmx)")
	case p.Action == Run && p.Main == "" && p.Launch == LaunchJar:
		return errors.New("-jar must be followed by a jar file")
	case p.WriteSource != "" && (p.Launch != LaunchLesson || p.Main == ""):
		return errors.New("--write-source needs --demo and the name of a lesson")
	case p.Action == Run && p.Main == "" && p.Launch != LaunchLesson:
		return ErrNothingToRun
	}
	return nil
}

// applyImplications computes the fields that depend on more than one flag.
func (p *parser) applyImplications() {
	switch {
	case p.Launch == LaunchJar:
		p.Properties["java.class.path"] = p.Main
	case p.Launch == LaunchSource, p.Launch == LaunchClass && strings.HasSuffix(p.Main, ".java") && isFile(p.Main):
		p.Launch = LaunchSource
		p.addNumberedProperty("jdk.module.addmods", "ALL-DEFAULT")
	}
	if p.Launch == LaunchClass && p.Properties["java.class.path"] == "" {
		p.Properties["java.class.path"] = "."
	}
	if p.Main != "" {
		p.Properties["sun.java.command"] = strings.Join(append([]string{p.Main}, p.Args...), " ")
	}

	if p.Mode == Interpreted || p.TieredStopAtLevel == 0 || p.CompileThresholdScaling == 0 {
		p.Mode, p.TieredStopAtLevel = Interpreted, 0
	}
	p.BackgroundCompilation = p.Mode != Compiled && !p.needsDeterministicOutput()
	if p.background != nil {
		p.BackgroundCompilation = *p.background
	}
	p.PrintDeoptSummary = p.PrintDeoptLog
	if p.summary != nil {
		p.PrintDeoptSummary = *p.summary
	}
}

// needsDeterministicOutput reports whether a diagnostic flag is on whose output should be the same on every run. Such a flag
// implies -Xbatch.
func (p *parser) needsDeterministicOutput() bool {
	logsDependencies := func(l Log) bool { return l.Kinds&trace.KindDependencyFailure != 0 }
	return p.TraceDependencies || p.PrintAssembly || p.CompileCommands.Uses(Print) || p.CompileCommands.Uses(Explain) ||
		p.PrintDeoptLog || p.DeoptLogFile != "" || p.ReproducibleOutput ||
		slices.ContainsFunc(p.Logs, logsDependencies)
}
