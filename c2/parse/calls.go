package parse

import (
	"cmp"
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/loader"
	"gvm/nmethod"
)

// A callSite is a call whose arguments have been popped.
type callSite struct {
	args       []*ir.Value
	result     ir.Kind
	count      float64 // how often it has run
	freq       float64 // executions for each of the compiled method
	annotation string  // on how it was bound, for the listing
}

func (b *builder) parseInvoke() {
	op := b.in.Op
	resolved, err := b.Resolver.Call(b.method, &b.in)
	if err != nil {
		b.emitUnresolvedTrap(profile.Unloaded)
		return
	}
	if op == bc.Invokestatic && !b.requireInitialized(resolved.Method.Class) {
		return
	}
	s := b.popArguments()
	switch {
	case resolved.Adapted:
		if op == bc.Invokevirtual {
			s.args[0] = b.nullCheck(s.args[0])
		}
		if appendix := b.readConstantAt(ir.Reference, mem.Addr(resolved.Object)); !appendix.IsNull() {
			s.args = append(s.args, appendix)
		}
		b.push(b.callBound(s, resolved.Method))
	case op == bc.Invokestatic:
		b.push(b.callBound(s, resolved.Method))
	case op == bc.Invokespecial:
		s.args[0] = b.nullCheck(s.args[0])
		if loader.NeedsReceiverCheck(b.method.Class, resolved.Method.Name) {
			b.guard(b.isInstance(s.args[0], b.method.Class), profile.Unhandled, profile.NoAction)
		}
		b.push(b.callBound(s, resolved.Special))
	default:
		b.push(b.callVirtual(s, resolved, b.Profiles.Types(b.method, b.in.BCI)))
	}
}

func (b *builder) popArguments() callSite {
	op := b.in.Op
	var kinds []classfile.Kind
	if op != bc.Invokestatic && op != bc.Invokedynamic {
		kinds = append(kinds, ir.Reference)
	}
	kinds, result := classfile.ParamKinds(b.method.Pool().Descriptor(b.in.Index), kinds)
	s := callSite{args: make([]*ir.Value, len(kinds), len(kinds)+1), result: result.OnStack(), freq: b.freq / 2}
	for n, kind := range slices.Backward(kinds) {
		s.args[n] = b.pop(kind)
		if kind == ir.Reference {
			s.args[n] = b.findRefinement(s.args[n])
		}
	}
	s.count = float64(b.profile.Count(b.in.BCI, profile.Calls))
	if op == bc.Invokevirtual || op == bc.Invokeinterface {
		s.count = float64(b.Profiles.Types(b.method, b.in.BCI).Total)
	}
	if b.profile != nil {
		s.freq = b.freq * (s.count + 1) / (float64(b.profile.Counter(profile.Invocations)) + 1)
	}
	b.maxCallFrequency = max(b.maxCallFrequency, s.freq)
	return s
}

// withReceiver returns the share of s that has a given receiver.
func (s callSite) withReceiver(receiver *ir.Value, share float64) callSite {
	s.args = append([]*ir.Value{receiver}, s.args[1:]...)
	s.count, s.freq = s.count*share, s.freq*share
	return s
}

// callVirtual binds a call by the best means there is: the receiver's type, class
// hierarchy analysis, or the profile.
func (b *builder) callVirtual(s callSite, r *model.Resolved, typeProfile profile.Types) *ir.Value {
	receiver := b.nullCheck(s.args[0])
	class := r.Class
	if !class.IsInterface() {
		receiver = b.pinType(receiver, ir.Type{Class: class})
	}
	if known := receiver.Type.Class; known != nil && known.IsSubtypeOf(class) {
		class = known
		if known.IsInterface() { // a cast has proved it
			class = cmp.Or(b.Assume.UniqueImplementor(known), known)
			receiver = b.refine(receiver, ir.Type{Class: class}, receiver)
		}
	} else if class.IsInterface() {
		// The verifier has not checked that the receiver implements the interface.
		class = nil
		if !receiver.Type.Exact && !b.hasTrapped(profile.ClassCheck) {
			class = b.Assume.UniqueImplementor(r.Class)
		}
		if class != nil {
			s.annotation = "dependency unique_implementor " + class.String()
			receiver = b.refine(receiver, ir.Type{Class: class}, b.guard(b.isInstance(receiver, class), profile.ClassCheck, profile.MaybeRecompile))
		}
	}
	s.args[0] = receiver

	var target *model.Method
	switch {
	case class == nil:
	case r.Method.IsStaticallyBound():
		target = r.Method
	case receiver.Type.Exact || class.HasNoSubtypes():
		target, _ = class.Select(r.Method)
	case !class.IsInterface():
		target = b.Assume.UniqueMethod(class, r.Method)
		if target != nil && s.annotation == "" {
			s.annotation = "dependency unique_concrete_method " + target.String()
		}
	}
	if target != nil {
		// Only a subclass may have the target. The dependency says so of any receiver of this type.
		if !target.Class.IsInterface() {
			s.args[0] = b.refine(receiver, ir.Type{Class: target.Class}, receiver)
		}
		return b.callBound(s, target)
	}
	return b.typeSwitch(s, r, class, b.selectContextProfile(receiver, typeProfile))
}

// endWithResult is leave for one outcome of a call.
func (b *builder) endWithResult(edges []edge, result *ir.Value) []edge {
	if b.isReachable() {
		b.checkpoint(func() *ir.State {
			after := scope{slots: slices.Clip(b.slots)}
			after.push(result)
			return b.stateAt(b.in.Next, nmethod.Reexecute, after.slots)
		})
	}
	return b.endWithEdge(edges, result)
}

// callBound calls a known method, in place if that is possible and worth it.
func (b *builder) callBound(s callSite, m *model.Method) *ir.Value {
	if !b.isReachable() {
		return b.placeholder(s.result)
	}
	b.Mention(m.Class)
	m = m.Current()
	if m.Linker != model.NotALinker {
		return b.callLinker(s, m)
	}
	if b.Says(options.Blackhole, m) && isEmptyProcedure(m) {
		b.Decide(b.depth, b.in.BCI, m, true, "blackhole")
		b.addOp(ir.Blackhole, ir.Void, s.args...)
		return nil
	}
	if result, ok := b.intrinsic(s, m); ok {
		return result
	}
	if why := b.findInliningFailure(s, m); why != "" {
		b.Decide(b.depth, b.in.BCI, m, false, why)
		return b.emitCall(s, m, ir.Direct)
	}
	return b.inline(s, m)
}

// isEmptyProcedure reports whether a call of m has no effect, as a blackhole must.
func isEmptyProcedure(m *model.Method) bool {
	body := m.Body()
	return m.IsStatic() && !m.IsSynchronized() && body.Code != nil && len(body.Bytes) == 1 && bc.Op(body.Bytes[0]) == bc.Return
}

func (b *builder) emitCall(s callSite, m *model.Method, dispatch ir.Dispatch) *ir.Value {
	call := b.addWithState(b.stateAfterPop(), ir.Call, s.result, s.args...)
	call.Method, call.Aux = m, dispatch
	if call.Origin != nil {
		call.Origin.Annotation = s.annotation
	}
	if s.result == ir.Reference {
		_, descriptor := classfile.SplitMethod(m.Descriptor)
		call.Type = b.declaredType(m.Class, descriptor)
	}
	if b.catchFrom(call); s.result == ir.Void {
		return nil
	}
	return call
}

// callLinker sees through a method handle that is constant.
func (b *builder) callLinker(s callSite, linker *model.Method) *ir.Value {
	known, last := b.VM.Known, len(s.args)-1
	member := s.args[last]
	if linker.Linker == model.InvokeBasic {
		member = s.args[0]
		if isConstantObject(member) {
			// The form may be replaced, but only by one that does the same.
			member = b.readConstantField(b.readConstantField(member, known.HandleForm), known.FormEntry)
		}
	}
	if !isConstantObject(member) {
		b.Decide(b.depth, b.in.BCI, linker, false, "receiver not constant")
		return b.emitCall(s, linker, ir.Direct)
	}
	target := b.VM.Registry.MethodAt(mem.Addr(b.readConstantField(member, known.MemberTarget).Aux))
	if linker.Linker != model.InvokeBasic {
		s.args = s.args[:last]
	}
	switch linker.Linker {
	case model.LinkToSpecial:
		s.args[0] = b.nullCheck(s.args[0])
	case model.LinkToVirtual:
		selector := mem.Addr(b.readConstantField(member, known.MemberSelector).Aux)
		class := b.VM.Registry.ClassAt((selector + layout.MethodReceiver).Low())
		return b.callVirtual(s, &model.Resolved{Class: class, Method: target, Selector: selector}, profile.Types{})
	}
	return b.callBound(s, target)
}
