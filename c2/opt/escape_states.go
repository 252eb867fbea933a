package opt

import (
	"slices"

	"gvm/c2/ir"
)

// describeState returns a state in which each virtual object is spelled out.
func (e *escapeAnalysis) describeState(objects []*objectState, state *ir.State) *ir.State {
	d := stateDescriber{escapeAnalysis: e, objects: objects}
	return d.describeFrame(state)
}

type stateDescriber struct {
	*escapeAnalysis
	objects  []*objectState
	virtuals map[*ir.Value]*ir.Value // one Virtual for each object, whichever frames name it
}

func (d *stateDescriber) describeFrame(s *ir.State) *ir.State {
	if s == nil {
		return nil
	}
	caller, slots := d.describeFrame(s.Caller), s.Slots
	for i, v := range s.Slots {
		if described := d.describeValue(v); described != v {
			if &slots[0] == &s.Slots[0] {
				slots = slices.Clone(slots)
			}
			slots[i] = described
		}
	}
	if caller == s.Caller && &slots[0] == &s.Slots[0] {
		return s
	}
	return &ir.State{Method: s.Method, BCI: s.BCI, Resume: s.Resume, Slots: slots, Caller: caller}
}

func (d *stateDescriber) describeValue(v *ir.Value) *ir.Value {
	if v == nil || v.Kind != ir.Reference {
		return d.resolve(v)
	}
	v = d.resolve(v)
	if d.virtuals[v] != nil {
		return d.virtuals[v]
	}
	o := d.objectOf[v]
	if o == nil || d.objects[o.index] == nil {
		return v
	}
	switch s := d.objects[o.index]; {
	case s.materialized != nil:
		return s.materialized
	case s.onUseAfterMerge != nil:
		s.onUseAfterMerge()
		return v
	default:
		return d.createVirtual(o, s)
	}
}

func (d *stateDescriber) createVirtual(o *trackedObject, s *objectState) *ir.Value {
	virtual := d.g.NewValue(ir.Virtual, ir.Reference, s.fields...)
	layout := &ir.ObjectLayout{Fields: o.fields}
	if o.allocation.Op == ir.Box {
		layout.Cache = o.allocation.Args[2]
	}
	virtual.Class, virtual.Aux, virtual.Layout = o.allocation.Args[0].Class, s.locks, layout
	if d.virtuals == nil {
		d.virtuals = map[*ir.Value]*ir.Value{}
	}
	d.virtuals[o.origin] = virtual
	for i, field := range s.fields {
		virtual.Args[i] = d.describeValue(field)
	}
	return virtual
}
