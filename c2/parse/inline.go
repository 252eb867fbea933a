package parse

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
)

// The limits of inlining. Sizes are in bytes of bytecode, and frequencies are for
// each call of the compiled method.
const (
	trivialSize = 8   // no larger than the call
	smallSize   = 35  // inlined unless the site is cold
	hotSize     = 325 // inlined if the site is hot
	totalSize   = 3000
	coldFreq    = 0.01
	loopFreq    = 10 // in a loop, a copy can have its invariants hoisted
	hotFreq     = 0.15

	maxCompiledSize = 1500 // bytes of machine code: a copy of that much gains little
	maxDepth        = 15
	maxForcedDepth  = 100
	maxValues       = 40_000
)

func (b *builder) isForced(m *model.Method) bool {
	return m.Has(model.ForceInline) || m.Has(model.CompiledLambdaForm) || b.Says(options.Inline, m)
}

// findInliningFailure returns HotSpot's words for why a call stays one, or "".
func (b *builder) findInliningFailure(s callSite, m *model.Method) string {
	body := m.Body()
	switch {
	case body.Code == nil:
		return "native method"
	case !b.MayInline(m):
		return "disallowed by CompileCommand"
	case m.Has(model.DontInline):
		return "don't inline by annotation"
	case m.Class.State() == model.Loaded:
		return "not inlineable"
	case m.HasUnbalancedMonitors():
		return "not compilable (unbalanced monitors)"
	case m.RegistersFinalizer() && (!s.args[0].Type.Exact || s.args[0].Type.Class.HasFinalizer):
		return "receiver may have a finalizer"
	case b.depth >= maxForcedDepth || b.g.NumValues > maxValues:
		return "inlining too deep"
	}
	size, freq := len(body.Bytes), s.freq
	if b.Profiles.Of(m).Counter(profile.Backedges) == 0 {
		// Next to a hot loop, what runs once for each call hardly counts.
		freq /= max(1, b.maxCallFrequency/4)
	}
	depth, recursions := 0, 0
	for outer := b.scope; outer != nil; outer = outer.caller {
		if !outer.isForced {
			depth++
		}
		// Adapters such as lambda forms and stream stages recur with other receivers.
		if outer.method == m && !outer.isForced && (outer.receiver == nil || !isDistinct(outer.receiver, s.args[0])) {
			recursions++
		}
	}
	switch {
	case recursions > 1 && (recursions > 2 || size > 64):
		return "recursive inlining is too deep"
	case b.isForced(m) || size <= trivialSize:
		return ""
	case depth > maxDepth:
		return "inlining too deep"
	case s.count == 0 && b.profile.Counter(profile.Invocations) >= minMatureCount:
		return "never executed"
	case m.IsConstructor() && m.Class.IsSubtypeOf(b.VM.Known.Throwable):
		return "not inlineable"
	case size > hotSize && freq >= hotFreq:
		return "hot method too big"
	case size > smallSize && freq < hotFreq && !(m.IsConstructor() && size <= hotSize && isNew(s.args[0])) || freq < coldFreq:
		return "too big"
	case b.inlinedSize+size > totalSize && (size > smallSize || b.inlinedSize > 2*totalSize):
		return "size > DesiredMethodLimit"
	case b.VM.GetOptimizedSize(m) > maxCompiledSize && (s.freq < loopFreq || b.VM.GetOptimizedSize(m) > 4*maxCompiledSize) && !slices.ContainsFunc(s.args, isNew):
		return "already compiled into a big method"
	}
	return ""
}

// isNew reports whether inlining a use of v might let escape analysis remove it.
func isNew(v *ir.Value) bool { return v.StripPis().Op == ir.New || v.StripPis().Op == ir.Box }

func isDistinct(x, y *ir.Value) bool {
	return x.StripPis() != y.StripPis() && (isNew(x) || isConstantObject(x)) && (isNew(y) || isConstantObject(y))
}

func (b *builder) describeInlining(m *model.Method) string {
	switch {
	case b.Says(options.Inline, m):
		return "force inline by CompileCommand"
	case b.isForced(m):
		return "force inline by annotation"
	case len(m.Body().Bytes) == 5 && len(m.Body().Params) == 1 && !m.IsStatic() && !m.IsConstructor() && m.Body().Result != ir.Void:
		return "accessor"
	}
	return "inline (hot)"
}

// inline parses m in place of the call. Its frame states get this one's as their caller.
func (b *builder) inline(s callSite, m *model.Method) *ir.Value {
	b.Decide(b.depth, b.in.BCI, m, true, b.describeInlining(m))
	caller, callee := b.scope, b.newScope(m)
	callee.caller, callee.callerState, callee.depth, callee.freq = caller, b.stateAfterPop(), b.depth+1, s.freq
	callee.callOrigin = b.origin()
	if callee.callOrigin != nil {
		callee.callOrigin.Annotation = s.annotation
	}
	callee.isForced = b.isForced(m)
	if !callee.isForced {
		b.inlinedSize += len(callee.body.Bytes)
	}
	callee.callerShare = caller.callerShare * min(estimateProbability(s.count, float64(callee.profile.Counter(profile.Invocations))), 1)
	if !m.IsStatic() {
		callee.receiver = s.args[0]
	}

	b.scope = callee
	b.enterMethod(s.args)
	b.parse(0)
	exception := b.mergeExceptions()
	b.scope = caller
	b.throw(exception)
	if result := b.joinValue(callee.body.Result, callee.returns); s.result != ir.Void {
		return result
	}
	return nil
}
