package c2

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/ci"
	"gvm/internal/compilers/describe"
	"gvm/trace"
)

// recordEliminatedAllocations runs a pass, and records the allocations that it removes on every path.
func recordEliminatedAllocations(g *ir.Graph, task *ci.Task, runPass func(*ir.Graph)) {
	before := listAllocations(g)
	runPass(g)
	after := listAllocations(g)
	for _, v := range before {
		if !v.Args[0].IsTable() || slices.ContainsFunc(after, func(kept *ir.Value) bool { return kept.Origin == v.Origin }) {
			continue
		}
		removed := trace.Allocation{Class: describe.Class(v.Args[0].Class)}
		for origin := v.Origin; origin != nil; origin = origin.Caller {
			removed.Scopes = append(removed.Scopes, describe.Position(origin.Method, origin.BCI))
		}
		task.Eliminated = append(task.Eliminated, removed)
	}
}

func listAllocations(g *ir.Graph) (all []*ir.Value) {
	for _, b := range g.Blocks {
		for _, v := range b.Values {
			if (v.Op == ir.New || v.Op == ir.NewArray) && v.Origin != nil {
				all = append(all, v)
			}
		}
	}
	return all
}
