package html

import (
	"math"
	"sync"
	"time"

	"gvm/trace"
)

// A detailLimits bounds the listings and bytecode, which account for most of a report's cost.
type detailLimits struct {
	codeSize    int // bytes of machine code to list
	methodCount int // beyond this count, first versions have no bytecode or inlining, and JDK methods no source
}

// selectLimits returns larger limits if the user has selected methods with a filter.
func selectLimits(filter trace.Scope) detailLimits {
	if filter == nil {
		return detailLimits{codeSize: 64 << 10, methodCount: 400}
	}
	return detailLimits{codeSize: 2 << 20, methodCount: math.MaxInt}
}

// listingPriority ranks how informative the listing of a method's next version will be.
type listingPriority uint8

const (
	priorityUncompiled  listingPriority = iota // the next version is c1's, which mirrors the bytecode
	priorityCompiled                           // the next version is c2's
	priorityDeoptimized                        // the next version replaces one that has failed
)

// A listingBudget is the trace.Scope of listings. The more code it has listed, the higher the priority that a method
// needs to be in scope. Compilers call it outside the stream's lock, so it has its own.
type listingBudget struct {
	trace.Scope
	limits detailLimits

	mu         sync.Mutex
	listedSize int
	priorities map[uintptr]listingPriority // by the method's address
}

func (r *listingBudget) HasMethod(m trace.Method) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	thresholds := [...]int{priorityUncompiled: r.limits.codeSize / 4, priorityCompiled: r.limits.codeSize * 3 / 4, priorityDeoptimized: r.limits.codeSize}
	return r.listedSize < thresholds[r.priorities[m.Address]] && r.Scope.HasMethod(m)
}

func (r *listingBudget) raisePriority(m trace.Method, to listingPriority) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.priorities[m.Address] = max(r.priorities[m.Address], to)
}

func (r *listingBudget) addListedSize(bytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listedSize += bytes
}

// exceedsMethodLimit reports whether the program has compiled more methods than the limit.
func (r *listingBudget) exceedsMethodLimit() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.priorities) > r.limits.methodCount
}

// bytecodeScope is the scope of bytecodes and inlining decisions.
type bytecodeScope struct{ *listingBudget }

func (s bytecodeScope) HasMethod(m trace.Method) bool {
	isOverLimit := s.exceedsMethodLimit()
	s.mu.Lock()
	defer s.mu.Unlock()
	return (!isOverLimit || s.priorities[m.Address] > priorityUncompiled) && s.Scope.HasMethod(m)
}

// bytecodeRenderer drops the Compilation events that KindInlining also selects, since the report receives
// those through another subscription.
type bytecodeRenderer struct{ *Report }

func (r bytecodeRenderer) Render(uptime time.Duration, e trace.Event) {
	if _, ok := e.(trace.Bytecodes); ok {
		r.Report.Render(uptime, e)
	}
}
