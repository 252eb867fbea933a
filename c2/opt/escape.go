package opt

import (
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/memory/layout"
)

// ReplaceScalars is partial escape analysis, after Stadler, Würthinger and
// Mössenböck (2014). An object starts out virtual: its fields are just values, and
// locking it is just a count. It is allocated only on the paths where it escapes,
// at the last moment. Frame states describe it, so deoptimization can allocate it too.
//
//	p = New Pair; p.a = x; p.b = y          if rare { p = New Pair; p.a = x; p.b = y; log(p) }
//	if rare { log(p); return }         =>   return x + y
//	return p.a + p.b
//
// A run over the graph changes nothing, and is optimistic wherever it cannot know:
// that a field is the same on every trip of a loop, that an object is dead after a
// merge. If it finds that it was wrong, it notes that and the run is repeated.
func ReplaceScalars(g *ir.Graph) {
	const maxRuns = 16
	defer RemoveCheckpoints(g)
	assumptions := &failedAssumptions{escapes: map[*ir.Value]bool{}, materializeAt: map[objectAtBlock]bool{}, variesInLoop: map[fieldAtBlock]bool{}}
	for range maxRuns {
		e := newEscapeAnalysis(g, assumptions)
		if len(e.objects) == 0 || g.Irreducible {
			return
		}
		if e.run(); !assumptions.hasChanged {
			e.commit()
			return
		}
		assumptions.hasChanged = false
	}
}

// RemoveCheckpoints removes the frame states that only ReplaceScalars needs.
func RemoveCheckpoints(g *ir.Graph) { removeAll(g, ir.Checkpoint) }

// failedAssumptions are what earlier runs have found to be wrong.
type failedAssumptions struct {
	escapes       map[*ir.Value]bool     // allocations and phis that cannot usefully be virtual
	materializeAt map[objectAtBlock]bool // objects that must be real on entry to a merge
	variesInLoop  map[fieldAtBlock]bool  // fields that a loop changes
	hasChanged    bool
}

type objectAtBlock struct {
	origin *ir.Value
	block  *ir.Block
}

type fieldAtBlock struct {
	objectAtBlock
	fieldIndex int
}

func recordFailure[K comparable](l *failedAssumptions, set map[K]bool, key K) {
	l.hasChanged, set[key] = l.hasChanged || !set[key], true
}

// An trackedObject is one that may be virtual: an allocation, or a phi of such.
type trackedObject struct {
	origin                *ir.Value
	index                 int
	allocation            *ir.Value // an allocation of the same class and length
	fields                []ir.VirtualField
	materializedFrequency float64 // how often it still is
}

func (o *trackedObject) exactType() ir.Type {
	return ir.Type{Class: o.allocation.Args[0].Class, Exact: true, NonNull: true}
}

// objectState is an object at one point. It is never changed, only replaced.
type objectState struct {
	fields       []*ir.Value // a field that refers to an object holds its origin
	locks        int64
	materialized *ir.Value // once it is allocated
	// If the object was taken to be dead, what to learn should it be used after all.
	onUseAfterMerge func()
}

func (s *objectState) isVirtual() bool {
	return s != nil && s.materialized == nil && s.onUseAfterMerge == nil
}

// A blockState is what is known at one point of the graph.
type blockState struct {
	block   *ir.Block
	objects []*objectState // by index; shared with checkpoints, so copied before a change
	values  []*ir.Value    // the block's new list
	// A state with no side effect since, and the objects as they were then.
	checkpoint        *ir.State
	checkpointObjects []*objectState
}

func (p *blockState) setObjectState(o *trackedObject, s *objectState) {
	p.objects = slices.Clone(p.objects)
	p.objects[o.index] = s
}

type escapeAnalysis struct {
	*failedAssumptions
	g           *ir.Graph
	objects     []*trackedObject
	objectOf    map[*ir.Value]*trackedObject // by origin
	aliases     map[*ir.Value]*ir.Value      // for each value that goes, what it stands for
	blockStates []*blockState                // at the end of each block
	loopMerges  map[*ir.Block]*merge         // of loops
	commits     []func()
}

const (
	maxObjects = 128
	maxFields  = 32
)

func newEscapeAnalysis(g *ir.Graph, l *failedAssumptions) *escapeAnalysis {
	e := &escapeAnalysis{failedAssumptions: l, g: g, objectOf: map[*ir.Value]*trackedObject{}, aliases: map[*ir.Value]*ir.Value{}, loopMerges: map[*ir.Block]*merge{}}
	add := func(v *ir.Value, shape *ir.Value, fields []ir.VirtualField) {
		e.objectOf[v] = &trackedObject{origin: v, index: len(e.objects), allocation: shape, fields: fields}
		e.objects = append(e.objects, e.objectOf[v])
	}
	for _, b := range g.Blocks {
		for v := range b.All {
			if l.escapes[v] || len(e.objects) == maxObjects || b.IsCold() && v.Op != ir.Phi {
				continue
			}
			if fields, ok := listVirtualFields(v); ok {
				add(v, v, fields)
			} else if first := e.findFirstInput(v); first != nil {
				add(v, first.allocation, first.fields)
			}
		}
	}
	return e
}

func (e *escapeAnalysis) findFirstInput(phi *ir.Value) *trackedObject {
	if phi.Op != ir.Phi {
		return nil
	}
	return e.objectOf[phi.Args[0].StripPis()]
}

func isAllocation(v *ir.Value) bool { return v.Op == ir.New || v.Op == ir.NewArray || v.Op == ir.Box }

// listVirtualFields returns the fields or elements of an allocation, if it can be virtual.
func listVirtualFields(v *ir.Value) (fields []ir.VirtualField, ok bool) {
	if !isAllocation(v) || !v.Args[0].IsTable() {
		return nil, false
	}
	class := v.Args[0].Class
	if v.Op == ir.NewArray {
		n := v.Args[1].StripPis()
		if !n.IsConst() || n.Aux < 0 || n.Aux > maxFields/2 {
			return nil, false
		}
		kind := class.Component.Primitive
		for i := range int(n.Aux) {
			fields = append(fields, ir.VirtualField{Offset: layout.ArrayData + i*kind.Size(), Kind: kind, Alias: ir.ElementAlias(kind)})
		}
		return fields, true
	}
	for c := class; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() {
				fields = append(fields, ir.VirtualField{Offset: f.Offset, Kind: f.Kind, Alias: ir.FieldAlias(f), Field: f})
			}
		}
	}
	return fields, len(fields) <= maxFields && !class.HasFinalizer && class.Shape == layout.ShapeInstance
}

// findFieldIndex returns the index of the field that a load or store accesses, or -1.
func (e *escapeAnalysis) findFieldIndex(o *trackedObject, access *ir.Value) int {
	index := e.resolve(access.Args[1].StripPis()).StripPis()
	if !index.IsConst() || access.Has(ir.Unsafe) {
		return -1
	}
	offset := int(access.Aux + index.Aux*int64(access.Scale))
	return slices.IndexFunc(o.fields, func(c ir.VirtualField) bool {
		return c.Offset == offset && (c.Kind == access.Mem || c.Kind == classfile.Boolean && access.Mem == classfile.Byte && access.Alias == c.Alias)
	})
}

// resolve returns the value or the origin that v stands for.
func (e *escapeAnalysis) resolve(v *ir.Value) *ir.Value {
	if alias, ok := e.aliases[v]; ok {
		return alias
	}
	return v
}

// lookUpVirtual returns the object that v stands for and its state, if v is virtual.
func (e *escapeAnalysis) lookUpVirtual(objects []*objectState, v *ir.Value) (*trackedObject, *objectState) {
	o := e.objectOf[e.resolve(v)]
	if o == nil || !objects[o.index].isVirtual() {
		return nil, nil
	}
	return o, objects[o.index]
}

func (e *escapeAnalysis) run() {
	e.blockStates = make([]*blockState, len(e.g.Blocks))
	for _, b := range e.g.Blocks {
		p := e.enterBlock(b)
		for _, v := range b.Values {
			if !e.virtualize(p, v) {
				e.rewriteOperands(p, v)
				p.values = append(p.values, v)
			}
		}
		e.rewriteOperands(p, b.Control)
		e.blockStates[b.Index] = p
		if len(b.Succs) == 1 && b.Succs[0].Index <= b.Index {
			e.closeLoop(p, e.loopMerges[b.Succs[0]])
		}
	}
	// Moving an allocation that nearly always happens gains nothing.
	for _, o := range e.objects {
		if o.materializedFrequency > 0 && o.materializedFrequency >= 0.8*o.origin.Block.Freq {
			recordFailure(e.failedAssumptions, e.escapes, o.origin)
		}
	}
}

// virtualize reports whether v needs no code, because it concerns only virtual objects.
func (e *escapeAnalysis) virtualize(p *blockState, v *ir.Value) bool {
	if v.State != nil && (v.Op == ir.Checkpoint || v.Op == ir.LoopEntry || v.Op == ir.Poll || isAllocation(v)) {
		p.checkpoint, p.checkpointObjects = v.State, p.objects
	}
	if o := e.objectOf[v]; o != nil {
		fields := make([]*ir.Value, len(o.fields))
		for i, c := range o.fields {
			fields[i] = e.g.Const(c.Kind.OnStack(), 0)
		}
		if v.Op == ir.Box {
			fields[0] = e.resolve(v.Args[1])
		}
		p.setObjectState(o, &objectState{fields: fields})
		return true
	}
	if v.Op == ir.Checkpoint || len(v.Args) == 0 {
		return v.Op == ir.Checkpoint
	}
	o, s := e.lookUpVirtual(p.objects, v.Args[0])
	// A box may be shared, so its lock is real.
	if o == nil || o.allocation.Op == ir.Box && (v.Op == ir.Lock || v.Op == ir.Store) {
		return false
	}
	changed := *s
	switch v.Op {
	case ir.Pi:
		if !o.exactType().Implies(v.Type) {
			return false // its test will fail, and until that is folded the uses must stay behind it
		}
		e.aliases[v] = o.origin
	case ir.LoadClass:
		e.aliases[v] = o.allocation.Args[0]
	case ir.Length:
		e.aliases[v] = e.g.Int(len(o.fields))
	case ir.KeepAlive:
		e.keepFieldsAlive(p, o, map[*trackedObject]bool{})
	case ir.Lock:
		changed.locks++
		p.setObjectState(o, &changed)
	case ir.Unlock:
		if changed.locks--; changed.locks < 0 {
			return false
		}
		p.setObjectState(o, &changed)
	case ir.Load, ir.Store:
		fieldIndex := e.findFieldIndex(o, v)
		if fieldIndex < 0 {
			return false
		} else if v.Op == ir.Load {
			return e.forwardField(p, v, s.fields[fieldIndex])
		}
		changed.fields = slices.Clone(s.fields)
		changed.fields[fieldIndex] = e.resolve(v.Args[2])
		p.setObjectState(o, &changed)
	default:
		return false
	}
	return true
}

// forwardField makes load stand for field, if that keeps its type: see replaceLoad.
func (e *escapeAnalysis) forwardField(p *blockState, load, field *ir.Value) bool {
	o := e.objectOf[field]
	switch {
	case o == nil && field.HasType(load.Type), o != nil && o.exactType().Implies(load.Type):
	case o != nil:
		return false
	default:
		anchor := e.g.NewValue(ir.Anchor, ir.Void)
		field = e.g.NewPi(field, anchor, load.Type)
		p.values = append(p.values, anchor, field)
	}
	e.aliases[load] = field
	return true
}

// keepFieldsAlive is a reachability fence for the real objects that the virtual object o refers to.
func (e *escapeAnalysis) keepFieldsAlive(p *blockState, o *trackedObject, visited map[*trackedObject]bool) {
	visited[o] = true
	for _, field := range p.objects[o.index].fields {
		if field.Kind != ir.Reference || field.IsNull() {
			continue
		}
		if inner, _ := e.lookUpVirtual(p.objects, field); inner == nil {
			p.values = append(p.values, e.g.NewValue(ir.KeepAlive, ir.Void, e.materialize(p, field)))
		} else if !visited[inner] {
			e.keepFieldsAlive(p, inner, visited)
		}
	}
}

// rewriteOperands rewrites the operands of an instruction that stays. Those that are objects escape.
func (e *escapeAnalysis) rewriteOperands(p *blockState, v *ir.Value) {
	args := slices.Clone(v.Args)
	if v.Cond != 0 && v.Args[0].Kind == ir.Reference {
		// A virtual object is equal to nothing but itself, unless it is a box from the cache.
		x, _ := e.lookUpVirtual(p.objects, args[0])
		y, _ := e.lookUpVirtual(p.objects, args[1])
		if x != nil && (x.allocation.Op != ir.Box || x == y || args[1].IsNull()) || y != nil && y.allocation.Op != ir.Box {
			e.recordIdentityUse(p, args[0])
			e.recordIdentityUse(p, args[1])
			args[0], args[1] = e.g.Int(0), e.g.Bool(x != y)
		}
	}
	for i, a := range args {
		if v.Op == ir.Pi && i == 1 {
			if o, _ := e.lookUpVirtual(p.objects, a); o != nil {
				a = e.g.NewValue(ir.Anchor, ir.Void)
				p.values = append(p.values, a)
			}
		}
		args[i] = e.materialize(p, a)
	}
	state := e.describeState(p.objects, v.State)
	if state != v.State || !slices.Equal(args, v.Args) {
		e.commits = append(e.commits, func() { v.Args, v.State = args, state })
	}
	if v.Op.Is(ir.Writes | ir.Barrier) {
		p.checkpoint = nil
	}
}

// recordIdentityUse counts a comparison as a use of v. An input of a virtual phi is
// assumed dead after the merge, and may be the same object as that phi.
func (e *escapeAnalysis) recordIdentityUse(p *blockState, v *ir.Value) {
	if o := e.objectOf[e.resolve(v)]; o != nil && p.objects[o.index] != nil && p.objects[o.index].onUseAfterMerge != nil {
		p.objects[o.index].onUseAfterMerge()
	}
}

// materialize returns v as a real value, and allocates it here if it is virtual.
func (e *escapeAnalysis) materialize(p *blockState, v *ir.Value) *ir.Value {
	v = e.resolve(v)
	o := e.objectOf[v]
	if o == nil || p.objects[o.index] == nil {
		return v
	}
	s := p.objects[o.index]
	switch {
	case s.materialized != nil:
		return s.materialized
	case s.onUseAfterMerge != nil:
		s.onUseAfterMerge()
		return v
	case s.locks > 0 || p.checkpoint == nil:
		recordFailure(e.failedAssumptions, e.escapes, v)
	}
	materialized := e.g.NewValue(o.allocation.Op, ir.Reference, o.allocation.Args[0])
	if o.allocation.Op == ir.NewArray {
		materialized.Args = append(materialized.Args, e.g.Int(len(o.fields)))
	} else if o.allocation.Op == ir.Box {
		materialized.Args, materialized.Aux = append(materialized.Args, s.fields[0], o.allocation.Args[2]), o.allocation.Aux
	}
	materialized.Mem, materialized.Type, materialized.Origin = o.allocation.Mem, o.exactType(), o.allocation.Origin
	materialized.State = e.describeState(p.checkpointObjects, p.checkpoint)
	if materialized.State != nil {
		materialized.Site = materialized.State.BCI
	}
	o.materializedFrequency += p.block.Freq
	p.values = append(p.values, materialized)
	p.setObjectState(o, &objectState{materialized: materialized})
	for i, c := range o.fields {
		if field := e.materialize(p, s.fields[i]); !field.Is(0) && materialized.Op != ir.Box {
			store := e.g.NewValue(ir.Store, ir.Void, materialized, e.g.Int(0), field)
			store.Aux, store.Scale, store.Mem, store.Alias, store.Origin = int64(c.Offset), 1, c.Kind, c.Alias, materialized.Origin
			store.Field = c.Field
			if o.allocation.Op == ir.NewArray {
				store.Aux, store.Scale, store.Args[1] = layout.ArrayData, uint8(c.Kind.Size()), e.g.Int(i)
			}
			p.values = append(p.values, store)
		}
	}
	return materialized
}

func (e *escapeAnalysis) commit() {
	for _, apply := range e.commits {
		apply()
	}
	for _, p := range e.blockStates {
		p.block.Values = nil
		for _, v := range p.values {
			p.block.Add(v)
		}
	}
	RemoveTrivialPhis(e.g)
}
