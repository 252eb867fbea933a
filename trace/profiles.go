package trace

// InlineCache reports that a new receiver class has changed the state of a call site's inline cache.
type InlineCache struct {
	Site     Position
	From, To string  // "empty", "monomorphic", "polymorphic", "megamorphic"
	Classes  []Class // the receiver classes so far, in order; the last is the new one
}

func (InlineCache) kind() Kind              { return KindInlineCache }
func (e InlineCache) involves(s Scope) bool { return s.HasMethod(e.Site.Method) }

// MethodData is a method's profile. As an event, it is reported at exit.
type MethodData struct {
	Bytecodes
	Interpreted            int // calls before it had a profile
	Invocations, Backedges int
	Decompiles             int
	Sites                  map[int]SiteData // by bci
}

func (MethodData) kind() Kind              { return KindMethodData }
func (e MethodData) involves(s Scope) bool { return s.HasMethod(e.Method) }

// SiteType is HotSpot's name for the profile of a kind of instruction.
type SiteType string

// The types of site.
const (
	BitData          SiteType = "BitData" // nothing but traps
	CounterData      SiteType = "CounterData"
	BranchData       SiteType = "BranchData"
	MultiBranchData  SiteType = "MultiBranchData"
	VirtualCallData  SiteType = "VirtualCallData"
	ReceiverTypeData SiteType = "ReceiverTypeData"
)

// SiteData is the profile of one instruction.
type SiteData struct {
	Type SiteType
	// Count depends on Type. It counts the calls or operands that no entry of Receivers covers, the times that a
	// branch was taken, or the times that a switch took its default.
	Count     int
	NotTaken  int
	Cases     []int
	Receivers []ReceiverCount
	NullSeen  bool
	Traps     []TrapCount
}

// TrapCount is how often a speculation has failed.
type TrapCount struct {
	Reason string
	Count  int
}
