package tiering

import (
	"fmt"
	"slices"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
	"gvm/trace"
)

// fakeBroker records the requests of the policy, and compiles nothing.
type fakeBroker struct {
	requests     []string
	outcome      Outcome
	hasIntrinsic bool
}

func (b *fakeBroker) CompileLinker(*rt.Thread, *model.Method) {
	b.requests = append(b.requests, "linker")
}

func (b *fakeBroker) CompileBaseline(*rt.Thread, *model.Method) Outcome {
	b.requests = append(b.requests, "c1")
	return b.outcome
}

func (b *fakeBroker) CompileOptimized(_ *rt.Thread, _ *model.Method, osr classfile.BCI, blocking bool) {
	request := "c2"
	if osr != nmethod.NoOSR {
		request += fmt.Sprint(" @", osr)
	}
	if blocking {
		request += " blocking"
	}
	b.requests = append(b.requests, request)
}

func (b *fakeBroker) IsClaimed(*model.Method, nmethod.Level) bool { return false }
func (b *fakeBroker) HasIntrinsic(*model.Method) bool             { return b.hasIntrinsic }

// A policyTest is a policy with one method, Foo::f.
type policyTest struct {
	*testing.T
	*jittest.Fixture
	policy *Policy
	broker *fakeBroker
	method *model.Method
}

func parseOptions(t *testing.T, flags ...string) *options.Options {
	t.Helper()
	o, err := options.Parse(append(flags, "Main"), func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func newPolicyTest(t *testing.T, flags ...string) *policyTest {
	f, o := jittest.New(t), parseOptions(t, flags...)
	o.BackgroundCompilation = !slices.Contains(flags, "-Xbatch") // the default depends on the number of processors
	test := &policyTest{T: t, Fixture: f, broker: new(fakeBroker), method: f.DefineMethod("Foo")}
	test.policy = &Policy{Thresholds: NewThresholds(o), History: NewHistory(f.Profiles, o), Broker: test.broker, Code: f.Code, Profiles: f.Profiles, Options: o}
	f.Code.OnNotEntrant = test.policy.History.RecordNotEntrant
	return test
}

// addCounts increments the counters in the profile of the method, as c1's code does.
func (t *policyTest) addCounts(calls, loops uint32) {
	p, err := t.Profiles.Ensure(t.method)
	if err != nil {
		t.Fatal(err)
	}
	*p.Base.Plus(profile.Invocations).At[uint32]() += calls
	*p.Base.Plus(profile.Backedges).At[uint32]() += loops
}

// reportCalls adds calls to the profile, and reports to the policy.
func (t *policyTest) reportCalls(calls uint32) {
	t.addCounts(calls, 0)
	t.policy.OnProfiledCall(nil, t.method)
}

// installAndDiscard installs code for the method, and makes it not entrant.
func (t *policyTest) installAndDiscard(level nmethod.Level, reason trace.NotEntrantReason) {
	t.Code.MakeNotEntrant(t.Install(t.NewNmethod(t.method, level)), reason)
}

// assertRequests checks the requests since its last call.
func (t *policyTest) assertRequests(expected ...string) {
	t.Helper()
	if !slices.Equal(t.broker.requests, expected) {
		t.Errorf("the requests are %q, expected %q", t.broker.requests, expected)
	}
	t.broker.requests = nil
}

func TestThresholdsFollowFlags(t *testing.T) {
	for flag, expected := range map[string]Thresholds{
		"-XX:+TieredCompilation":          {true, true, 20, 100, 300, 5000, 40_000, 1024, 8192},
		"-XX:-TieredCompilation":          {false, true, 20, 100, 300, 5000, 40_000, 1024, 8192},
		"-XX:TieredStopAtLevel=3":         {true, false, 20, 100, 300, 5000, 40_000, 0, 0},
		"-XX:CompileThresholdScaling=0.5": {true, true, 10, 50, 150, 2500, 20_000, 512, 4096},
		"-Xcomp":                          {true, true, 0, 0, 0, 0, 0, 1, 1},
	} {
		if actual := NewThresholds(parseOptions(t, flag)); actual != expected {
			t.Errorf("%s: the thresholds are %+v, expected %+v", flag, actual, expected)
		}
	}
}

func TestHotMethodBoundaries(t *testing.T) {
	thresholds := NewThresholds(parseOptions(t))
	for _, test := range []struct {
		calls, loops uint64
		expected     bool
	}{
		{4999, 0, false}, {5000, 0, true},
		{625, 14_374, false}, {624, 14_376, false}, {625, 14_375, true},
		{2, 39_999, false}, {1, 40_000, false}, {2, 40_000, true},
	} {
		if actual := thresholds.isHot(test.calls, test.loops); actual != test.expected {
			t.Errorf("isHot(%d, %d) = %t, expected %t", test.calls, test.loops, actual, test.expected)
		}
	}
}

func TestMethodMovesThroughTiers(t *testing.T) {
	test := newPolicyTest(t)
	test.policy.OnInterpretedCall(nil, test.method)
	test.assertRequests("c1")

	test.Install(test.NewNmethod(test.method, nmethod.C1))
	test.policy.OnInterpretedCall(nil, test.method)
	test.policy.OnInterpretedLoop(nil, test.method, 0)
	test.reportCalls(4999)
	test.assertRequests()
	test.reportCalls(1)
	test.assertRequests("c2")

	test.Install(test.NewNmethod(test.method, nmethod.C2))
	test.reportCalls(5000)
	test.assertRequests()
}

func TestHotLoopRequestsOSR(t *testing.T) {
	test := newPolicyTest(t, "-Xbatch")
	test.addCounts(1, 39_999)
	test.policy.OnProfiledLoop(nil, test.method, 0)
	test.assertRequests()
	test.addCounts(0, 1)
	test.policy.OnProfiledLoop(nil, test.method, 0)
	test.assertRequests("c2 @0 blocking")
	test.addCounts(1, 0) // a method that has been called twice is also compiled for calls
	test.policy.OnProfiledLoop(nil, test.method, 0)
	test.assertRequests("c2 @0 blocking", "c2 blocking")

	osr := test.NewNmethod(test.method, nmethod.C2)
	osr.OSR = 0
	test.Install(osr)
	if actual := test.policy.OnProfiledLoop(nil, test.method, 0); actual != osr {
		t.Errorf("OnProfiledLoop returned %p, expected the installed code %p", actual, osr)
	}
	test.assertRequests()
}

func TestInterpreterCountsWithoutC1(t *testing.T) {
	test := newPolicyTest(t, "-XX:-TieredCompilation")
	for range 4999 {
		test.policy.OnInterpretedCall(nil, test.method)
	}
	test.assertRequests()
	test.policy.OnInterpretedCall(nil, test.method)
	test.assertRequests("c2")
}

func TestFailedBaselineCompilationPostponesReports(t *testing.T) {
	test := newPolicyTest(t)
	for outcome, expected := range map[Outcome][2]int32{
		Installed: {20, 100}, Ignored: {20, 100}, Retryable: {retryCalls, retryLoops}, Failed: {neverReport, neverReport},
	} {
		m := test.method
		m.Invocations, m.Backedges, test.broker.outcome = 20, 100, outcome
		test.policy.OnInterpretedLoop(nil, m, 0)
		test.assertRequests("c1")
		if actual := [2]int32{m.Invocations, m.Backedges}; actual != expected {
			t.Errorf("outcome %d: the counters are %d, expected %d", outcome, actual, expected)
		}
	}
}

func TestExcludedMethodIsNotCompiled(t *testing.T) {
	test := newPolicyTest(t, "-XX:CompileCommand=exclude,Foo::f")
	m := test.method
	test.policy.OnInterpretedCall(nil, m)
	test.policy.OnInterpretedLoop(nil, m, 0)
	test.assertRequests()
	if m.Invocations != neverReport || m.Backedges != neverReport {
		t.Errorf("the counters are %d and %d, expected neverReport", m.Invocations, m.Backedges)
	}
	test.policy.OnInterpretedCall(nil, test.DefineMethod("Other"))
	test.assertRequests("c1")
}

func TestNativeMethodIsCompiledOnlyAsIntrinsic(t *testing.T) {
	test := newPolicyTest(t)
	native := test.method.Class.DeclaredMethod("nativeMethod", "()V")
	report := func(calls int32) {
		native.Invocations = calls
		test.policy.OnInterpretedCall(nil, native)
	}
	report(301)
	test.assertRequests()
	test.broker.hasIntrinsic = true
	report(300)
	test.assertRequests()
	report(301)
	test.assertRequests("c2 blocking")
}

func TestDiscardedCodeResetsTierCounters(t *testing.T) {
	test := newPolicyTest(t)
	test.addCounts(5000, 0)
	for _, step := range []struct {
		reason                trace.NotEntrantReason
		recompileCount, calls uint32
	}{
		{trace.Swept, 0, 5000}, {trace.Unloaded, 0, 5000}, {trace.Invalidated, 1, 1250}, {trace.Trapped, 2, 1563},
	} {
		test.installAndDiscard(nmethod.C2, step.reason)
		if actual := test.policy.History.RecompileCount(test.method); actual != int(step.recompileCount) {
			t.Errorf("after %q the recompile count is %d, expected %d", step.reason, actual, step.recompileCount)
		}
		test.reportCalls(step.calls - 1)
		test.assertRequests()
		test.reportCalls(1)
		test.assertRequests("c2")
	}
	test.installAndDiscard(nmethod.C1, trace.Invalidated) // c1's code does not reset them
	test.reportCalls(0)
	test.assertRequests("c2")
}

func TestPerMethodCutoffEndsRecompilation(t *testing.T) {
	test := newPolicyTest(t, "-XX:PerMethodRecompilationCutoff=2")
	for range 2 {
		test.installAndDiscard(nmethod.C2, trace.Trapped)
	}
	test.reportCalls(5000)
	test.assertRequests("c2")
	test.installAndDiscard(nmethod.C2, trace.Trapped)
	test.reportCalls(5000)
	test.assertRequests()

	test.policy.History.RemoveMethod(test.method)
	test.reportCalls(0)
	test.assertRequests("c2")
}

func TestPerBytecodeCutoffCountsEachSite(t *testing.T) {
	test := newPolicyTest(t, "-XX:PerBytecodeRecompilationCutoff=1")
	inlined := test.DefineMethod("Inlined")
	for _, site := range []stack.Position{{Method: test.method}, {Method: test.method, BCI: 1}, {Method: inlined}} {
		test.policy.History.RecordTrapRecompile(test.method, site)
	}
	test.reportCalls(5000)
	test.assertRequests("c2")
	test.policy.History.RecordTrapRecompile(test.method, stack.Position{Method: inlined})
	test.reportCalls(5000)
	test.assertRequests()
}
