package model

import (
	"cmp"
	"math/bits"
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

func (c *Class) inherit() {
	c.fieldsEnd = layout.HeaderSize
	if s := c.Super; s != nil {
		c.Depth, c.HasFinalizer, c.Shape = s.Depth+1, s.HasFinalizer, cmp.Or(c.Shape, s.Shape)
		c.AllInterfaces, c.fieldsEnd, c.refOffsets = slices.Clip(s.AllInterfaces), s.fieldsEnd, slices.Clip(s.refOffsets)
	}
	for _, direct := range c.Interfaces {
		known := c.AllInterfaces
		if slices.Contains(known, direct) {
			continue
		}
		c.AllInterfaces = append(c.AllInterfaces, direct)
		for _, i := range direct.AllInterfaces {
			if !slices.Contains(known, i) {
				c.AllInterfaces = append(c.AllInterfaces, i)
			}
		}
	}
}

// declareMembers creates the fields and methods of c from its class file and the injected fields, and
// computes the field offsets.
func (c *Class) declareMembers(injected []classfile.Member) {
	c.declareFields(injected)
	c.layOutFields()
	c.declareMethods()
}

func (c *Class) declareFields(injected []classfile.Member) {
	declared := len(c.File.Fields)
	c.Fields = make([]Field, declared+len(injected))
	for i := range c.Fields {
		f := &c.Fields[i]
		f.Class, f.Slot, f.Injected = c, i, i >= declared
		if f.Injected {
			f.Member.Member = &injected[i-declared]
		} else {
			f.Member.Member = &c.File.Fields[i]
		}
		f.Kind = classfile.KindOf(f.Descriptor)
	}
}

func (r *Registry) allocateStatics(c *Class) error {
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case !f.IsStatic():
		case f.Kind == classfile.Reference:
			f.Offset = int(r.GlobalHandles.New(c.Group, 0))
		default:
			a, err := r.AllocFor(c, f.Kind.Size())
			if err != nil {
				return err
			}
			f.Offset = int(a)
		}
	}
	return nil
}

// layOutFields assigns the offsets of instance fields. At each offset it puts the widest remaining
// field that needs no padding.
func (c *Class) layOutFields() {
	var bySize [4][]*Field
	remainingCount := 0
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.IsStatic() {
			log2 := f.Kind.Log2Size()
			bySize[log2] = append(bySize[log2], f)
			remainingCount++
		}
	}
	for remainingCount > 0 {
		log2 := min(bits.TrailingZeros(uint(c.fieldsEnd)), 3)
		for log2 >= 0 && len(bySize[log2]) == 0 {
			log2--
		}
		if log2 < 0 {
			c.fieldsEnd++
			continue
		}
		f := bySize[log2][0]
		bySize[log2], remainingCount = bySize[log2][1:], remainingCount-1
		f.Offset = c.fieldsEnd
		c.fieldsEnd += f.Kind.Size()
		if f.Kind == classfile.Reference && !(f.Name == "referent" && c.Is("java/lang/ref/Reference")) {
			c.refOffsets = append(c.refOffsets, f.Offset)
		}
	}
	c.Size = mem.AlignUp(c.fieldsEnd, layout.ObjectAlign)
}

func (c *Class) declareMethods() {
	c.Methods, c.methodHashes = make([]Method, len(c.File.Methods)), make([]methodHash, len(c.File.Methods))
	if len(c.Methods) > maxLinearSearchMethods {
		c.byName = make(map[nameAndType]*Method, len(c.Methods))
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Member, m.Version = Member{&c.File.Methods[i], c, i}, c.Original
		c.methodHashes[i] = hashMethod(m.Name, m.Descriptor)
		if c.byName != nil {
			c.byName[nameAndType{m.Name, m.Descriptor}] = m
		}
		if m.Name == "finalize" && m.Descriptor == "()V" && m.isVirtual() {
			code := m.Code()
			c.HasFinalizer = m.IsNative() || code != nil && bytecode.Op(code.Bytes[0]) != bytecode.Return
		}
	}
}

func (r *Registry) registerMethods(c *Class) error {
	records, err := r.AllocFor(c, len(c.Methods)*layout.MethodSize)
	for i := 0; i < len(c.Methods) && err == nil; i++ {
		r.register(&c.Methods[i], records.Plus(i*layout.MethodSize))
	}
	return err
}

func (r *Registry) register(m *Method, record mem.Addr) {
	m.ID, m.Record = r.newMethodID(), record
	(record + layout.MethodEntry).SetU64(uint64(r.CallStub))
	(record + layout.MethodID).SetU32(uint32(m.ID))
	r.methods.Set(m.ID, m)
}
