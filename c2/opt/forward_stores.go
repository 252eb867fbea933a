package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/internal/memory/layout"
)

// ForwardLoopStores keeps in a register the field or element that one trip of a loop stores and the
// next loads. Otherwise each trip waits for the last one's store to reach memory.
//
//	                                  last = row[0]
//	for (j = 1; j < n; j++)      =>   for (j = 1; j < n; j++)
//	    row[j] = f(row[j-1])              row[j] = last = f(last)
func ForwardLoopStores(g *ir.Graph) {
	const minTrips = 4
	var after [][]knownValue
	forEachHotLoop(g, func(p *loopOptimizer) {
		if !p.Inner || p.Trips < minTrips || g.Irreducible {
			return
		}
		loads := p.findLoadsBeforeStores()
		if len(loads) > 0 && after == nil {
			after = eliminateLoads(g)
		}
		forwardingPhis := map[memoryLocation]*ir.Value{}
		for _, load := range loads {
			if at := locationOf(load); forwardingPhis[at] == nil && !load.IsReplaced() {
				forwardingPhis[at] = p.createForwardingPhi(load, after)
			}
			if phi := forwardingPhis[locationOf(load)]; phi != nil && !load.IsReplaced() {
				replaceLoad(g, load, phi)
			}
		}
	})
}

// findLoadsBeforeStores returns the loads from invariant objects that come before all of a
// trip's stores to their alias, if it has any.
func (p *loopOptimizer) findLoadsBeforeStores() (loads []*ir.Value) {
	var stored []ir.Alias
	for _, b := range p.Blocks {
		for _, v := range b.Values {
			switch alias := v.Clobbers(); {
			case alias == ir.Anywhere:
				return nil
			case alias != ir.Immutable:
				stored = append(stored, alias)
			case v.Op == ir.Load && p.isInvariant(v.Args[0]) && !slices.Contains(stored, v.Alias):
				loads = append(loads, v)
			}
		}
	}
	return slices.DeleteFunc(loads, func(v *ir.Value) bool { return !slices.Contains(stored, v.Alias) })
}

// createForwardingPhi returns a phi with the value of load, or nil if the previous trip may not have stored it.
func (p *loopOptimizer) createForwardingPhi(load *ir.Value, after [][]knownValue) *ir.Value {
	variable, offset := splitIndex(load.Args[1])
	fixed := p.isInvariant(load.Args[1])
	if !fixed && (variable.Op != ir.Phi || variable.Block != p.Header || !isPrimitiveElement(load)) {
		return nil
	}
	values, entry := make([]*ir.Value, len(p.Header.Preds)), slices.Index(p.Header.Preds, p.preheader)
	for n, latch := range p.Header.Preds {
		if n == entry {
			continue
		}
		next, step := variable, int32(0)
		if !fixed {
			next, step = splitIndex(variable.Args[n])
		}
		i := slices.IndexFunc(after[latch.Index], func(k knownValue) bool {
			at := locationOf(load)
			at.index = k.index
			index, plus := splitIndex(k.index)
			return k.memoryLocation == at && index == next && plus == offset+step
		})
		if i < 0 {
			return nil
		}
		values[n] = after[latch.Index][i].value.Resolve()
	}
	values[entry] = p.g.Copy(load)
	if !fixed {
		p.setFirstTripIndex(values[entry], variable.Args[entry], offset)
	}
	p.preheader.Add(values[entry])
	phi := p.g.NewValue(ir.Phi, load.Kind, values...)
	phi.Type = ir.TypeOfPhi(values)
	return p.Header.AddPhi(phi)
}

func isPrimitiveElement(v *ir.Value) bool {
	return v.Mem != ir.Reference && v.Alias == ir.ElementAlias(v.Mem) && v.Aux == layout.ArrayData && int(v.Scale) == v.Mem.Size()
}

// setFirstTripIndex gives a load before the loop the first trip's index. That trip may never get
// to it, so for an index out of range it reads the array's header, and the value goes unused.
func (p *loopOptimizer) setFirstTripIndex(load, first *ir.Value, offset int32) {
	g, before := p.g, rangeCheckEliminator{loopOptimizer: p}
	index := before.addToPreheader(g.NewValue(ir.Add, ir.Int, first, g.Int(int(offset))))
	length, next := before.addToPreheader(g.NewValue(ir.Length, ir.Int, load.Args[0])), before.addToPreheader(g.NewValue(ir.Add, ir.Int, index, g.Int(1)))
	clamped := before.emitSelect(ir.Below, index, length, next, g.Int(0))
	load.Args[1], load.Aux = before.addToPreheader(g.NewChecked(clamped, g.Int(1))), load.Aux-int64(load.Scale)
}

// splitIndex returns v as a value plus a constant.
func splitIndex(v *ir.Value) (variable *ir.Value, constant int32) {
	for v = v.StripPis(); v.Op == ir.Add && v.Args[1].StripPis().IsConst(); v = v.Args[0].StripPis() {
		constant += int32(v.Args[1].StripPis().Aux)
	}
	return v, constant
}
