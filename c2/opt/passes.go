package opt

import "gvm/c2/ir"

// A Pass transforms a graph that is analyzed and free of dead code, and leaves it so.
type Pass struct {
	Name string
	Run  func(*ir.Graph)
	// Skip takes the place of Run when an optional pass is left out. It is nil for a required pass.
	Skip func(*ir.Graph)
}

func doNothing(*ir.Graph) {}

// The passes that the driver treats specially.
const (
	EscapeAnalysisPass = "replace_scalars"
	RemovePollsPass    = "remove_polls"
)

// Passes are in the order in which they run. passOrder gives the reasons for that order.
var Passes = []Pass{
	{"merge_blocks", MergeBlocks, nil},
	{"simplify", Simplify, doNothing},
	{EscapeAnalysisPass, ReplaceScalars, RemoveCheckpoints},
	{"thread_jumps", ThreadJumps, doNothing},
	{"eliminate_loads", EliminateLoads, doNothing},
	{"simplify_after_loads", Simplify, doNothing},
	{"hoist_invariants", HoistInvariants, doNothing},
	{"eliminate_range_checks", EliminateRangeChecks, doNothing},
	{RemovePollsPass, RemovePolls, doNothing},
	{"simplify_preheaders", SimplifyPreheaders, doNothing},
	{"vectorize", Vectorize, doNothing},
	{"unroll", Unroll, doNothing},
	{"forward_loop_stores", ForwardLoopStores, doNothing},
	{"schedule_loads", ScheduleLoads, doNothing},
	{"remove_pi_nodes", RemovePiNodes, nil},
	{"convert_branches", ConvertBranches, doNothing},
	{"lower", Lower, doNothing},
}

// passOrder says why one pass must run before another. TestPassOrder checks Passes against it.
var passOrder = []struct{ first, second, reason string }{
	{"merge_blocks", "simplify", "the parser leaves trivial phis, which hide constants and types"},
	{"simplify", "replace_scalars", "a guard that folds is one use of an object fewer"},
	{"replace_scalars", "thread_jumps", "a block that holds a checkpoint is not empty"},
	{"thread_jumps", "eliminate_loads", "each merge that goes leaves more known of memory"},
	{"eliminate_loads", "simplify_after_loads", "a forwarded value may be a constant, or have been checked already"},
	{"simplify_after_loads", "hoist_invariants", "a redundant guard would become a loop predicate that can fail"},
	{"hoist_invariants", "eliminate_range_checks", "the length in a range check must be invariant"},
	{"eliminate_range_checks", "remove_polls", "it marks the counters that index an array"},
	{"remove_polls", "simplify_preheaders", "its guards may be decided at compile time"},
	{"eliminate_range_checks", "vectorize", "a vector loop can hold no guard"},
	{"simplify_preheaders", "vectorize", "an overlap test folds only if both accesses name the array by the same value"},
	{"vectorize", "unroll", "an unrolled loop has a stride other than 1"},
	{"unroll", "forward_loop_stores", "within an unrolled body, load elimination forwards the stores"},
	{"forward_loop_stores", "schedule_loads", "a load that goes need not be scheduled"},
	{"schedule_loads", "remove_pi_nodes", "only a Pi keeps a load behind its test"},
	{"remove_pi_nodes", "convert_branches", "a branch that holds a Pi or an anchor cannot be converted"},
	{"convert_branches", "lower", "no pass understands fused instructions or implicit null checks"},
}
