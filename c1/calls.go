package c1

import (
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/loader"
	"gvm/nmethod"
)

// A callSite is what c1 knows of an invoke instruction.
type callSite struct {
	params        []classfile.Kind // with the receiver
	argumentSlots int
	result        classfile.Kind
	hasReceiver   bool
	isVirtual     bool // invokevirtual or invokeinterface

	resolved      *model.Resolved // nil if the site is resolved at run time
	target        *model.Method   // nil unless the call is statically bound
	counterOffset int             // in the site's profile, of the counter for a call that needs no inline cache
}

func (c *compiler) emitInvoke() {
	op := c.in.Op
	call := callSite{
		params:      c.paramBuffer[:0],
		hasReceiver: op != bc.Invokestatic && op != bc.Invokedynamic,
		isVirtual:   op == bc.Invokevirtual || op == bc.Invokeinterface,
	}
	if call.hasReceiver {
		call.params = append(call.params, classfile.Reference)
	}
	if call.isVirtual {
		call.counterOffset = profile.Others
	}
	if resolved, err := c.Resolver.Call(c.Method, &c.in); err == nil && (op != bc.Invokestatic || c.IsReady(resolved.Method.Class)) {
		call.resolved = resolved
		c.bindTarget(&call)
	}
	call.params, call.result = classfile.ParamKinds(c.getDescriptor(&call), call.params)
	for _, kind := range call.params {
		call.argumentSlots += kind.Slots()
	}
	if caller := c.Method.Class; op == bc.Invokespecial && loader.NeedsReceiverCheck(caller, c.Method.Pool().Member(c.in.Index).Name) {
		c.loadReceiverClass(&call, c.peekRegister(call.argumentSlots, masm.Temp0))
		c.trapIfNotSubtype(temp0, masm.Table(caller.Table), profile.ClassCheck)
	}
	if call.target == nil || !c.tryInline(&call) {
		c.emitCall(&call)
	}
}

// loadReceiverClass loads the class table of receiver into Temp0, which is also its null check.
func (c *compiler) loadReceiverClass(call *callSite, receiver masm.Reg) {
	c.a.Move(asm.W32, temp0, c.getCheckedField(receiver, call.argumentSlots, layout.ObjectClass))
}

// getDescriptor prefers the resolved method's descriptor to the constant pool's, which costs several cache misses.
func (c *compiler) getDescriptor(call *callSite) string {
	if r := call.resolved; r != nil && c.in.Op != bc.Invokedynamic && !r.Adapted && r.Method.Linker == model.NotALinker {
		return r.Method.Descriptor
	}
	return c.Method.Pool().Descriptor(c.in.Index)
}

// bindTarget sets call.target if the call can run only one method.
func (c *compiler) bindTarget(call *callSite) {
	switch r := call.resolved; {
	case c.in.Op == bc.Invokespecial:
		call.target = r.Special
	case !call.isVirtual || r.Adapted || c.in.Op == bc.Invokevirtual && r.Method.IsStaticallyBound():
		call.target = r.Method
	case c.in.Op == bc.Invokevirtual && c.Assume.IsLeaf(r.Class):
		call.target, _ = r.Class.Select(r.Method)
		if call.target != nil {
			call.counterOffset = c.profile.ClaimRow(c.in.BCI, r.Class.Table, call.target.Record)
		}
	default:
		c.Decide(0, c.in.BCI, r.Method, false, "no static binding")
	}
}

// mayHaveAppendix reports whether java.lang.invoke may link the current call, and so add a trailing argument.
func (c *compiler) mayHaveAppendix() bool {
	pool := c.Method.Pool()
	return c.in.Op == bc.Invokedynamic ||
		c.in.Op == bc.Invokevirtual && strings.HasPrefix(pool.ClassName(pool.Member(c.in.Index).Class), "java/lang/invoke/")
}

// getCallee returns the method record or the selector of a call, and the memory that holds
// its appendix. The appendix is the zero Operand if there is none.
func (c *compiler) getCallee(call *callSite) (callee, appendix masm.Operand) {
	switch {
	case call.resolved == nil:
		appendixHandle := c.emitLazyResolution(masm.CallTemp) // which flushes, so CallTemp holds no operand
		if c.mayHaveAppendix() {
			c.a.Move(asm.W32, temp0, appendixHandle)
			appendix = masm.Mem(masm.Temp0, 0)
		}
		return masm.R(masm.CallTemp), appendix
	case call.target == nil:
		return masm.Address(call.resolved.Selector), appendix
	case call.resolved.Adapted:
		appendix = dereference(call.resolved.Object)
	}
	return masm.Address(call.target.Record), appendix
}

// passArguments pops the arguments into their locations, and flushes the rest of the stack.
func (c *compiler) passArguments(call *callSite, appendix masm.Operand) {
	c.flushBelow(call.argumentSlots)
	depth := call.argumentSlots
	for n, kind := range call.params {
		c.a.Move(asm.WidthOf(kind), masm.Arg(n), c.peek(depth))
		depth -= kind.Slots()
	}
	if appendix.IsMem() {
		c.a.Move(asm.W32, masm.Arg(len(call.params)), appendix)
	}
	if call.hasReceiver {
		c.loadReceiverClass(call, masm.Args[0])
	}
	c.drop(call.argumentSlots)
}

func (c *compiler) emitCall(call *callSite) {
	a, target := c.a, call.target
	callee, appendix := c.getCallee(call)
	c.passArguments(call, appendix)

	safepoint, returned := c.newSafepoint(nmethod.JavaCall, nmethod.After), a.NewNearLabel()
	if call.isVirtual && target == nil {
		c.emitInlineCache(callee, safepoint, returned)
	} else {
		a.Increment(c.getProfileWord(call.counterOffset))
		if target != nil && target.IsConstructor() && target.Class.IsObject() && c.UsesLibraryBody(target) {
			// Object.<init> does nothing but register an object that has a finalizer.
			a.BranchIfAllClear(asm.W8, masm.Mem(masm.Temp0, layout.ClassTraits), layout.TraitFinalizer, returned)
		}
		a.Move(asm.W32, masm.R(masm.Method), callee)
	}
	a.CallRecord()
	c.recordSafepoint(safepoint)
	if target != nil && a.Listing {
		a.Remark("static_call %s", target)
		c.annotateBinding(call)
	} else if call.isVirtual {
		a.Remark("virtual_call")
	}
	a.Bind(returned)
	if call.result != classfile.Void {
		c.pushFrom(call.result, masm.R(masm.Result))
	}
}

// emitInlineCache loads Method from the site's first row if that row has the class in Temp0.
// Otherwise it makes the call through the stub that searches the other rows, and jumps to returned.
func (c *compiler) emitInlineCache(selector masm.Operand, safepoint nmethod.Safepoint, returned asm.Label) {
	a, site := c.a, c.profile.Site(c.in.BCI)
	a.BranchIf(asm.NotEqual, asm.W32, temp0, c.getProfileWord(profile.RowClass), a.Cold(func() {
		a.Move(asm.W32, masm.R(masm.Method), selector)
		a.Move(asm.W32, scratch, masm.Address(site))
		a.CallStub(a.Stubs.InlineCache, "inline_cache")
		c.recordSafepoint(safepoint)
		a.Jump(returned)
	}))
	a.Increment(c.getProfileWord(profile.RowCount))
	a.Barrier(asm.AcquireFence) // another thread may just have filled the row: read its class before its target
	a.Move(asm.W32, masm.R(masm.Method), c.getProfileWord(profile.RowTarget))
}
