package model

import (
	"slices"
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// A Version is one class file of a class, with its run-time constant pool (JVMS 5.1).
// A class has only its original, unless an agent redefines it.
//
// Redefinition changes nothing that exists. It makes a successor for each method,
// which shares the method's record. So vtables, inline caches, resolved constants and
// method handles, which all lead to the record, need no clearing; and a running frame
// goes on with the body and the constants that it began with.
type Version struct {
	*Class
	File *classfile.Class
	// Bytes are what a retransformation starts from.
	Bytes []byte

	constants  []atomic.Pointer[constantChunk]
	decode     sync.Once
	bootstraps []classfile.Bootstrap
	extension  atomic.Pointer[poolExtension] // only the original has one
}

// NewVersion returns a version of c in which nothing is resolved.
func NewVersion(c *Class, file *classfile.Class, bytes []byte) *Version {
	return &Version{Class: c, File: file, Bytes: bytes, constants: make([]atomic.Pointer[constantChunk], file.Pool.Len()/chunkSize+1)}
}

// Most of a pool is never resolved, so its resolution slots are allocated in chunks, on demand.
type constantChunk [chunkSize]atomic.Pointer[Resolved]

const chunkSize = 16

// Constant holds what a constant pool entry has resolved to.
func (v *Version) Constant(i classfile.Index) *atomic.Pointer[Resolved] {
	return &loadOrCreate(&v.constants[i/chunkSize])[i%chunkSize]
}

// Known returns what an entry has resolved to without an error, or nil. It takes no lock and does not allocate.
func (v *Version) Known(i classfile.Index) *Resolved {
	if chunk := v.constants[i/chunkSize].Load(); chunk != nil {
		if known := chunk[i%chunkSize].Load(); known != nil && known.Err == nil {
			return known
		}
	}
	return nil
}

// Bootstraps returns the BootstrapMethods attribute, decoded once.
func (v *Version) Bootstraps() []classfile.Bootstrap {
	v.decode.Do(func() { v.bootstraps = v.File.BootstrapMethods() })
	return v.bootstraps
}

// MayHaveSubroutines reports whether the file is old enough for jsr (JVMS 4.9.1).
func (v *Version) MayHaveSubroutines() bool { return v.File.Major < classfile.Java7 }

// Newest returns the version that calls run.
func (c *Class) Newest() *Version {
	if v := c.redefined.Load(); v != nil {
		return v
	}
	return c.Original
}

// Current returns the method whose body a call of m runs.
func (m *Method) Current() *Method {
	if newest := m.newest.Load(); newest != nil {
		return newest
	}
	return m
}

// IsObsolete reports whether m has been redefined.
func (m *Method) IsObsolete() bool { return m.newest.Load() != nil }

// EachMethodVersion visits the methods of c, and all successors that they have had.
func (c *Class) EachMethodVersion(visit func(*Method) bool) {
	for i := range c.Methods {
		if !visit(&c.Methods[i]) {
			return
		}
	}
	for _, m := range c.successors {
		if !visit(m) {
			return
		}
	}
}

// A Redefinition is a version that has been checked, and is not yet installed.
type Redefinition struct {
	*Version
	successors []*Method
}

// NewRedefinition makes the methods of v, which must declare the same ones as its class.
func NewRedefinition(v *Version) (*Redefinition, error) {
	d := &Redefinition{Version: v}
	for i := range v.File.Methods {
		declared := &v.File.Methods[i]
		original := v.DeclaredMethod(declared.Name, declared.Descriptor)
		if original.IsNative() || original.IsAbstract() {
			continue
		}
		m := &Method{Member: Member{declared, v.Class, original.Slot}, Version: v, Record: original.Record}
		m.Instrumented = v.Loader.IsBoot() && (original.Instrumented || !m.hasBodyOf(original.Member.Member, original.Pool()))
		m.Replaced = original.Replaced && !m.Instrumented
		if m.Replaced && !original.IsObsolete() {
			continue // nearly all compiled code depends on Object's constructor
		}
		if err := m.Prepare(); err != nil {
			return nil, Errorf(VerifyError, "%s: %v", m, err)
		}
		d.successors = append(d.successors, m)
	}
	return d, nil
}

// MarkInstrumented sets Instrumented on the methods of c that an agent has changed while
// c was loading. The agent was given the file original.
func (c *Class) MarkInstrumented(original *classfile.Class) {
	for i := range c.Methods {
		m := &c.Methods[i]
		index := slices.IndexFunc(original.Methods, func(o classfile.Member) bool { return o.Name == m.Name && o.Descriptor == m.Descriptor })
		m.Instrumented = index < 0 || !m.hasBodyOf(&original.Methods[index], original.Pool)
	}
}

// hasBodyOf reports whether m's bytecode is equivalent to that of original, whose constants are in pool.
func (m *Method) hasBodyOf(original *classfile.Member, pool *classfile.Pool) bool {
	originalCode, code := original.Code(), m.Code()
	if originalCode == nil || code == nil {
		return originalCode == code
	}
	return bytecode.AreEquivalent(originalCode, code, pool, m.Pool())
}

// Redefine installs d. The world must be stopped.
func (r *Registry) Redefine(d *Redefinition) {
	c := d.Class
	c.redefined.Store(d.Version)
	r.AddFootprint(c, d.Version.estimateGoHeapSize())
	for _, m := range d.successors {
		m.ID = r.newMethodID()
		r.methods.Set(m.ID, m)
		m.SetEntry(r.CallStub)
		c.Methods[m.Slot].newest.Store(m)
	}
	for _, old := range c.successors {
		old.newest.Store(c.Methods[old.Slot].Current())
	}
	c.successors = append(c.successors, d.successors...)
}
