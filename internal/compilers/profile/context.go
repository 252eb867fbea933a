package profile

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// A Context is one bytecode as a compiled method reaches it, through one chain of
// inlined calls. HashMap.hash receives the keys of every map in the program, but in the
// context of one caller it usually receives a single class.
//
// c1's code cannot tell its callers apart. So c2's first code for a method counts the
// receivers in each context where the shared profile is polymorphic. After sampleSize
// receivers it traps with the reason Tenured, and the next compilation reads those counts.
type Context struct {
	site         mem.Addr // the counters, laid out as for a type test; 0 until counting starts
	failureCount int      // of class guards at the bytecode, in any context, when counting started
	roundCount   int
}

// contextKey holds ids, so that a profile keeps no class loaded.
type contextKey struct {
	caller *Context
	method model.MethodID
	bci    classfile.BCI
}

// Countdown is the offset, in a context's site, of the number of receivers that are still to be counted.
const Countdown = 3*RowSize + 12

const (
	// sampleSize is about the number of calls that justifies a second compilation.
	sampleSize = 100_000
	// A context is counted again only if a guard has failed since, and at most maxRounds times.
	// A method is recompiled for its contexts at most maxTenuredTraps times.
	maxRounds, maxTenuredTraps = 2, 4
)

// Context returns the context of the bytecode of m at bci, in the code of p's method.
// caller is the context of the inlined call of m, or nil if m is p's method.
func (p *Method) Context(caller *Context, m *model.Method, bci classfile.BCI) *Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := contextKey{caller, m.ID, bci}
	if p.contexts == nil {
		p.contexts = map[contextKey]*Context{}
	}
	if p.contexts[key] == nil {
		p.contexts[key] = new(Context)
	}
	return p.contexts[key]
}

// TypesInContext returns the receivers that root's code has counted in c. If they are too few, or stale
// because the failureCount of class guards has grown, it returns instead the site at which the new
// code is to count them, or 0 if maxRounds or maxTenuredTraps has been reached.
func (s *Store) TypesInContext(root *model.Method, c *Context, failureCount int) (types Types, site mem.Addr) {
	sampleSize := uint32(min(max(sampleSize*s.Scaling, 1), 1<<30))
	minSampleSize := uint64(sampleSize/200 + 1)
	p := s.Of(root)
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.site != 0 {
		types = s.readTypes(c.site, Rows)
	}
	switch {
	case types.Total >= minSampleSize && failureCount == c.failureCount:
		return types, 0
	case p.countTenuredTraps() >= maxTenuredTraps || types.Total >= minSampleSize && c.roundCount == maxRounds:
		return Types{}, 0
	case c.site == 0:
		c.site, _ = s.registry.AllocFor(root.Class, siteSize)
	case types.Total < minSampleSize:
		return Types{}, c.site
	}
	if c.site != 0 {
		mem.Clear(c.site, siteSize)
		c.site.Plus(Countdown).SetU32(sampleSize)
		c.failureCount, c.roundCount = failureCount, c.roundCount+1
	}
	return Types{}, c.site
}

// countTenuredTraps returns an upper bound on how often the method's code has trapped with the reason Tenured.
func (p *Method) countTenuredTraps() (n int) {
	for _, c := range p.contexts {
		if c.site != 0 {
			n += c.roundCount - 1
			if int32(c.site.Plus(Countdown).U32()) <= 0 {
				n++
			}
		}
	}
	return n
}
