package text

import (
	"encoding/hex"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gvm/classfile"
	"gvm/trace"
)

var (
	foo      = trace.Class{Name: "Foo", Access: classfile.AccPublic | classfile.AccSuper}
	bar      = trace.Class{Name: "Bar"}
	function = trace.Method{Class: foo, Name: "function", Descriptor: "()I", Size: 7, Address: 0x7e5100a2c310}
	call     = trace.Method{Class: trace.Class{Name: "CallTest"}, Name: "call", Descriptor: "(LFoo;)I", Size: 5, Address: 0x7e5100a2b9d0}
	compiled = trace.NMethod{ID: 12, Level: 4, Method: call, Address: 0x7e5140001420, Size: 128, CodeSize: 64}
	callSite = trace.Position{Method: call, BCI: 1, Line: 7, Bytecode: "invokevirtual", Member: "function"}
	trap     = trace.Deoptimization{
		NMethod: compiled, PC: 0x7e5140001450, SP: 0x7e5100d04000, ThreadID: 4410, ThreadAddress: 0x7e5100010000,
		Trap:   &trace.Trap{Reason: "class_check", Action: "maybe_recompile"},
		Frames: []trace.Frame{{Position: callSite, Address: 0x7e5100d04040}},
	}
)

type writes []string

func (w *writes) Write(p []byte) (int, error) {
	*w = append(*w, string(p))
	return len(p), nil
}

// assertRendered renders each event with an uptime of 41 ms. expected starts with a newline, which is ignored.
func assertRendered[R trace.Renderer](t *testing.T, newRenderer func(io.Writer) R, expected string, events ...trace.Event) {
	t.Helper()
	var actual writes
	for _, e := range events {
		newRenderer(&actual).Render(41*time.Millisecond, e)
	}
	if diff := cmp.Diff(expected[1:], strings.Join(actual, "")); diff != "" {
		t.Errorf("output (-expected +actual):\n%s", diff)
	}
	if len(actual) != len(events) {
		t.Errorf("%d events took %d writes", len(events), len(actual))
	}
}

func TestDependencyFailure(t *testing.T) {
	unique := trace.Dependency{Type: "unique_concrete_method", Context: foo, Method: &function}
	shape := trace.Class{Name: "geo/Shape", Access: classfile.AccAbstract}
	subtype := trace.Dependency{Type: "abstract_with_unique_concrete_subtype", Context: shape, Class: &trace.Class{Name: "geo/Disc"}}
	assertRendered(t, NewPrinter, `
Failed dependency of type unique_concrete_method
  context = Foo
  method  = {method} {0x7e5100a2c310} 'function' '()I' in public synchronized 'Foo'
  witness = Bar
  code: nmethod     41   12       4       CallTest::call (5 bytes)

Marked for deoptimization
  context = Foo
  dependee = Bar
  context supers = 2, interfaces = 0
Compiled method (c2)      41   12       4       CallTest::call (5 bytes)
 total in heap  [0x00007e5140001420,0x00007e51400014a0] = 128
 main code      [0x00007e5140001420,0x00007e5140001460] = 64
Dependencies:
Dependency of type unique_concrete_method
  context = Foo
  method  = {method} {0x7e5100a2c310} 'function' '()I' in public synchronized 'Foo'
   [nmethod<=klass]Foo
Dependency of type abstract_with_unique_concrete_subtype
  context = *geo.Shape
  class   = geo.Disc
   [nmethod<=klass]geo.Shape
`, trace.DependencyFailure{
		NMethod: compiled, Failed: unique, Witness: bar, Dependee: bar, Supers: 2, Dependencies: []trace.Dependency{unique, subtype},
	})
}

func TestCompilation(t *testing.T) {
	osr, blocking := compiled, compiled
	osr.OSR, osr.EntryBCI, osr.Level, osr.Method.HasHandlers = true, 4, 3, true
	blocking.Blocking = true
	assertRendered(t, NewInliningPrinter, `
     41   12 % !   3       CallTest::call @ 4 (5 bytes)   COMPILE SKIPPED: out of nodes
     41   12       4       CallTest::call (5 bytes)   made not entrant: marked for deoptimization
     41   12    b  4       CallTest::call (5 bytes)
                              @ 1   Foo::function (7 bytes)   inline (hot)
                               \-> TypeProfile (6100/6100 counts) = Foo
                                @ 3   CallTest::call (5 bytes)   failed to inline: too big
`,
		trace.Compilation{NMethod: osr, Skipped: "out of nodes"},
		trace.NotEntrant{NMethod: compiled, Reason: "marked for deoptimization"},
		trace.Compilation{NMethod: blocking, Inlining: []trace.InlineDecision{
			{BCI: 1, Callee: function, Inlined: true, Reason: "inline (hot)", Profile: []trace.ReceiverCount{{Class: foo, Count: 6100, Total: 6100}}},
			{Depth: 1, BCI: 3, Callee: call, Reason: "too big"},
		}})
}

func TestListing(t *testing.T) {
	code, _ := hex.DecodeString("4883ec18" + "448b5e08" + "4181fb00c10200" + "7505" + "8b460c" + "ffc0" + "ffd0" + "06" + "2a000000")
	n := compiled
	n.Size, n.CodeSize = len(code), len(code)-4
	assertRendered(t, NewPrinter, `
Compiled method (c2)      41   12       4       CallTest::call (5 bytes)
 total in heap  [0x00007e5140001420,0x00007e514000143d] = 29
 main code      [0x00007e5140001420,0x00007e5140001439] = 25
[Verified Entry Point]
  # {method} {0x00007e5100a2b9d0} 'call' '(LFoo;)I' in 'CallTest'
  # parm0:    rsi:rsi   = 'Foo'
  #           [sp+0x20]  (sp of caller)
  0x00007e5140001420:   sub    $0x18,%rsp                   ;*synchronization entry
                                                            ; - CallTest::call@-1 (line 7)
  0x00007e5140001424:   mov    0x8(%rsi),%r11d              ; implicit exception: dispatches to 0x00007e5140001436
  0x00007e5140001428:   cmp    $0x2c100,%r11d               ;   {metadata('Foo')}
  0x00007e514000142f:   jne    0x00007e5140001436           ;*invokevirtual function
                                                            ; - CallTest::call@1 (line 7)
                                                            ;   {guard 12.1 class_check}
  0x00007e5140001431:   mov    0xc(%rsi),%eax
  0x00007e5140001434:   inc    %eax                         ;*iadd
                                                            ; - Foo::function@5 (line 5)
                                                            ; - CallTest::call@1 (line 7)
[Deopt Handler Code]
  0x00007e5140001436:   call   *%rax                        ; ImmutableOopMap {rbp=Oop }
  0x00007e5140001438:   .byte  0x06
[Constants]
  0x00007e5140001439:   2a 00 00 00

`, trace.CodeInstalled{
		NMethod: n, Bytes: code, FrameSize: 0x20,
		Parameters: []trace.Parameter{{Location: "rsi", Type: "LFoo;"}},
		Sections:   []trace.Section{{Offset: 22, Name: "Deopt Handler Code"}, {Name: "Verified Entry Point"}},
		Notes: []trace.Note{
			{Offset: 23, HasOopMap: true, Oops: []string{"rbp"}},
			{Scopes: []trace.Position{{Method: call, BCI: trace.MethodEntryBCI, Line: 7}}},
			{Offset: 4, ImplicitException: 22},
			{Offset: 8, Remark: "metadata('Foo')"},
			{Offset: 15, Remark: "guard 12.1 class_check"},
			{Offset: 15, Scopes: []trace.Position{callSite}},
			{Offset: 20, Scopes: []trace.Position{{Method: function, BCI: 5, Line: 5, Bytecode: "iadd"}, callSite}},
		},
	})
}

func TestDeoptimization(t *testing.T) {
	eviction := trap
	eviction.Trap = nil
	eviction.Objects = []trace.RematerializedObject{{Class: bar, Address: 0x80, Size: 16}}
	eviction.Frames = []trace.Frame{{Method: function, BCI: 5, Bytecode: "iadd"}, trap.Frames[0]}
	assertRendered(t, NewPrinter, `
UNCOMMON TRAP method=CallTest.call(LFoo;)I  bci=1 pc=0x00007e5140001450, relative_pc=0x0000000000000030, debug_id=0 compiler=c2 compile_id=12 (@0x00007e5140001450) thread=4410 reason=class_check action=maybe_recompile unloaded_class_index=-1 debug_id=0
DEOPT PACKING thread=0x00007e5100010000 vframeArray=0x00007e5100d04000
   Virtual frames (innermost/newest first):
      VFrame 0 (0x00007e5100d04040) - CallTest.call(LFoo;)I - invokevirtual @ bci=1
DEOPT UNPACKING thread=0x00007e5100010000 vframeArray=0x00007e5100d04000 mode=2
   Virtual frames (outermost/oldest first):
      VFrame 0 (0x00007e5100d04040) - CallTest.call(LFoo;)I - invokevirtual @ bci=1
REALLOC OBJECTS in thread 0x00007e5100010000
     object <0x0000000000000080> of type 'Bar' allocated (16 bytes)
DEOPT PACKING thread=0x00007e5100010000 vframeArray=0x00007e5100d04000
   Virtual frames (innermost/newest first):
      VFrame 0 (0x0000000000000000) - Foo.function()I - iadd @ bci=5
      VFrame 1 (0x00007e5100d04040) - CallTest.call(LFoo;)I - invokevirtual @ bci=1
DEOPT UNPACKING thread=0x00007e5100010000 vframeArray=0x00007e5100d04000 mode=0
   Virtual frames (outermost/oldest first):
      VFrame 1 (0x00007e5100d04040) - CallTest.call(LFoo;)I - invokevirtual @ bci=1
      VFrame 0 (0x0000000000000000) - Foo.function()I - iadd @ bci=5
`, trap, eviction)
}

func newLoggerFactory(d trace.Decorators) func(io.Writer) *Logger {
	return func(w io.Writer) *Logger { return NewLogger(w, d) }
}

func TestLog(t *testing.T) {
	load := trace.ClassLoad{Class: bar, Source: "file:demo/"}
	assertRendered(t, newLoggerFactory(trace.DefaultDecorators), `
[0.041s][info][class,load] Bar source: file:demo/
[0.041s][info][class,load] p.Main$$Lambda/0x00000008 source: p.Main
[0.041s][info][gc] GC(3) Pause Young (Allocation Failure) 24M->3M(256M) 2.345ms
[0.041s][debug][deoptimization] cid=  12     level=4 CallTest.call(LFoo;)I trap_bci=1 class_check maybe_recompile pc=0x00007e5140001450 relative_pc=0x0000000000000030
`,
		load,
		trace.ClassLoad{Class: trace.Class{Name: "p/Main$$Lambda+0x00000008"}, Source: "p.Main"},
		trace.GC{ID: 3, Cause: "Allocation Failure", Before: 24 << 20, After: 3 << 20, Capacity: 256 << 20, Pause: 2345 * time.Microsecond},
		trap)
	assertRendered(t, newLoggerFactory(0), "\nBar source: file:demo/\n", load)
	assertRendered(t, newLoggerFactory(trace.DecoratorUptimeMillis|trace.DecoratorTags), "\n[41ms][class,load] Bar source: file:demo/\n", load)
}

func TestFlushReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	p := NewPrinter(w)
	p.Render(0, trap)
	if err := p.Flush(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Flush = %v, expected %v", err, io.ErrClosedPipe)
	}
}
