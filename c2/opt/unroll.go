package opt

import (
	"cmp"
	"math"
	"slices"

	"gvm/c2/ir"
)

// Unroll puts a copy in front of each small counted loop without branches, which
// makes several trips for each test. The loop itself then makes the last few.
func Unroll(g *ir.Graph) {
	const minTrips, maxSize, maxStride = 24, 96, 64
	unrolled := false
	forEachHotLoop(g, func(p *loopOptimizer) {
		if !p.Inner || p.Trips < minTrips || len(p.Header.Preds) != 2 {
			return
		}
		c := p.findCounter()
		if c == nil || max(c.stride, -c.stride) > maxStride || c.cond&ir.Eq != 0 || c.initial.Op == ir.VectorLoop {
			return
		}
		if body := p.collectStraightLineBody(c); len(body) > 0 && len(body) <= maxSize/2 {
			p.unroll(c, body, min(maxSize/len(body), 4))
			unrolled = true
		}
	})
	if unrolled {
		Simplify(g)
		EliminateLoads(g) // one trip's a[i+1] is the next one's a[i]
	}
}

// collectStraightLineBody returns all that a trip does but its test, or nil if it branches or calls.
func (p *loopOptimizer) collectStraightLineBody(c *inductionVariable) (body []*ir.Value) {
	for _, b := range p.Blocks {
		if b.Control.Op != ir.Jump && b.Control != c.test || b != p.Header && len(b.Phis) > 0 {
			return nil
		}
		for _, v := range b.Values {
			if v.Op == ir.Call || v.Op == ir.IntrinsicStub || v.Op == ir.Copy {
				return nil
			} else if v != c.test {
				body = append(body, v)
			}
		}
	}
	return body
}

func (p *loopOptimizer) unroll(c *inductionVariable, body []*ir.Value, factor int) {
	g, entry := p.g, slices.Index(p.Header.Preds, p.preheader)
	before := rangeCheckEliminator{loopOptimizer: p, inductionVariable: c}
	// The copy stops short of the limit, unless that would wrap around: then it never starts.
	distance, bound := (factor-1)*int(c.stride), math.MinInt32
	if c.stride < 0 {
		bound = math.MaxInt32
	}
	nearest := g.Int(bound + distance)
	limit := before.addToPreheader(g.NewValue(ir.Add, ir.Int, before.emitSelect(c.cond, c.limit, nearest, nearest, c.limit), g.Int(-distance)))

	header, trips, exit := g.NewBlock(), g.NewBlock(), g.NewBlock()
	copies := copier{g, map[*ir.Value]*ir.Value{}}
	for _, phi := range p.Header.Phis {
		copies.copies[phi] = header.AddPhi(g.NewValue(ir.Phi, phi.Kind, phi.Args[entry], nil))
		copies.copies[phi].Type, copies.copies[phi].Flags, phi.Args[entry] = phi.Type, phi.Flags, copies.copies[phi]
	}
	test := g.NewValue(ir.If, ir.Void, copies.copies[c.phi], limit)
	test.Cond, test.Origin = c.cond, c.test.Origin
	g.Jump(p.preheader, header)
	header.End(test, trips, exit)
	header.Probabilities[1] = float64(factor) / p.Trips
	header.Probabilities[0] = 1 - header.Probabilities[1]
	g.Jump(exit, p.Header)
	p.Header.Preds = p.Header.Preds[:2]
	p.Header.Preds[entry] = exit

	next := make([]*ir.Value, len(header.Phis))
	for trip := range factor {
		copies.copies[c.test] = trips.Add(g.NewValue(ir.Anchor, ir.Void))
		for _, v := range body {
			if v.Op != ir.Poll || trip == 0 {
				copies.copies[v] = trips.Add(copies.copyValue(v))
			}
		}
		for i, phi := range p.Header.Phis {
			next[i] = copies.mapOperand(phi.Args[1-entry])
		}
		for i, phi := range p.Header.Phis {
			copies.copies[phi], header.Phis[i].Args[1] = next[i], next[i]
		}
	}
	g.Jump(trips, header)
}

// A copier copies instructions, with the copies of their operands.
type copier struct {
	g      *ir.Graph
	copies map[*ir.Value]*ir.Value
}

func (c copier) mapOperand(v *ir.Value) *ir.Value { return cmp.Or(c.copies[v], v) }

func (c copier) copyValue(v *ir.Value) *ir.Value {
	copied := c.g.Copy(v)
	for i, a := range v.Args {
		copied.Args[i] = c.mapOperand(a)
	}
	copied.State = c.copyState(v.State, map[*ir.Value]*ir.Value{})
	return copied
}

func (c copier) copyState(s *ir.State, virtuals map[*ir.Value]*ir.Value) *ir.State {
	if s == nil {
		return nil
	}
	return &ir.State{Method: s.Method, BCI: s.BCI, Resume: s.Resume, Slots: c.copySlots(s.Slots, virtuals), Caller: c.copyState(s.Caller, virtuals)}
}

func (c copier) copySlots(values []*ir.Value, virtuals map[*ir.Value]*ir.Value) []*ir.Value {
	copied := c.g.NewValueList(len(values))
	for i, v := range values {
		if v == nil || v.Op != ir.Virtual {
			copied[i] = c.mapOperand(v)
			continue
		}
		if virtuals[v] == nil {
			virtual := c.g.Copy(v)
			virtuals[v] = virtual
			virtual.Args = c.copySlots(v.Args, virtuals)
		}
		copied[i] = virtuals[v]
	}
	return copied
}
