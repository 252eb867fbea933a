package tiering

import (
	"fmt"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/nmethod"
	"gvm/trace"
)

// TraceProfiles emits the profile of each method in the scope of events. It is called when the VM exits.
func (p *Policy) TraceProfiles(events *trace.Stream, registry *model.Registry) {
	if !events.IsEnabled(trace.KindMethodData) {
		return
	}
	for m := range registry.EachMethod {
		if p.Profiles.Of(m) != nil && m.Body().Code != nil && events.IsEnabledForMethod(trace.KindMethodData, describe.Method(m)) {
			e := describe.MethodData(p.Profiles, m)
			e.Decompiles = p.History.RecompileCount(m)
			events.Emit(e)
		}
	}
}

// WarnOfColdMethods emits a warning for each method pattern of a diagnostic flag whose
// methods never reached the highest tier. It is called when the VM exits.
func (p *Policy) WarnOfColdMethods(events *trace.Stream, registry *model.Registry) {
	for _, pattern := range p.Options.Patterns() {
		if !pattern.RequiresCompilation {
			continue
		}
		if m := p.findColdMethod(pattern, registry); m != nil {
			events.Emit(trace.Warning{Text: fmt.Sprintf("%s: %s %s", pattern.Flag, m, p.explainColdMethod(m))})
		}
	}
}

// findColdMethod returns the most executed method that matches pattern. It returns
// nil if none matches, or if one that matches has reached the highest tier.
func (p *Policy) findColdMethod(pattern options.PatternUse, registry *model.Registry) (hottest *model.Method) {
	var maxCount uint32
	for m := range registry.EachMethod {
		if !pattern.Matches(m.Class.Name, m.Name, m.Descriptor) {
			continue
		}
		if p.hasReachedHighestTier(m) {
			return nil
		}
		calls, loops := p.countExecutions(m)
		if hottest == nil || calls+loops > maxCount {
			hottest, maxCount = m, calls+loops
		}
	}
	return hottest
}

func (p *Policy) explainColdMethod(m *model.Method) string {
	if p.isExcluded(m) {
		return "is excluded from compilation by a CompileCommand"
	}
	compiler, callThreshold, loopThreshold := "c2", p.Thresholds.C2Calls, p.Thresholds.C2Loops
	if !p.Thresholds.UseC2 {
		compiler, callThreshold, loopThreshold = "c1", uint32(p.Thresholds.C1Calls), uint32(p.Thresholds.C1Loops)
	}
	calls, loops := p.countExecutions(m)
	text := fmt.Sprintf("never became hot: %s and %s, where %s requires %d or %d",
		trace.FormatCount(int(calls), "call"), trace.FormatCount(int(loops), "loop iteration"), compiler, callThreshold, loopThreshold)
	if p.Thresholds.UseC2 && p.Profiles.Of(m) != nil {
		text += "; a call that was inlined is not counted"
	}
	return text
}

// countExecutions adds the interpreter's counters of m to those in its profile.
func (p *Policy) countExecutions(m *model.Method) (calls, loops uint32) {
	methodProfile := p.Profiles.Of(m)
	calls = uint32(max(m.Invocations, 0)) + methodProfile.Counter(profile.Invocations)
	loops = uint32(max(m.Backedges, 0)) + methodProfile.Counter(profile.Backedges)
	return calls, loops
}

// hasReachedHighestTier reports whether the highest compiler in use has ever been requested for m.
func (p *Policy) hasReachedHighestTier(m *model.Method) bool {
	if !p.Thresholds.UseC2 {
		return p.Code.Baseline(m) != nil || p.Broker.IsClaimed(m, nmethod.C1)
	}
	return p.Code.Optimized(m) != nil || p.Code.HasHadOSR(m) || p.History.RecompileCount(m) > 0 || p.Broker.IsClaimed(m, nmethod.C2)
}
