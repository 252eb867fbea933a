// Package tiering decides when a method is compiled, and by which compiler.
//
// The interpreter counts calls and loop iterations in the method, and c1's code counts them in
// the profile. Each reports to the [Policy], which compares the counts with the [Thresholds]:
//
//	interpreter --20 calls--> c1 --5,000 calls--> c2
//
// When c2's code is made not entrant, the [History] resets the counts, and the method runs
// in a lower tier until it is hot again.
package tiering

import (
	"math"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/nmethod"
)

// Broker runs the compilations that the policy requests. It ignores a request
// while the same compilation is in progress, or after it has failed permanently.
type Broker interface {
	// CompileLinker generates the code of one of MethodHandle's linker methods.
	CompileLinker(t *rt.Thread, m *model.Method)
	// CompileBaseline runs c1 on the thread t.
	CompileBaseline(t *rt.Thread, m *model.Method) Outcome
	// CompileOptimized runs c2 for the entry at osr, on the thread t if blocking, and otherwise in the background.
	CompileOptimized(t *rt.Thread, m *model.Method, osr classfile.BCI, blocking bool)
	// IsClaimed reports whether a compilation of m at level is in progress or has failed permanently.
	IsClaimed(m *model.Method, level nmethod.Level) bool
	// HasIntrinsic reports whether c2 can compile m without its bytecode.
	HasIntrinsic(m *model.Method) bool
}

// Outcome is the result of a request for a compilation.
type Outcome uint8

const (
	Installed Outcome = iota
	Ignored           // see Broker
	Retryable         // no code was installed, but a later compilation may succeed
	Failed            // the method cannot be compiled
)

// Policy is the tier policy of one VM. Its methods may block.
type Policy struct {
	Thresholds Thresholds
	History    *History
	Broker     Broker
	Code       *nmethod.Manager
	Profiles   *profile.Store
	Options    *options.Options
}

// Values for the interpreter's counters in a method. A negative value postpones its next report.
const (
	neverReport = math.MinInt32
	retryCalls  = -1000
	retryLoops  = -10_000
)

// hugeMethodLimit is the largest size of bytecode that is compiled under -XX:+DontCompileHugeMethods.
const hugeMethodLimit = 8000

// OnInterpretedCall handles the interpreter's report that the calls of m have reached C1Calls.
func (p *Policy) OnInterpretedCall(t *rt.Thread, m *model.Method) {
	switch {
	case m.Entry() != p.Code.InterpreterEntry: // it has code already
	case m.Linker != model.NotALinker:
		p.Broker.CompileLinker(t, m)
	case p.isExcluded(m) || m.Body().Code == nil && !p.Broker.HasIntrinsic(m):
		m.Invocations = neverReport
	case m.Body().Code == nil:
		if m.Invocations > p.Thresholds.NativeCalls {
			p.compileOptimized(t, m, nmethod.NoOSR, true)
		}
	case p.Thresholds.UseC1:
		p.compileBaseline(t, m)
	default:
		p.incrementProfileCounter(m, profile.Invocations)
		p.OnProfiledCall(t, m)
	}
}

// OnInterpretedLoop handles the interpreter's report, at the loop header at bci, that the loop iterations of m have reached C1Loops.
func (p *Policy) OnInterpretedLoop(t *rt.Thread, m *model.Method, bci classfile.BCI) {
	switch {
	case p.Code.OSRAt(m, bci) != nil || p.Code.Baseline(m) != nil: // it has code already
	case p.isExcluded(m):
		m.Backedges = neverReport
	case p.Thresholds.UseC1:
		p.compileBaseline(t, m)
	default:
		p.incrementProfileCounter(m, profile.Backedges)
		p.OnProfiledLoop(t, m, bci)
	}
}

// OnProfiledCall requests c2's code for calls of m, if the counters in its profile show that it is hot.
func (p *Policy) OnProfiledCall(t *rt.Thread, m *model.Method) {
	if p.Code.Optimized(m) == nil && p.Thresholds.isHot(p.History.readTierCounters(m)) {
		p.compileOptimized(t, m, nmethod.NoOSR, !p.Options.BackgroundCompilation)
	}
}

// OnProfiledLoop requests c2's code for the loop at bci, if the iterations in the profile of m
// have reached C2Loops. It returns that code if it is installed, and otherwise nil.
func (p *Policy) OnProfiledLoop(t *rt.Thread, m *model.Method, bci classfile.BCI) *nmethod.Nmethod {
	_, loops := p.History.readTierCounters(m)
	if p.Code.OSRAt(m, bci) == nil && loops >= uint64(p.Thresholds.C2Loops) {
		p.compileOptimized(t, m, bci, !p.Options.BackgroundCompilation)
		p.OnProfiledCall(t, m)
	}
	return p.Code.OSRAt(m, bci)
}

func (p *Policy) compileBaseline(t *rt.Thread, m *model.Method) {
	outcome := p.Broker.CompileBaseline(t, m)
	switch outcome {
	case Retryable:
		m.Invocations, m.Backedges = retryCalls, retryLoops
	case Failed:
		m.Invocations, m.Backedges = neverReport, neverReport
	}
}

func (p *Policy) compileOptimized(t *rt.Thread, m *model.Method, osr classfile.BCI, blocking bool) {
	if !p.History.hasReachedCutoff(m) {
		p.Broker.CompileOptimized(t, m, osr, blocking)
	}
}

// isExcluded reports whether m must always be interpreted.
func (p *Policy) isExcluded(m *model.Method) bool {
	code, commands := m.Body().Code, p.Options.CompileCommands
	isHuge := code != nil && len(code.Bytes) > hugeMethodLimit
	return isHuge && p.Options.DontCompileHugeMethods || m.HasUnbalancedMonitors() || m.RegistersFinalizer() ||
		len(commands) > 0 && commands.Excludes(m.Class.Name, m.Name, m.Descriptor)
}

// incrementProfileCounter counts in place of c1's code, under -XX:-TieredCompilation.
func (p *Policy) incrementProfileCounter(m *model.Method, offset int) {
	methodProfile, err := p.Profiles.Ensure(m)
	if err == nil {
		*methodProfile.Base.Plus(offset).At[uint32]()++
	}
}
