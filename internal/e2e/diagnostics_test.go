package e2e

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/trace/deoptlog"
)

// diagnosticsFixture is the directory of the classes that the tests of diagnostic output run.
type diagnosticsFixture string

func (w diagnosticsFixture) run(t *testing.T, main string, flags ...string) string {
	t.Helper()
	out := runClass(t, string(w), main, flags...)
	assertNoMatch(t, out, `!!!.*`, deoptlog.Record{Contradictions: []string{"control"}}.String())
	return out
}

func TestDiagnostics(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/diagnostics/*.java")
	sample, _ := filepath.Glob(fooBarDirectory + "/*.java")
	w := diagnosticsFixture(compileJava(t, append(files, sample...)...))
	for name, test := range map[string]func(*testing.T){
		"dependencies":        w.testDependencies,
		"compilation":         w.testCompilation,
		"assembly":            w.testAssembly,
		"deoptimization":      w.testDeoptimization,
		"classes":             w.testClassLog,
		"profiles":            w.testProfiles,
		"perf map":            w.testPerfMap,
		"compilation log":     w.testCompilationLog,
		"deopt log":           w.testDeoptLog,
		"operands":            w.testGuardOperands,
		"deopt log file":      w.testDeoptLogFile,
		"deopt log in stress": w.testDeoptLogUnderStress,
		"same code":           w.testTracingPreservesCode,
		"explain":             w.testExplain,
		"reproducible":        w.testReproducibleOutput,
		"thread dump":         w.testThreadDump,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (w diagnosticsFixture) testDependencies(t *testing.T) {
	const template = `Failed dependency of type unique_concrete_method
  context = Foo
  method  = {method} {0x~} 'function' '()I' in public synchronized 'Foo'
  witness = Bar
  code: nmethod ~ ~ b 4 CallTest::call (5 bytes)

Marked for deoptimization
  context = Foo
  dependee = Bar
  context supers = 2, interfaces = 0
Compiled method (c2) ~ ~ b 4 CallTest::call (5 bytes)
 total in heap  [0x~,0x~] = ~
 main code      [0x~,0x~] = ~
Dependencies:
Dependency of type unique_concrete_method
  context = Foo
  method  = {method} {0x~} 'function' '()I' in public synchronized 'Foo'
   [nmethod<=klass]Foo
`
	assertContainsTemplates(t, w.run(t, "CallTest", "-XX:+TraceDependencies"), template)
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xlog:dependencies=debug"), "s][debug][dependencies] witness = Bar\n")
}

func (w diagnosticsFixture) testCompilation(t *testing.T) {
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintInlining", "-XX:+PrintIR", "-XX:TraceFilter=CallTest::call"),
		"IR of CallTest::call (c2 #~) after parse\n", "IR of CallTest::call (c2 #~) after lower\n",
		"3 CallTest::call (5 bytes)   made not entrant: not used\n",
		"4 CallTest::call (5 bytes)   made not entrant: marked for deoptimization\n",
		"@ 1 Foo::function (7 bytes)   failed to inline: no static binding\n",
		` ~ ~ b 4 CallTest::call (5 bytes)
 @ 1 Foo::function (7 bytes) inline (hot)
 \-> TypeProfile (~/~ counts) = Foo
`)
	assertContainsTemplates(t, w.run(t, "Guards", "-Xbatch", "-XX:+PrintCompilation"),
		"!b 4 Guards::parse (~ bytes)\n", "% b 4 Guards::walk @ 4 (~ bytes)   made not entrant: uncommon trap\n")
}

func (w diagnosticsFixture) testAssembly(t *testing.T) {
	assertContainsTemplates(t, w.run(t, "CallTest", "-XX:CompileCommand=print,CallTest.call"),
		"CompileCommand: print CallTest.call bool print = true\n",
		"Compiled method (c1)", ";*synchronization entry\n ; - CallTest::call@-1 (line 4)\n", "{static_call Foo::function}\n ; {dependency leaf_type Foo}\n",
		"Act 2", "Compiled method (c1)", "{virtual_call}", "[Stub Code]", "; ImmutableOopMap {[16]=Oop }", "{runtime_call inline_cache}",
		"Compiled method (c2)", `[Verified Entry Point]
  # {method} {0x~} 'call' '(LFoo;)I' in 'CallTest'
  # parm0: rsi:rsi = 'Foo'
  # [sp+0x~] (sp of caller)
  0x~: cmpl $0x~,(%rsi) ; implicit exception: dispatches to 0x~
 ; {guard ~.2 null_check}
 ; {metadata('Foo')}
  0x~: jne 0x~ ;*invokevirtual function
 ; - CallTest::call@1 (line 4)
 ; {guard ~.1 class_check}
`, ";*iadd\n ; - Foo::function@5 (line 9)\n ; - CallTest::call@1 (line 4)\n", "[Deopt Handler Code]\n 0x~: call 0x~ ; ImmutableOopMap {rsi=Oop }\n")

	out := w.run(t, "Guards", "-XX:+PrintAssembly", "-XX:CompileCommand=dontinline,java.lang.Integer::parseInt")
	listing := func(compiler, method string) string {
		return regexp.MustCompile(`(?s)Compiled method \(` + compiler + `\)[^\n]*Guards::` + method + ` .*?\n\n`).FindString(out)
	}
	assertContainsTemplates(t, listing("c1", "element"), "{guard ~.~ range_check}", "[Deopt Handler Code]", "; ImmutableOopMap {[16]=Oop ")
	assertContainsTemplates(t, listing("c1", "digits"), "{metadata('java/lang/Number')}")
	assertContainsTemplates(t, listing("c1", "parse"), "[Exception Handler]")
	assertContainsTemplates(t, listing("c2", "parse"), "[Exception Handler]")
	assertContainsTemplates(t, listing("c2", "walk"), "{poll}")
}

func (w diagnosticsFixture) testDeoptimization(t *testing.T) {
	assertContainsTemplates(t, w.run(t, "Cart", "-Xbatch", "-XX:+TraceDeoptimization", "-Xlog:deoptimization=debug"),
		`UNCOMMON TRAP method=Cart.price(LCart$Rule;II)I  bci=19 pc=0x~, relative_pc=0x~, debug_id=0 compiler=c2 compile_id=~ (@0x~) thread=~ reason=class_check action=maybe_recompile unloaded_class_index=-1 debug_id=0
REALLOC OBJECTS in thread 0x~
     object <0x~> of type 'Cart$Pair' allocated (16 bytes)
DEOPT PACKING thread=0x~ vframeArray=0x~
   Virtual frames (innermost/newest first):
      VFrame 0 (0x~) - Cart.price(LCart$Rule;II)I - invokeinterface @ bci=19
      VFrame 1 (0x~) - Cart.total(LCart$Rule;JI)J - invokestatic @ bci=6
DEOPT UNPACKING`, "s][debug][deoptimization] cid= ~ level=4 Cart.price(LCart$Rule;II)I trap_bci=19 class_check maybe_recompile pc=0x~ relative_pc=0x~\n")
}

func (w diagnosticsFixture) testClassLog(t *testing.T) {
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xlog:class*"),
		"s][info][class,load] Bar source: file:"+string(w)+"/\n",
		`[info][class,load,cause] Loaded 'Bar' by thread "main": verifying CallTest::main`, "Act 2",
		`[info][class,init] Linked 'Bar' by thread "main": new at CallTest::main@20 (CallTest.java:20)`, `[info][class,init] Initializing 'Bar'`, "Act 3")
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xshare:off", "-Xlog:class+load+cause", "-XX:TraceFilter=java.util.AbstractMap::*"), `Loaded 'java/util/AbstractMap'…: supertype of java.util.`)
	assertContainsTemplates(t, w.run(t, "Guards", "-Xlog:class+load+cause"), `Loaded 'Guards$Leap' by thread "main": invokestatic java.lang.Class::forName at Guards::arrive@8`)
}

func (w diagnosticsFixture) testProfiles(t *testing.T) {
	const site = "IC Cart::price@19 (Cart.java:18) invokeinterface Cart$Rule::apply: "
	out := w.run(t, "Cart", "-XX:TieredStopAtLevel=3", "-XX:+TraceInlineCaches", "-XX:TraceFilter=Cart::price")
	assertContainsTemplates(t, out, site+"empty -> monomorphic [Cart$Add]\n", site+"monomorphic -> polymorphic [Cart$Add, Cart$Mul]\n",
		site+"polymorphic -> megamorphic [Cart$Add, Cart$Mul, Cart$Neg, Cart$Abs, Cart$Not]\n")
	if n := strings.Count(out, site); n != 5 {
		t.Errorf("%d transitions for five classes:\n%s", n, out)
	}
	// After a trap, it is the interpreter that sees the new class.
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xbatch", "-XX:+TraceInlineCaches"), "Foo::function: empty -> monomorphic [Foo]\n", "Act 3", "-> polymorphic [Foo, Bar]\n")
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xbatch", "-XX:+PrintMethodData", "-XX:TraceFilter=CallTest::call*"), "sum = ",
		"static CallTest::call(LFoo;)I\n", " decompile_count: 1\n", ` 1 invokevirtual Foo.function:()I
  bci: 1 VirtualCallData count(0) entries(2)
 'Foo'(~ 1.00)
 'Bar'(1 0.00)
 trap(class_check 1)
`, "BranchData taken(2)\n not taken(~)\n")
	out = w.run(t, "CallTest", "-Xbatch", "-XX:+CITime")
	for _, compiler := range []string{"C1", "C2"} {
		assertMatches(t, out, compiler+` \{speed: *[1-9][\d.]* bytes/s; standard: +[\d.]+ s, [1-9]\d* bytes, [1-9]\d* methods;`)
	}
}

func (w diagnosticsFixture) testPerfMap(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), gvm, "-Xbatch", "-XX:+DumpPerfMapAtExit", "-cp", string(w), "CallTest")
	requireNoError(t, cmd.Run())
	path := fmt.Sprintf("/tmp/perf-%d.map", cmd.Process.Pid)
	defer os.Remove(path)
	assertContainsTemplates(t, readFile(t, path), "\n0x~ 0x~ StubRoutines::unwind\n", "\n0x~ 0x~ int CallTest.call(Foo) [c1 #~]\n", "\n0x~ 0x~ int CallTest.call(Foo) [c2 #~]\n")
}

func (w diagnosticsFixture) testCompilationLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	w.run(t, "Both", "-XX:+LogCompilation", "-XX:LogFile="+path, "-XX:CompileCommand=print,Cart::total", "-XX:+PrintDeoptLog")
	log := readFile(t, path)
	for decoder := xml.NewDecoder(strings.NewReader(log)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	oneTag := regexp.MustCompile(`^</?\w+( \w+='[^'<>]*')*/?>\n$`)
	for _, line := range slices.Collect(strings.Lines(log))[1:] {
		if strings.Contains(line, "<") && !oneTag.MatchString(line) {
			t.Fatalf("not one tag with single-quoted attributes: %s", line)
		}
	}
	const total = "compiler='c2' level='4' method='Cart total (LCart$Rule;JI)J' bytes='14' stamp='~.~'"
	assertContainsTemplates(t, log, "<?xml", "<hotspot_log …time_ms='~'>\n<vm_version>", "<release>\n~", "<info>\n…for linux-amd64 JRE (~…)\n", "<tty>\n",
		"<task_queued compile_id='~' "+total+"/>\n<nmethod compile_id='~' compiler='c2' level='4' entry='0x~' size='~' address='0x~' …decompiles='0'",
		" total in heap [0x~", "<uncommon_trap thread='1' reason='class_check' action='maybe_recompile'", "<make_not_entrant reason='uncommon trap'",
		"&quot;&lt;seven&gt;&quot;", "<dependency_failed type='leaf_type' ctxk='Guards$Step' witness='Guards$Leap'", "</tty>\n<compilation_log", "<start_compile_thread name=",
		"<task compile_id='~' "+total+">\n<klass id='1' name='Cart'/>\n<type id='2' name='long'/>\n",
		"<method id='5' holder='1' name='total' return='2' arguments='3 2 4' flags='8' bytes='14' iicount='~'/>\n<parse method='5'>\n<bc code='184' bci='6'/>\n",
		"<call method='6' count='~'/>\n<inline_success reason='inline (hot)'/>\n<parse method='6'>\n", "name='&lt;init&gt;'",
		"<uncommon_trap bci='19' reason='class_check' action='maybe_recompile'/>\n", "<eliminate_allocation type='~'>\n<jvms bci='0' method='6'/>\n<jvms bci='6' method='5'/>\n",
		"<task_done success='1' nmsize='~'", "<inline_fail reason='virtual call'/>", "<hotspot_log_done")
	assertContainsTemplates(t, log, "<branch target_bci='~' taken='~' not_taken='0' cnt='~' prob='always'/>")
	assertContainsTemplates(t, log, "<intrinsic id='_")
}

func (w diagnosticsFixture) testReproducibleOutput(t *testing.T) {
	flags := strings.Fields(`-XX:+ReproducibleOutput -XX:+PrintInlining -XX:+PrintCompilation -XX:+PrintAssembly -XX:+TraceDeoptimization
		-XX:+TraceInlineCaches -XX:+PrintDeoptLog -XX:+PrintMethodData -Xlog:all=debug -XX:+LogCompilation -XX:LogFile=/dev/stderr`)
	args := slices.Concat([]string{gvm}, flags, []string{"-cp", string(w), "Garbage"})
	first := command{args: args}.run(t)
	assertContainsTemplates(t, first.Stdout, "[0.00~s][info][class,load] java.lang.Object", "Pause Young", "deopt 1 ", "151032000\n")
	for range 19 {
		if again := (command{args: args}).run(t); again != first {
			t.Fatalf("two runs differ:\n%.3000s", cmp.Diff(first, again))
		}
	}
	// The reference threads, whose start is deferred, start when the program waits for them.
	assertContainsTemplates(t, mustRun(t, gvm, "-XX:+ReproducibleOutput", "-cp", string(w), "Garbage", "wait"), "true\n")
}

func (w diagnosticsFixture) testThreadDump(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), gvm, "-Xbatch", "-XX:+PrintFrameLocals", "-XX:CompileCommand=exclude,Stuck::pause", "-cp", string(w), "Stuck")
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	requireNoError(t, errors.Join(errIn, errOut, cmd.Start()))
	lines := bufio.NewScanner(stdout)
	readUntil := func(last string) string {
		var text strings.Builder
		for lines.Scan() && lines.Text() != last {
			text.WriteString(lines.Text() + "\n")
		}
		return text.String()
	}
	readUntil("ready")
	requireNoError(t, cmd.Process.Signal(syscall.SIGQUIT))
	assertContainsTemplates(t, readUntil("Found 1 deadlock."), "Full thread dump gvm", `"main" #~ prio=5 os_prio=0 tid=0x~ nid=0x1 runnable [0x~]
   java.lang.Thread.State: RUNNABLE
`, "\tat Stuck.inner(Stuck.java:16)\n\t inlined in c2 #~, bci 14\n\t local 0 name = java.lang.String \"hello\" 0x~ ",
		"local 3 p = Stuck$Point scalar-replaced object 1 {x = int 42 stack slot [sp+0x~], y = int 0 constant}\n",
		"\tat Stuck.outer(Stuck.java:21)\n\t- locked <0x~> (a java.lang.Class for Stuck)\n\t c2 #~, bci 10\n\t local 0 big = long 42 ",
		"\tat Stuck.main(Stuck.java:47)\n\t c1 #~",
		`"left" #~ daemon`, "BLOCKED (on object monitor)\n\tat Stuck.cross(Stuck.java:36)\n\t- waiting to lock <0x~> (a int[])\n\t- locked <0x~> (a java.lang.Object)\n",
		"WAITING (parking)\n\tat jdk.internal.misc.Unsafe.park(java.base@…/Native Method)\n\t- parking to wait for <0x~> (a java.util.concurrent.CountDownLatch)\n",
		"Found one Java-level deadlock:", "which is held by \"right\"", "which is held by \"left\"")
	stdin.Close()
	if rest := readUntil("no such line"); cmd.Wait() != nil || strings.TrimSpace(rest) != "88" {
		t.Errorf("after the dump the program printed %q and ended with %v", rest, cmd.ProcessState)
	}
}
