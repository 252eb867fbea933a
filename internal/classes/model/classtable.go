package model

import (
	"slices"

	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

func (r *Registry) writeTable(c *Class) error {
	t := c.Table
	(t + layout.ClassID).SetU32(uint32(c.ID))
	(t + layout.ClassSize).SetU32(uint32(c.Size))
	(t + layout.ClassShape).SetU8(uint8(c.Shape))
	(t + layout.ClassTraits).SetU8(c.computeTraits())
	(t + layout.ClassGroup).SetU32(uint32(c.Group))
	(t + layout.ClassMirror).SetLow(mem.Addr(c.Mirror))
	(t + layout.ClassLookupCache).SetLow(r.emptyLookupCache)
	if c.IsArray() {
		(t + layout.ClassElement).SetLow(c.Component.Table)
		(t + layout.ClassLog2Element).SetU8(c.Component.Primitive.Log2Size())
	}
	(t + layout.ClassFlags).SetU16(uint16(c.Flags))
	if c.Super != nil && !c.IsInterface() {
		(t + layout.ClassSuper).SetLow(c.Super.Table)
	}
	if c.Super != nil {
		mem.Copy(t+layout.ClassDisplay, c.Super.Table+layout.ClassDisplay, 4*layout.DisplayDepth)
	}
	if c.File != nil && !c.IsInterface() && c.Depth < layout.DisplayDepth {
		slot := layout.ClassDisplay + 4*c.Depth
		t.Plus(slot).SetLow(t)
		(t + layout.ClassDisplaySlot).SetU32(uint32(slot))
	}
	for slot, m := range c.Vtable {
		t.Plus(vtableOffset(slot)).SetLow(m.Record)
	}
	for i := range c.Methods {
		(c.Methods[i].Record + layout.MethodReceiver).SetLow(t)
	}
	switch {
	case c.Shape == layout.ShapeGroupRoot:
		(t + layout.ClassSpecial).SetU32(uint32(c.findSpecialField(GroupField).Offset))
	case c.Shape != layout.ShapeInstance && !c.IsArray():
		(t + layout.ClassSpecial).SetU32(uint32(c.findSpecialField("referent").Offset))
	}
	return r.writeRefMap(c)
}

// GroupField is the field injected into class loaders and mirrors that names their group.
const GroupField = "<group>"

// findSpecialField finds a field of the class just below Object, whatever subclasses declare.
func (c *Class) findSpecialField(name string) *Field {
	for c.Depth > 1 {
		c = c.Super
	}
	return c.DeclaredField(name, "")
}

func (c *Class) computeTraits() (traits uint8) {
	if c.IsInterface() {
		traits |= layout.TraitInterface
	}
	if c.HasFinalizer {
		traits |= layout.TraitFinalizer
	}
	if c.IsPrimitive() {
		traits |= layout.TraitPrimitive
	}
	if slices.ContainsFunc(c.AllInterfaces, func(i *Class) bool { return i.Is("java/lang/Cloneable") }) {
		traits |= layout.TraitCloneable
	}
	return traits
}

func (r *Registry) writeRefMap(c *Class) error {
	var set uint64
	rest := c.refOffsets
	for ; len(rest) > 0 && rest[0] < 64*layout.RefSize; rest = rest[1:] {
		set |= 1 << (rest[0] / layout.RefSize)
	}
	(c.Table + layout.ClassRefBits).SetU64(set)
	if len(rest) == 0 {
		return nil
	}
	list, err := r.AllocFor(c, 4*(len(rest)+1))
	if err != nil {
		return err
	}
	for i, offset := range rest {
		list.Plus(4 * i).SetU32(uint32(offset))
	}
	(c.Table + layout.ClassRefList).SetLow(list)
	return nil
}
