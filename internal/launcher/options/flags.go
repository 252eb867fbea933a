package options

import (
	"errors"
	"path/filepath"
	"slices"

	"gvm/trace"
)

// buildSections is the flag table, bound to the fields that each flag sets.
func (p *parser) buildSections() []section {
	return []section{
		{"What to run", markLauncherFlags([]flag{
			bareFlag("-jar", "run the main class of a jar file", func() { p.Launch = LaunchJar }),
			separateFlag("--module -m", "<module>[/<class>]", "run a module", p.setMainModule),
			separateFlag("--source", "<release>", "run a source file of any name, in this version of the language", p.setSource),
			bareFlag("--demo", "run the lesson that is named next, or list them all", func() { p.Launch = LaunchLesson }),
			separateFlag("--write-source", "<directory>", "with --demo: write the lesson's source files, for editing", requireNonEmpty(func(dir string) { p.WriteSource = dir })),
			separateFlag("--class-path -classpath -cp", "<path>", "directories and jars, separated by colons; dir/* is every jar in dir", withoutError(p.setClassPath)),
			bareFlag("--disable-@files", "take later @arguments literally", func() { p.noArgFiles = true }),
			bareFlag("--help", "print this text and exit", p.actionSetter(PrintHelp, Stdout)),
			bareFlag("-help -h -? -X", "the same, on stderr", p.actionSetter(PrintHelp, Stderr)),
			bareFlag("--version", "print the version and exit", p.actionSetter(PrintVersion, Stdout)),
			bareFlag("-version", "the same, on stderr", p.actionSetter(PrintVersion, Stderr)),
			bareFlag("--show-version", "print the version and continue", func() { p.ShowVersion, p.InfoOutput = true, Stdout }),
			bareFlag("-showversion", "the same, on stderr", func() { p.ShowVersion, p.InfoOutput = true, Stderr }),
		})},
		{"Modules", []flag{
			separateFlag("--module-path -p", "<path>", "where to find application modules", p.propertySetter("jdk.module.path")),
			separateFlag("--upgrade-module-path", "<path>", "where to find replacements for the JDK's modules", p.propertySetter("jdk.module.upgrade.path")),
			separateFlag("--add-modules", "<module>,...", "more root modules", p.numberedPropertySetter("jdk.module.addmods")),
			separateFlag("--limit-modules", "<module>,...", "limit the observable modules", p.propertySetter("jdk.module.limitmods")),
			separateFlag("--add-reads", "<module>=<target>,...", "let a module read others", p.numberedPropertySetter("jdk.module.addreads")),
			separateFlag("--add-exports", "<module>/<package>=<target>,...", "export a package", p.numberedPropertySetter("jdk.module.addexports")),
			separateFlag("--add-opens", "<module>/<package>=<target>,...", "open a package to reflection", p.numberedPropertySetter("jdk.module.addopens")),
			separateFlag("--patch-module", "<module>=<path>", "add to or override a module's classes", p.numberedPropertySetter("jdk.module.patch")),
			separateFlag("--enable-native-access", "<module>,...", "allow restricted methods", p.numberedPropertySetter("jdk.module.enable.native.access")),
			separateFlag("--illegal-native-access", "<mode>", "allow, warn or deny for other modules", p.propertySetter("jdk.module.illegal.native.access")),
			separateFlag("--sun-misc-unsafe-memory-access", "<mode>", "allow, warn, debug or deny", p.propertySetter("sun.misc.unsafe.memory.access")),
			bareFlag("--show-module-resolution", "log module resolution at start-up", func() { p.Properties["jdk.module.showModuleResolution"] = "true" }),
		}},
		{"Runtime", []flag{
			joinedFlag("-D", "<name>=<value>", "set a system property", withoutError(p.defineProperty)),
			optionalFlag("-enableassertions -ea", "<class>|<package>...", "enable assertions", p.Assertions.directiveSetter(true)),
			optionalFlag("-disableassertions -da", "<class>|<package>...", "disable assertions", p.Assertions.directiveSetter(false)),
			bareFlag("-enablesystemassertions -esa", "enable assertions in the JDK", func() { p.Assertions.System = true }),
			bareFlag("-disablesystemassertions -dsa", "disable assertions in the JDK", func() { p.Assertions.System = false }),
			bareFlag("--enable-preview", "allow classes that use preview features", func() { p.EnablePreview = true }),
			joinedFlag("-javaagent:", "<jar>[=<options>]", "load a java.lang.instrument agent", p.addAgent),
			joinedFlag("-Xbootclasspath/a:", "<path>", "append to the boot class path", withoutError(p.appendBootClassPath)),
			optionalFlag("-Xshare", "auto|on|off", "whether to start from a snapshot of the booted class library", p.setSharing),
			optionalFlag("-Xverify", "all|remote|none", "which classes to verify (remote: all but the JDK's)", p.setVerification),
			bareFlag("-verify", "verify all classes", func() { p.Verification = VerifyAll }),
			bareFlag("-noverify", "verify no class", func() { p.Verification = VerifyNone }),
			booleanFlag("-XX:OmitStackTraceInFastThrow", "throw a preallocated exception where a check fails frequently (on)", &p.OmitStackTraceInFastThrow),
			booleanFlag("-XX:ShowCodeDetailsInExceptionMessages", "say what was null in a NullPointerException (on)", &p.ShowCodeDetailsInExceptionMessages),
			joinedFlag("-XX:ActiveProcessorCount=", "<count>", "the number of processors that the program sees", p.setProcessorCount),
			joinedFlag("-XX:ErrorFile=", "<file>", "where to report a crash of the VM (hs_err_pid%p.log)", requireNonEmpty(func(path string) { p.ErrorFile = path })),
			booleanFlag("-XX:CreateCoredumpOnCrash", "end a crash with the status of an abort, 134, and not with 1 (on)", &p.CreateCoredumpOnCrash),
			joinedFlag("-XX:AutoBoxCacheMax=", "<value>", "the largest value that Integer.valueOf caches (127)", p.setAutoBoxCacheMax),
			booleanFlag("-XX:IgnoreUnrecognizedVMOptions", "skip unknown -X and -XX flags", &p.ignoreUnrecognized),
		}},
		{"Memory (a size may end in k, m, g or t)", []flag{
			joinedFlag("-Xmx -XX:MaxHeapSize=", "<size>", "maximum heap", sizeSetter(&p.MaxHeapSize, minHeapSize)),
			joinedFlag("-XX:MaxRAMPercentage=", "<percent>", "maximum heap, as a share of the container's or machine's memory", p.setMaxRAMPercentage),
			joinedFlag("-Xms -XX:InitialHeapSize=", "<size>", "initial heap", sizeSetter(&p.InitialHeapSize, 0)),
			joinedFlag("-Xmn", "<size>", "young generation", sizeSetter(&p.YoungSize, 0)),
			joinedFlag("-Xss", "<size>", "stack of each thread", sizeSetter(&p.StackSize, 0)),
			joinedFlag("-XX:ThreadStackSize=", "<kilobytes>", "the same", p.setThreadStackSize),
			joinedFlag("-XX:MaxDirectMemorySize=", "<size>", "limit on direct buffers", p.setMaxDirectMemory),
			joinedFlag("-XX:ReservedCodeCacheSize=", "<size>", "size of the code cache", sizeSetter(&p.ReservedCodeCacheSize, minCodeCacheSize)),
			booleanFlag("-XX:DisableExplicitGC", "make System.gc do nothing", &p.DisableExplicitGC),
			joinedFlag("-XX:OnOutOfMemoryError=", "<command>;...", "run shell commands when memory is first exhausted", withoutError(p.addOnOutOfMemoryError)),
			booleanFlag("-XX:CrashOnOutOfMemoryError", "then write a crash report and exit", &p.CrashOnOutOfMemoryError),
			booleanFlag("-XX:ExitOnOutOfMemoryError", "then exit with status 3", &p.ExitOnOutOfMemoryError),
		}},
		{"Compilation", []flag{
			bareFlag("-Xmixed", "interpret first, and compile what gets hot (the default)", func() { p.Mode = Mixed }),
			bareFlag("-Xint", "only interpret", func() { p.Mode = Interpreted }),
			bareFlag("-Xcomp", "compile each method before its first call", func() { p.Mode = Compiled }),
			bareFlag("-Xbatch", "wait for each compilation", func() { p.background = new(false) }),
			toggleFlag("-XX:BackgroundCompilation", "keep running while c2 compiles (on, unless a flag implies -Xbatch)", func(on bool) { p.background = &on }),
			booleanFlag("-XX:TieredCompilation", "use c1 before c2 (on)", &p.TieredCompilation),
			joinedFlag("-XX:TieredStopAtLevel=", "<level>", "0 interpreter, 1 to 3 c1, 4 c2", levelSetter(highestLevel, func(n int) { p.TieredStopAtLevel = n })),
			joinedFlag("-XX:CompileThresholdScaling=", "<factor>", "multiply the counts at which methods are compiled", p.setThresholdScaling),
			booleanFlag("-XX:UseCHA", "bind calls by class hierarchy analysis (on)", &p.UseCHA),
			booleanFlag("-XX:UseCountedLoopSafepoints", "poll for safepoints in short loops over arrays too", &p.UseCountedLoopSafepoints),
			booleanFlag("-XX:DontCompileHugeMethods", "only interpret a method of more than 8,000 bytes", &p.DontCompileHugeMethods),
			joinedFlag("-XX:PerMethodRecompilationCutoff=", "<count>", "leave a method to c1 after this many recompilations (200; -1 for never)", cutoffSetter(&p.PerMethodRecompilationCutoff)),
			joinedFlag("-XX:PerBytecodeRecompilationCutoff=", "<count>", "the same, for the traps of one bytecode (200)", cutoffSetter(&p.PerBytecodeRecompilationCutoff)),
			joinedFlag("-XX:UseAVX=", "<level>", "below 2, use only the instructions that every x86-64 has", levelSetter(3, func(n int) { p.NoAVX = n < 2 })),
			joinedFlag("-XX:CompileCommand=", "<command>,<pattern>", "control, print or explain the compilation of selected methods; see -XX:CompileCommand=help", p.addCompileCommand),
			joinedFlag("-XX:CompileCommandFile=", "<file>", "read such commands from a file, one per line", p.addCompileCommandFile),
		}},
		{"Diagnostics", []flag{
			booleanFlag("-XX:PrintCompilation", "each compilation and invalidation", &p.PrintCompilation),
			booleanFlag("-XX:PrintInlining", "each inlining decision, with its reason", &p.PrintInlining),
			booleanFlag("-XX:PrintAssembly", "the machine code of application methods", &p.PrintAssembly),
			booleanFlag("-XX:PrintIR", "c2's intermediate form after each pass", &p.PrintIR),
			booleanFlag("-XX:TraceDependencies", "each assumption that a new class breaks", &p.TraceDependencies),
			booleanFlag("-XX:TraceDeoptimization", "each uncommon trap and rebuilt frame", &p.TraceDeoptimization),
			booleanFlag("-XX:TraceInlineCaches", "each call site that sees a new receiver class", &p.TraceInlineCaches),
			booleanFlag("-XX:PrintDeoptLog", "each failed guard with its operand and frames, and each invalidation", &p.PrintDeoptLog),
			joinedFlag("-XX:DeoptLogFile=", "<file>", "the same, as JSON lines", fileSetter(&p.DeoptLogFile)),
			toggleFlag("-XX:PrintDeoptSummary", "at exit, a verdict on each method whose code has failed (on with the log)", func(on bool) { p.summary = &on }),
			booleanFlag("-XX:PrintMethodData", "at exit, each method's profile", &p.PrintMethodData),
			booleanFlag("-XX:CITime", "at exit, the time that each compiler has taken", &p.CITime),
			booleanFlag("-XX:PrintFrameLocals", "add each frame's locals to the thread dump of SIGQUIT", &p.PrintFrameLocals),
			booleanFlag("-XX:LogCompilation", "write HotSpot's XML log, for JITWatch", &p.LogCompilation),
			joinedFlag("-XX:LogFile=", "<file>", "the file of that log (hotspot_pid%p.log)", fileSetter(&p.LogFile)),
			toggleFlag("-XX:DumpPerfMapAtExit", "write /tmp/perf-<pid>.map, for perf", p.setPerfMap),
			booleanFlag("-XX:ReproducibleOutput", "the same trace on every run, with event numbers for times", &p.ReproducibleOutput),
			toggleFlag("-XX:TraceClassLoading", "the same as -Xlog:class+load", p.stdoutLogSetter(trace.KindClassLoad)),
			toggleFlag("-XX:PrintGC", "the same as -Xlog:gc", p.stdoutLogSetter(trace.KindGC)),
			joinedFlag("-XX:TraceFilter=", "<pattern>", "show only these methods; *::* for all, the JDK's too", p.setTraceFilter),
			joinedFlag("-XX:JitReport=", "<file>", "write all that the compilers did as one HTML page", fileSetter(&p.Report)),
			joinedFlag("-XX:JitReportSourcePath=", "<path>", "more directories and archives to search for the report's sources", requireNonEmpty(func(path string) { p.ReportSourcePath = filepath.SplitList(path) })),
			optionalFlag("-verbose", "class|gc", "the same as -Xlog:class+load or -Xlog:gc", p.setVerbose),
			optionalFlag("-Xlog", "<tags>[:<output>[:<decorators>]]", "log class+load, class+load+cause, class+init, gc, dependencies or deoptimization=debug", p.addLog),
		}},
		{"Stress and self-checks", []flag{
			booleanFlag("-XX:DeoptimizeALot", "deoptimize frames continually", &p.DeoptimizeALot),
			booleanFlag("-XX:GCALot", "collect garbage every few allocations", &p.GCALot),
			booleanFlag("-XX:GCALotAtAllSafepoints", "collect and unload classes wherever the runtime can block", &p.GCALotAtAllSafepoints),
			booleanFlag("-XX:StressGCM", "schedule each of c2's floating operations at a random legal position", &p.StressGCM),
			booleanFlag("-XX:StressIGVN", "skip c2's optional passes and simplifications at random", &p.StressIGVN),
			joinedFlag("-XX:StressSeed=", "<seed>", "the random seed of StressGCM and StressIGVN (0)", p.setStressSeed),
			booleanFlag("-XX:VerifyDependencies", "check all dependencies after each class load", &p.VerifyDependencies),
			booleanFlag("-XX:VerifyIR", "check c2's intermediate form after each pass", &p.VerifyIR),
		}},
	}
}

func (p *parser) buildFlagTable() []flag {
	var groups [][]flag
	for _, s := range p.buildSections() {
		groups = append(groups, s.flags)
	}
	return slices.Concat(groups...)
}

func bareFlag(names, help string, do func()) flag {
	return flag{spellings: names, syntax: bare, help: help, set: withoutError(func(string) { do() })}
}

func separateFlag(names, value, help string, set func(string) error) flag {
	return flag{spellings: names, syntax: separate, value: value, help: help, set: set}
}

func joinedFlag(names, value, help string, set func(string) error) flag {
	return flag{spellings: names, syntax: joined, value: value, help: help, set: set}
}

func optionalFlag(names, value, help string, set func(string) error) flag {
	return flag{spellings: names, syntax: optional, value: value, help: help, set: set}
}

func toggleFlag(name, help string, set func(on bool)) flag {
	return flag{spellings: name, syntax: toggle, help: help, set: withoutError(func(value string) { set(value == "true") })}
}

func booleanFlag(name, help string, field *bool) flag {
	f := toggleFlag(name, help, func(on bool) { *field = on })
	f.field = field
	return f
}

func markLauncherFlags(flags []flag) []flag {
	for i := range flags {
		flags[i].isLauncher = true
	}
	return flags
}

func withoutError(set func(string)) func(string) error {
	return func(value string) error {
		set(value)
		return nil
	}
}

func fileSetter(output *Output) func(string) error {
	return requireNonEmpty(func(path string) { *output = Output("file=" + path) })
}

func requireNonEmpty(set func(string)) func(string) error {
	return func(value string) error {
		if value == "" {
			return errors.New("the value is missing")
		}
		set(value)
		return nil
	}
}
