package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gvm/trace/deoptlog"
)

func (w diagnosticsFixture) testDeoptLog(t *testing.T) {
	out := w.run(t, "Cart", "-XX:+PrintDeoptLog", "-XX:CompileCommand=print,Cart::total")
	assertContainsTemplates(t, out, `deopt 4 at ~ ms, thread "main": Cart::total (c2 #~)
  guard: ~.~ class_check at Cart::price@19 (Cart.java:18) invokeinterface Cart$Rule::apply, pc +0x~
  operand: … = 0x~ class Cart$Mul; expected 0x~ class Cart$Add (profile: Cart$Add ~ of ~)
  cause: receiver class not in the profile; failure 4 of 4 allowed; action maybe_recompile: made not entrant
  frame 0: Cart::price@19 (Cart.java:18), inlined, re-executes
    local 0 rule = dead
    local 1 mode = int 0 0x00000000 constant
    local 2 x = dead
    local 3 p = Cart$Pair scalar-replaced object 1 {a = int 93 register …, b = int 0 constant}
    local 4 = Cart$Pair scalar-replaced object 1
    local 5 = dead
    stack 0 = Cart$Mul 0x~ register r…
    stack 1 = int 93 0x0000005d register …
    monitor eliminated = Cart$Pair scalar-replaced object 1
  frame 1: Cart::total@6 (Cart.java:24), resumes after the call
`, "local 4 before = long 4278 0x00000000000010b6 ",
		"invalidation 1 at ~ ms, thread \"main\": Cart::total (c2 #~)\n cause: class_check at Cart::price@19 (Cart.java:18)\n",
		"Cart::total WRONG PROFILE class_check at Cart::price@19 failed in 2 compilations (Cart$Mul, then Cart$Neg); now a virtual call\n")

	// The guard's id and pc in the log must identify the same instruction in the listing.
	guard := regexp.MustCompile(`guard: +((\d+)\.\d+) class_check .* pc \+(0x\w+)`).FindStringSubmatch(out)
	start, _ := strconv.ParseUint(regexp.MustCompile(` ` + guard[2] + ` +b +4 .*\n total in heap +\[(\w+)`).FindStringSubmatch(out)[1], 0, 64)
	offset, _ := strconv.ParseUint(guard[3], 0, 64)
	assertMatchesInOrder(t, out, fmt.Sprintf(`0x%016x: +jne .*\n( +; - .*\n)+ +; +\{guard %s class_check\}`, start+offset, guard[1]))

	assertContainsTemplates(t, w.run(t, "Guards", "-XX:+PrintDeoptLog", "-XX:TieredStopAtLevel=3"), `: Guards::walk (c1 #~)
  guard: unknown (evicted: no guard was taken)
  cause: leaf_type Guards$Step broken by Guards$Leap, loaded by thread "main" at Guards::arrive@8 (Guards.java:29); frames follow
  frame 0: Guards::walk@12 (Guards.java:35), resumes after the call
`, "local 2 i = int 150000 0x000249f0 stack slot [sp+0x~]\n")
	assertContainsTemplates(t, w.run(t, "CallTest", "-Xbatch", "-XX:+PrintDeoptSummary"),
		"CallTest::call SETTLED 1 invalidation at ~ ms (Bar overrides Foo::function); recompiled with a class guard; none since\n")
}

func (w diagnosticsFixture) testGuardOperands(t *testing.T) {
	out := w.run(t, "Guards", "-XX:+PrintDeoptLog")
	assertContainsTemplates(t, out, "= 0x0000000c int 12; expected unsigned below … = 0x0000000a int 10\n",
		"failure 10; action none: the code stays\n note: later failures of this guard are only counted\n",
		"null_check at Guards::length@1", "= 0x0000000000000000 null; expected other than",
		"div0_check at Guards::divide@2", "= 0x0000000000000000 long 0;",
		"class java.lang.String; expected 0x~ class java.lang.Integer", `java.lang.String "<seven>"`,
		"double 0.75; expected below 0x3fe0000000000000 double 0.5\n",
		"Guards::walk (c2 #~, OSR)", "the loop has ended",
		"range_check at Guards::element@2 (Guards.java:3) failed 25 times in Guards::element",
		"not counted: ~ tier promotions, 1 OSR loop exit\n",
		"Guards::element WRONG PROFILE range_check at Guards::element@2 failed 25 times, ~ a second, past its limit of 4",
		"Guards::next POLYMORPHIC 3 invalidations at 3 sites (lines 19, 20, 21); specializing this method does not pay\n",
		"Guards::divide 0 invalidations, 1 deoptimized frame (div0_check at Guards::divide@2)\n")
	if n := strings.Count(out, "an index was out of bounds"); n != 10 {
		t.Errorf("%d records of one guard, expected 10", n)
	}
}

func (w diagnosticsFixture) testDeoptLogFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	out := w.run(t, "Both", "-XX:+PrintDeoptLog", "-XX:-PrintDeoptSummary", "-XX:DeoptLogFile="+path)
	var respelled strings.Builder
	for line := range strings.Lines(readFile(t, path)) {
		var r deoptlog.Record
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.Schema != 1 {
			t.Fatalf("schema %d, %v: %s", r.Schema, err, line)
		}
		respelled.WriteString(r.String())
	}
	text := regexp.MustCompile(`(?m)^\d+\n`).ReplaceAllString(out, "") // without the programs' own output
	if diff := cmp.Diff(text, respelled.String()); diff != "" || text == "" {
		t.Errorf("the JSON does not have the fields of the text:\n%s", diff)
	}
}

func (w diagnosticsFixture) testDeoptLogUnderStress(t *testing.T) {
	out := w.run(t, "Both", "-XX:+PrintDeoptLog", "-XX:TraceFilter=*::*", "-XX:CompileThresholdScaling=0.01", "-XX:+DeoptimizeALot", "-Xmx8m")
	assertContainsTemplates(t, out, "guard: ~.~ unstable_if at java.")
	assertContainsTemplates(t, out, "\n151032000\n", "\n25387302\n")
}

func (w diagnosticsFixture) testTracingPreservesCode(t *testing.T) {
	entry := regexp.MustCompile(`total in heap +\[(\w+)`).FindStringSubmatch(w.run(t, "CallTest", "-XX:+PrintAssembly"))[1]
	code := func(flags ...string) string {
		path := filepath.Join(t.TempDir(), "code")
		mustRun(t, slices.Concat([]string{gvm, "-XX:+ReproducibleOutput"}, flags, []string{"-cp", string(w), "CodeDump", entry[:len(entry)-5] + "00000", path})...)
		return strings.TrimRight(readFile(t, path), "\x00")
	}
	off := code()
	if len(off) < 50_000 {
		t.Fatalf("only %d bytes of code", len(off))
	}
	if code("-XX:+PrintDeoptLog", "-XX:TraceFilter=*::*") != off {
		t.Error("the deopt log changes the generated code")
	}
	if code("-XX:+PrintAssembly", "-XX:+PrintInlining", "-XX:+LogCompilation", "-XX:CompileCommand=explain,*::*", "-XX:TraceFilter=*::*") != off {
		t.Error("listing and explaining change the generated code")
	}
}

func (w diagnosticsFixture) testExplain(t *testing.T) {
	assertContainsTemplates(t, w.run(t, "CallTest", "-XX:CompileCommand=explain,CallTest::call", "-XX:CompileCommand=explain,Foo::function"),
		"History of CallTest::call(LFoo;)I, 5 bytes of bytecode\n c1 #~ at ~ ms: compiled the method quickly",
		` c2 #~ at ~ ms: optimized the method, in ~ bytes of code
    assumes every Foo runs Foo::function
    at CallTest::call@1 inlines Foo::function
    ended at ~ ms: Bar overrides Foo::function; it was first needed by new at CallTest::main@20 (CallTest.java:20)
`, ` unlike #~, it
    no longer assumes that every Foo runs Foo::function
    at CallTest::call@1 tests for Foo and inlines Foo::function; any other class traps
    survived receiver class not in the profile (class_check at CallTest::call@1 (CallTest.java:4) met Bar)
    in use to the end
`, "History of Foo::function()I", "inside CallTest::call (c2 #~)\n")
	assertContainsTemplates(t, w.run(t, "Cart", "-XX:CompileCommand=explain,Cart::total"), "removes the Cart$Pair made at Cart::price@0 (Cart.java:16)\n",
		"met Cart$Mul, 4 times)", "any other class gets a virtual call")
}
