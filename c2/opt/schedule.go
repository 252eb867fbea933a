package opt

import (
	"slices"

	"gvm/c2/ir"
)

// ScheduleLoads moves each load above the stores just before it that cannot affect
// it. The processor cannot know that they do not, and would make it wait for them.
func ScheduleLoads(g *ir.Graph) {
	const maxDistance = 24
	for _, b := range g.Blocks {
		if b.Loop == nil || b.IsCold() {
			continue
		}
		for i, load := range b.Values {
			if load.Op != ir.Load || load.Alias == ir.Anywhere || load.Has(ir.Volatile) {
				continue
			}
			to := i
			for at := i - 1; at >= max(i-maxDistance, 0); at-- {
				v := b.Values[at]
				if slices.Contains(load.Args, v) || v.Op != ir.Guard && v.State != nil || v.Clobbers() == ir.Anywhere || v.Op.Is(ir.Writes) && v.Alias == load.Alias {
					break
				}
				if v.Op == ir.Store {
					to = at
				}
			}
			copy(b.Values[to+1:i+1], b.Values[to:i])
			b.Values[to] = load
		}
	}
}
