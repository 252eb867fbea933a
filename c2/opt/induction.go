package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
)

// A inductionVariable is the induction variable of a counted loop:
//
//	for (i = first; i cond limit; i += stride)
type inductionVariable struct {
	phi, initial, limit *ir.Value
	stride              int64
	cond                ir.Cond
	body                *ir.Block // dominates all that runs after the test has passed
	test                *ir.Value
}

// findCounter returns the loop's counter, or nil.
func (p *loopOptimizer) findCounter() *inductionVariable {
	for _, b := range p.Blocks {
		if b.Loop != p.Loop || !p.dominatesAllLatches(b) {
			continue
		}
		for test := range b.All {
			if c := p.matchCounter(test); c != nil {
				return c
			}
		}
	}
	return nil
}

func (p *loopOptimizer) matchCounter(test *ir.Value) *inductionVariable {
	b := test.Block
	c := &inductionVariable{cond: test.Cond, body: b, test: test}
	switch {
	case test.Op == ir.Guard && test.Reason == profile.UnstableIf:
	case test.Op == ir.If && p.Contains(b.Succs[0]) && !p.Contains(b.Succs[1]):
		c.body = b.Succs[0]
	case test.Op == ir.If && p.Contains(b.Succs[1]) && !p.Contains(b.Succs[0]):
		c.body, c.cond = b.Succs[1], c.cond.Negate(test.Args[0].Kind)
	default:
		return nil
	}
	c.phi, c.limit = test.Args[0].StripPis(), test.Args[1]
	if c.phi.Block != p.Header || c.phi.Op != ir.Phi {
		c.phi, c.limit, c.cond = test.Args[1].StripPis(), test.Args[0], c.cond.Swap()
	}
	c.limit = c.limit.StripPis()
	if !p.isInvariant(c.limit) || len(c.body.Preds) > 1 && c.body != b {
		return nil
	}
	stride := p.findStride(c.phi)
	if stride == nil || !stride.IsConst() {
		return nil
	}
	c.initial, c.stride = c.phi.Args[slices.Index(p.Header.Preds, p.preheader)].StripPis(), stride.Aux
	if c.stride > 0 && (c.cond == ir.Lt || c.cond == ir.Le) || c.stride < 0 && (c.cond == ir.Gt || c.cond == ir.Ge) {
		return c
	}
	return nil
}

// findStride returns the invariant that every trip adds to v, if v is an int variable of the loop.
func (p *loopOptimizer) findStride(v *ir.Value) (stride *ir.Value) {
	if v.Op != ir.Phi || v.Block != p.Header || v.Kind != ir.Int {
		return nil
	}
	for i, next := range v.Args {
		next = next.StripPis()
		if p.Header.Preds[i] == p.preheader {
			continue
		}
		if next.Op != ir.Add || next.Args[0].StripPis() != v || !p.isInvariant(next.Args[1].StripPis()) || stride != nil && stride != next.Args[1].StripPis() {
			return nil
		}
		stride = next.Args[1].StripPis()
	}
	return stride
}

// isAfterTest reports whether v runs only after the loop's test has passed.
func (c *inductionVariable) isAfterTest(v *ir.Value) bool {
	if c.test.Op == ir.Guard && v.Block == c.body {
		return slices.Index(c.body.Values, v) > slices.Index(c.body.Values, c.test)
	}
	return c.body.Dominates(v.Block)
}
