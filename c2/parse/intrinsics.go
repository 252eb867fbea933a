package parse

import (
	"errors"
	"slices"

	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
)

// An intrinsic builds the graph of a library method, for the cases that are common.
// It returns the result, or nil for void.
type intrinsic func(*expansion) *ir.Value

// An expansion is one use of an intrinsic.
type expansion struct {
	*builder
	callee    *model.Method
	args      []*ir.Value
	slowPaths []edge // the paths that need the real method
	declined  bool
}

// IsIntrinsic reports whether the compiler can do a native method's work itself.
func IsIntrinsic(m *model.Method) bool {
	return findIntrinsic(m) != nil && m.Name != "getCallerClass" // which needs to be inlined
}

// decline leaves the call to the library method. It must precede any change to the graph.
func (e *expansion) decline() *ir.Value {
	e.declined = true
	return nil
}

// branchToSlowPathUnless goes on where c holds, and leaves the other case to the real method.
// Nothing with a side effect may have come before.
func (e *expansion) branchToSlowPathUnless(c condition) {
	if otherwise := e.fork(c, likelyProbability); otherwise != nil {
		e.slowPaths = append(e.slowPaths, edge{block: otherwise})
	}
}

// guardOrBranch is branchToSlowPathUnless for a case so rare that it need not be compiled until it has
// come up. It returns the proof that c holds.
func (e *expansion) guardOrBranch(c condition) *ir.Value {
	if e.flow != nil && !e.hasTrapped(profile.Intrinsic) {
		return e.guard(c, profile.Intrinsic, profile.MakeNotEntrant)
	}
	e.branchToSlowPathUnless(c)
	return e.addAnchor()
}

// requireNonNullArg returns the nth argument, which the real method would refuse if it were null.
func (e *expansion) requireNonNullArg(n int) *ir.Value {
	v := e.args[n]
	if v.Type.NonNull {
		return v
	}
	return e.refine(v, ir.Type{NonNull: true}, e.guardOrBranch(e.isNotNull(v)))
}

// intrinsic expands a call of m, if it is one.
func (b *builder) intrinsic(s callSite, m *model.Method) (*ir.Value, bool) {
	build := findIntrinsic(m)
	if build == nil || !b.MayInline(m) {
		return nil, false
	}
	e := &expansion{builder: b, callee: m, args: s.args}
	result := build(e)
	if e.declined {
		return nil, false
	}
	if b.flow != nil {
		b.Decide(b.depth, b.in.BCI, m, true, "intrinsic")
	}
	if len(e.slowPaths) == 0 {
		return result, true
	}
	results := b.endWithResult(nil, result)
	b.join(e.slowPaths)
	dispatch := ir.Direct
	if m.Body().Code == nil {
		dispatch = ir.InGo
	}
	return b.joinValue(s.result, b.endWithResult(results, b.emitCall(s, m, dispatch))), true
}

// wrapIntrinsic builds the code of a native method: what c1's code and method handles call.
func (b *builder) wrapIntrinsic(args []*ir.Value) *ir.Value {
	b.entrySlots = slices.Clip(slices.Clone(args)) // the frame of a native holds its arguments
	result, ok := b.intrinsic(callSite{args: args, result: b.body.Result.OnStack()}, b.method)
	if !ok {
		panic(bailout{errors.New("native method")})
	}
	return result
}
