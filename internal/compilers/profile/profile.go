// Package profile holds the execution counts of methods: how often each branch
// was taken, which classes occurred at each call and cast, and which speculations
// have failed. c1's code writes the counters, the interpreter adds to them after
// a deoptimization, and c2 reads them.
//
// Threads update counters without synchronization. A lost update can only cause a
// poor speculation, and every speculation is guarded.
package profile

import (
	"cmp"
	"slices"
	"sync"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// The counters of a method, all of 32 bits.
const (
	Invocations = 0
	Backedges   = 4
	headerSize  = 8
)

// The counters of a conditional branch. A switch has one for its default, then
// one for each case; a call that needs no dispatch has just a count.
const (
	Taken    = 0
	NotTaken = 4
	Calls    = 0
)

// The site of a virtual call or a type test. For a call, the rows are also its
// inline cache: empty, then monomorphic, polymorphic, and finally megamorphic.
const (
	Rows      = 4
	RowClass  = 0 // class table; written in one store with the target
	RowTarget = 4 // method record
	RowCount  = 8
	RowSize   = 16
	// The spare words of the first two rows.
	Others   = 12           // count of classes that found no row
	NullSeen = RowSize + 12 // the operand of a type test has been null
	siteSize = Rows * RowSize

	// When those are full, a call counts in tail rows that have no target, so that c2 can find the
	// frequent classes of a megamorphic site.
	TailRows     = 4
	tailRowSize  = 8
	callSiteSize = siteSize + TailRows*tailRowSize
)

func countRows(op bytecode.Op) int {
	switch op {
	case bytecode.Invokevirtual, bytecode.Invokeinterface:
		return Rows + TailRows
	case bytecode.Checkcast, bytecode.Instanceof:
		return Rows
	}
	return 0
}

// RowAt returns the offsets of the class and the count of the nth row, tail rows included.
func RowAt(n int) (class, count int) {
	if n < Rows {
		return n*RowSize + RowClass, n*RowSize + RowCount
	}
	class = siteSize + (n-Rows)*tailRowSize
	return class, class + 4
}

// Method is the profile of one method.
type Method struct {
	Base  mem.Addr
	sites []uint32 // offset from Base, for each bci that has a site

	mu       sync.Mutex
	traps    map[trapSite]int
	contexts map[contextKey]*Context
}

// Store holds the profiles of a VM.
type Store struct {
	registry *model.Registry
	methods  model.Table[model.MethodID, Method]

	// Scaling is -XX:CompileThresholdScaling.
	Scaling float64

	// OnReceiver, if set, is called for a receiver class that may have changed the inline cache of a call.
	OnReceiver func(m *model.Method, bci classfile.BCI, table mem.Addr)
}

// NewStore returns an empty store.
func NewStore(r *model.Registry) *Store { return &Store{registry: r} }

// Of returns the profile of m, or nil if it has none yet.
func (s *Store) Of(m *model.Method) *Method { return s.methods.Get(m.ID) }

// Remove deletes the profile of an unloaded method.
func (s *Store) Remove(m *model.Method) { s.methods.Delete(m.ID) }

// goHeapPerBytecode estimates what a profiled method retains on Go's heap for each byte
// of its bytecode: Method.sites, its flow analysis, and the safepoints of its code.
const goHeapPerBytecode = 32

// Ensure returns the profile of m, which it creates if there is none.
func (s *Store) Ensure(m *model.Method) (*Method, error) {
	if p := s.Of(m); p != nil {
		return p, nil
	}
	p, size := &Method{}, headerSize
	if body := m.Body(); body.Code != nil {
		p.sites = make([]uint32, len(body.Bytes))
		for bci := classfile.BCI(0); int(bci) < len(body.Bytes); bci += classfile.BCI(bytecode.Length(body.Bytes, bci)) {
			p.sites[bci] = uint32(size)
			size += sizeOfSite(body.Bytes, bci)
		}
	}
	var err error
	p.Base, err = s.registry.AllocFor(m.Class, size)
	if err != nil {
		return nil, err
	}
	s.registry.AddFootprint(m.Class, len(p.sites)*goHeapPerBytecode)
	return s.methods.SetIfAbsent(m.ID, p), nil
}

func sizeOfSite(code []byte, bci classfile.BCI) int {
	switch op := bytecode.Op(code[bci]); op {
	case bytecode.Invokevirtual, bytecode.Invokeinterface:
		return callSiteSize
	case bytecode.Checkcast, bytecode.Instanceof:
		return siteSize
	case bytecode.Invokestatic, bytecode.Invokespecial, bytecode.Invokedynamic:
		return 8 // keeps the rows of the sites after it aligned
	case bytecode.Tableswitch, bytecode.Lookupswitch:
		cases, _ := bytecode.Switch(code, bci)
		return mem.AlignUp(4*(len(cases)+1), 8)
	default:
		if op.IsBranch() && op.FallsThrough() {
			return 8
		}
		return 0
	}
}

// Site is the address of the counters of the instruction at bci.
func (p *Method) Site(bci classfile.BCI) mem.Addr { return p.Base + mem.Addr(p.sites[bci]) }

// Counter reads one of the method's own counters. A nil profile has counted nothing.
func (p *Method) Counter(offset int) uint32 {
	if p == nil {
		return 0
	}
	return p.Base.Plus(offset).U32()
}

// Count reads a counter of the instruction at bci.
func (p *Method) Count(bci classfile.BCI, offset int) uint32 {
	if p == nil {
		return 0
	}
	return p.Site(bci).Plus(offset).U32()
}

// Add counts one event at bci.
func (p *Method) Add(bci classfile.BCI, offset int) {
	if p != nil {
		*p.Site(bci).Plus(offset).At[uint32]()++
	}
}

// CaseCounter is the offset of the counter of a switch's nth case; that of its default is 0.
func CaseCounter(n int) int { return 4 * (n + 1) }

// AddCase counts an execution of the switch at bci.
func (p *Method) AddCase(code []byte, bci classfile.BCI, key int32) {
	if p != nil {
		cases, _ := bytecode.Switch(code, bci)
		p.Add(bci, CaseCounter(slices.IndexFunc(cases, func(c bytecode.Case) bool { return c.Key == key })))
	}
}

// AddClass counts a receiver, or the operand of a type test, at bci.
func (p *Method) AddClass(bci classfile.BCI, table, target mem.Addr) {
	if p != nil {
		// Only c1's code fills the tail rows, and a class may be in one.
		counter := p.ClaimRow(bci, table, target)
		if counter != Others || target == 0 {
			p.Add(bci, counter)
		}
	}
}

// ClaimRow returns the offset of a class's counter at bci, claiming a free row if it has none.
func (p *Method) ClaimRow(bci classfile.BCI, table, target mem.Addr) int {
	for offset := 0; offset < siteSize; offset += RowSize {
		row := p.Site(bci).Plus(offset)
		if row.Low() == 0 {
			row.Atomic64().CompareAndSwap(0, uint64(target)<<32|uint64(table))
		}
		if row.Low() == table {
			return offset + RowCount
		}
	}
	return Others
}

// ClassCount is a class, and how often it has occurred at a site.
type ClassCount struct {
	Class *model.Class
	Count uint32
}

// Types is the type profile of a site.
type Types struct {
	Classes  []ClassCount // most frequent first
	Others   uint32
	Total    uint64
	NullSeen bool
}

// Types reads the type profile of m at bci.
func (s *Store) Types(m *model.Method, bci classfile.BCI) Types {
	p := s.Of(m)
	if p == nil {
		return Types{}
	}
	return s.readTypes(p.Site(bci), countRows(bytecode.Op(m.Body().Bytes[bci])))
}

func (s *Store) readTypes(site mem.Addr, rows int) Types {
	t := Types{Others: site.Plus(Others).U32(), NullSeen: site.Plus(NullSeen).U32() != 0}
	t.Total = uint64(t.Others)
	for n := range rows {
		class, count := RowAt(n)
		// The reader may be blocked, and so the table may be recycled after it is read.
		entry := ClassCount{s.registry.FindClass(site.Plus(class).Low()), max(site.Plus(count).U32(), 1)}
		if entry.Class != nil && !slices.ContainsFunc(t.Classes, func(other ClassCount) bool { return other.Class == entry.Class }) {
			t.Classes, t.Total = append(t.Classes, entry), t.Total+uint64(entry.Count)
		}
	}
	slices.SortStableFunc(t.Classes, func(a, b ClassCount) int { return cmp.Compare(b.Count, a.Count) })
	return t
}
