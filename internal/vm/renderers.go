package vm

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"gvm/internal/launcher/options"
	"gvm/trace"
	"gvm/trace/deoptlog"
	"gvm/trace/history"
	"gvm/trace/html"
	"gvm/trace/text"
	"gvm/trace/xmllog"
)

// OpenStream returns a stream with a renderer for each diagnostic flag in o, or nil if there
// is none. Log files stay open for as long as the stream is reachable.
//
// The writers must be unbuffered, like os.Stdout, for records to stay in order
// with what the Java program writes to the same descriptors.
func OpenStream(o *options.Options, javaHome string, stdout, stderr io.Writer) (*trace.Stream, error) {
	b := &streamBuilder{Options: o, stdout: stdout, stderr: stderr, applicationScope: trace.ApplicationScope{}}
	if o.TraceFilter != nil {
		b.filter, b.applicationScope = o.TraceFilter, o.TraceFilter
	}
	var xml []trace.Subscription
	if o.LogCompilation {
		log := xmllog.New(b.openOutput("-XX:LogFile", o.LogFile), b.scopeOfCommand(options.LogCompilation))
		xml, b.stdout = log.Subscriptions(b.filter), io.MultiWriter(stdout, log)
	}
	b.addHotSpotText()
	b.addLogs()
	b.addOwnFormats(javaHome)
	// The XML log is flushed last, since it has a copy of the other renderers' text.
	stream := trace.NewStream(append(b.subscriptions, xml...)...)
	if o.ReproducibleOutput {
		stream.NumberEvents()
	}
	return stream, b.err
}

// A streamBuilder collects the subscriptions of a stream.
type streamBuilder struct {
	*options.Options
	stdout, stderr io.Writer

	filter           trace.Scope // -XX:TraceFilter; nil selects everything
	applicationScope trace.Scope // for verbose outputs: the filter, or else the application's classes

	subscriptions []trace.Subscription
	err           error // of the first file that could not be created
}

func (b *streamBuilder) openOutput(flag string, output options.Output) io.Writer {
	w, err := output.Open(b.stdout, b.stderr)
	if err != nil && b.err == nil {
		b.err = fmt.Errorf("%s: %w", flag, err)
	}
	return w
}

func (b *streamBuilder) add(subscriptions ...trace.Subscription) {
	b.subscriptions = append(b.subscriptions, subscriptions...)
}

func (b *streamBuilder) addIf(isEnabled bool, kinds trace.Kind, scope trace.Scope, r trace.Renderer) {
	if isEnabled && kinds != 0 {
		b.add(trace.Subscription{Kinds: kinds, Scope: scope, Renderer: r})
	}
}

// scopeOfCommand returns the methods that command is on for, or nil if it is not used.
func (b *streamBuilder) scopeOfCommand(command options.Command) trace.Scope {
	if !b.CompileCommands.Uses(command) {
		return nil
	}
	return commandScope{commands: b.CompileCommands, command: command}
}

func (b *streamBuilder) addHotSpotText() {
	compilation := commandScope{b.CompileCommands, options.PrintCompilation, b.PrintCompilation, b.filter}
	inlining := commandScope{b.CompileCommands, options.PrintInlining, b.PrintInlining, b.filter}
	assembly := commandScope{b.CompileCommands, options.Print, b.PrintAssembly, b.applicationScope}

	printer := text.NewPrinter(b.stdout)
	b.addIf(inlining.isUsed(), trace.KindCompilation|trace.KindInlining, inlining, text.NewInliningPrinter(b.stdout))
	b.addIf(compilation.isUsed(), trace.KindCompilation, differenceScope{compilation, inlining}, printer)
	b.addIf(compilation.isUsed(), trace.KindNotEntrant, compilation, printer)
	b.addIf(assembly.isUsed(), trace.KindCodeInstalled, assembly, printer)
	b.addIf(b.PrintIR, trace.KindIR, b.applicationScope, printer)
	b.addIf(b.TraceDependencies, trace.KindDependencyFailure, b.applicationScope, printer)
	b.addIf(b.TraceDeoptimization, trace.KindDeoptimization, b.filter, printer)
	b.addIf(b.TraceInlineCaches, trace.KindInlineCache, b.filter, printer)
	b.addIf(b.PrintMethodData, trace.KindMethodData, b.filter, printer)
	b.addIf(b.CITime, trace.KindCompilerTimes, nil, printer)
	b.addIf(b.Patterns() != nil, trace.KindWarning, nil, text.NewPrinter(b.stderr))
	if b.PerfMap != "" {
		b.add(trace.Subscription{Kinds: trace.KindCodeCache, Renderer: text.NewPrinter(b.openOutput("-XX:+DumpPerfMapAtExit", b.PerfMap))})
	}
}

func (b *streamBuilder) addLogs() {
	for _, log := range b.Logs {
		logger := text.NewLogger(b.openOutput("-Xlog", log.Output), log.Decorators)
		b.addIf(true, log.Kinds&trace.KindDependencyFailure, b.applicationScope, logger)
		b.addIf(true, log.Kinds&^trace.KindDependencyFailure, b.filter, logger)
	}
}

func (b *streamBuilder) addOwnFormats(javaHome string) {
	if b.PrintDeoptLog {
		b.add(deoptlog.NewText(b.stdout).Subscriptions(b.applicationScope)...)
	}
	if b.DeoptLogFile != "" {
		b.add(deoptlog.NewJSON(b.openOutput("-XX:DeoptLogFile", b.DeoptLogFile)).Subscriptions(b.applicationScope)...)
	}
	if explained := b.scopeOfCommand(options.Explain); explained != nil {
		b.add(history.NewExplainer(b.stdout, explained).Subscriptions()...)
	}
	if b.PrintDeoptSummary {
		b.add(history.NewSummary(b.stdout, b.applicationScope, !b.ReproducibleOutput).Subscriptions()...)
	}
	if b.Report != "" {
		sourcePath := slices.Concat(b.ReportSourcePath, filepath.SplitList(b.Properties["java.class.path"]),
			[]string{".", "src", "src/main/java", filepath.Join(javaHome, "lib", "src.zip")})
		b.add(html.Subscribe(b.openOutput("-XX:JitReport", b.Report), b.Main, sourcePath, b.filter)...)
	}
}

// commandScope is the scope of an output that has both a flag and a
// CompileCommand. A command that matches overrides the flag and its scope.
type commandScope struct {
	commands  options.CompileCommands
	command   options.Command
	isFlagOn  bool
	flagScope trace.Scope // nil selects everything
}

func (s commandScope) isUsed() bool { return s.isFlagOn || s.commands.Uses(s.command) }

func (s commandScope) HasClass(trace.Class) bool { return false }

func (s commandScope) HasMethod(m trace.Method) bool {
	if value, found := s.commands.Lookup(s.command, m.Class.Name, m.Name, m.Descriptor); found {
		return value
	}
	return s.isFlagOn && (s.flagScope == nil || s.flagScope.HasMethod(m))
}

// differenceScope is Scope without the methods of excluded.
type differenceScope struct {
	trace.Scope
	excluded trace.Scope
}

func (s differenceScope) HasMethod(m trace.Method) bool {
	return s.Scope.HasMethod(m) && !s.excluded.HasMethod(m)
}
