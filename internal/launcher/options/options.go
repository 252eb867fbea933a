// Package options reads the java command line.
//
// [Parse] gathers JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, the arguments with
// their @argfiles and _JAVA_OPTIONS, in that order, into one plain [Options].
// Where two flags disagree, the later wins. One table, in flags.go, defines the pflag
// FlagSet, --help, the man page, completion and the suggestion for a misspelled flag.
// rewrite.go turns java's single-dash words into the long options that pflag parses.
//
// Invariant: the rules that connect flags are applied here, so each field of
// Options can be read on its own.
package options

import (
	"slices"
	"strings"
)

// Action is what the command line asks for.
type Action uint8

// The actions.
const (
	Run          Action = iota
	PrintHelp           // to Options.InfoOutput
	PrintVersion        // to Options.InfoOutput
)

// LaunchMode says what Options.Main names. The values are those of
// sun.launcher.LauncherHelper.
type LaunchMode int32

// The launch modes.
const (
	LaunchClass LaunchMode = iota + 1
	LaunchJar
	LaunchModule // module or module/class
	LaunchSource
	LaunchLesson // gvm --demo; with an empty Main, it lists the lessons
)

// ExecutionMode says when methods are compiled.
type ExecutionMode uint8

// The execution modes.
const (
	Mixed       ExecutionMode = iota // when they are hot
	Interpreted                      // never
	Compiled                         // before their first call
)

// String returns the mode as java -version prints it.
func (m ExecutionMode) String() string {
	return [...]string{Mixed: "mixed", Interpreted: "interpreted", Compiled: "compiled"}[m] + " mode"
}

// Verification says which classes the bytecode verifier checks.
type Verification uint8

// The choices of -Xverify.
const (
	VerifyRemote Verification = iota // all but the JDK's
	VerifyAll
	VerifyNone
)

// Sharing says whether to start from a snapshot of the booted class library.
type Sharing uint8

// The choices of -Xshare.
const (
	ShareAuto Sharing = iota // use a snapshot if one can be loaded or created
	ShareOn                  // the same, but fail with the reason if none can
	ShareOff
)

// Agent is one -javaagent.
type Agent struct {
	Jar     string
	Options string
}

// Options is a parsed command line. A size is in bytes, and 0 if not given.
type Options struct {
	Action      Action
	ShowVersion bool   // print the version to InfoOutput, then run
	InfoOutput  Output // java prints -version on stderr and --version on stdout
	Notices     string // for stderr, before anything else
	Echo        string // for stdout, before anything else

	Launch LaunchMode
	Main   string
	Args   []string // the program's arguments
	VMArgs []string // as RuntimeMXBean.getInputArguments reports them

	WriteSource string // the directory to write a lesson to, instead of running it

	// Properties holds every -D and all that the launcher passes as system
	// properties: java.class.path, sun.java.command, jdk.module.*.
	Properties          map[string]string
	BootClassPathAppend []string
	Agents              []Agent
	Assertions          Assertions
	Verification        Verification
	EnablePreview       bool
	Sharing             Sharing

	ShowCodeDetailsInExceptionMessages bool
	OmitStackTraceInFastThrow          bool

	MaxHeapSize           uint64
	InitialHeapSize       uint64
	YoungSize             uint64
	StackSize             uint64
	ReservedCodeCacheSize uint64
	MaxRAMPercentage      float64
	ActiveProcessorCount  int
	ErrorFile             string
	CreateCoredumpOnCrash bool
	MaxDirectMemorySize   uint64
	DisableExplicitGC     bool

	OnOutOfMemoryError      string // the values of all such flags, one per line
	CrashOnOutOfMemoryError bool
	ExitOnOutOfMemoryError  bool

	Mode                     ExecutionMode
	TieredCompilation        bool // false leaves c1 out
	TieredStopAtLevel        int  // 0 whenever Mode is Interpreted; 1 to 3 leave c2 out
	BackgroundCompilation    bool
	CompileThresholdScaling  float64
	UseCHA                   bool
	NoAVX                    bool // use no extension of x86-64
	CompileCommands          CompileCommands
	DontCompileHugeMethods   bool
	UseCountedLoopSafepoints bool
	// How often c2's code may be discarded before the method stays in c1's. NoCutoff disables a limit.
	PerMethodRecompilationCutoff, PerBytecodeRecompilationCutoff int

	DeoptimizeALot        bool
	GCALot                bool
	GCALotAtAllSafepoints bool
	StressGCM             bool
	StressIGVN            bool
	StressSeed            uint64
	VerifyDependencies    bool
	VerifyIR              bool

	PrintCompilation    bool
	PrintInlining       bool
	PrintAssembly       bool
	PrintIR             bool
	TraceDependencies   bool
	TraceDeoptimization bool
	TraceInlineCaches   bool
	PrintMethodData     bool
	CITime              bool
	PrintDeoptLog       bool
	PrintDeoptSummary   bool
	PrintFrameLocals    bool
	ReproducibleOutput  bool
	TraceFilter         *Pattern // nil if not given
	Logs                []Log

	DeoptLogFile   Output // empty if none
	PerfMap        Output // empty if none
	LogCompilation bool
	LogFile        Output // of LogCompilation

	Report           Output // the file of -XX:JitReport; empty if none
	ReportSourcePath []string

	ignoreUnrecognized bool
}

const highestLevel = 4

// verifyIRDefault is "true" in the build that the tests run. The linker sets it.
var verifyIRDefault string

func newDefaultOptions() *Options {
	return &Options{
		Launch:                             LaunchClass,
		Properties:                         map[string]string{"java.class.path": "", "sun.java.launcher": "SUN_STANDARD"},
		ShowCodeDetailsInExceptionMessages: true,
		OmitStackTraceInFastThrow:          true,
		TieredCompilation:                  true,
		TieredStopAtLevel:                  highestLevel,
		CompileThresholdScaling:            1,
		LogFile:                            "file=hotspot_pid%p.log",
		ErrorFile:                          "hs_err_pid%p.log",
		CreateCoredumpOnCrash:              true,
		VerifyIR:                           verifyIRDefault == "true",
		UseCHA:                             true,
		PerMethodRecompilationCutoff:       200,
		PerBytecodeRecompilationCutoff:     200,
	}
}

// ShowsLocals reports whether any output names local variables.
func (o *Options) ShowsLocals() bool {
	return o.PrintDeoptLog || o.DeoptLogFile != "" || o.PrintFrameLocals
}

// BooleanFlags returns the value of each -XX flag that only sets a field, by its name without -XX:.
func (o *Options) BooleanFlags() map[string]bool {
	values := map[string]bool{}
	for _, f := range (&parser{Options: o}).buildFlagTable() {
		if f.field != nil {
			values[strings.TrimPrefix(f.spellings, "-XX:")] = *f.field
		}
	}
	return values
}

// IsSpecified reports whether the command line has the flag -XX:name, in any of its spellings.
func (o *Options) IsSpecified(name string) bool {
	flags := (&parser{Options: o}).buildFlagTable()
	return slices.ContainsFunc(o.VMArgs, func(arg string) bool {
		f, _ := findSingleDashFlag(flags, arg)
		return f != nil && (slices.Contains(f.names(), "-XX:"+name) || slices.Contains(f.names(), "-XX:"+name+"="))
	})
}

// NoCutoff is the value of a recompilation cutoff that is never reached.
const NoCutoff = -1
