package loader

import (
	"fmt"
	"slices"
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// Definition is a request to make a class from bytes (JVMS 5.3.5).
type Definition struct {
	Name   string // the name that it must have, if any; a hidden class is given it
	Bytes  []byte // must never change afterwards
	Source string
	Domain heap.Handle // its ProtectionDomain, which agents are shown

	Hidden     bool
	Strong     bool         // a hidden class lives as long as its loader
	NestHost   *model.Class // of a hidden class, or nil
	Privileged bool
	Generated  bool // by the VM, so it is not verified

	// Finish, if set, completes the mirror before another thread can find the class.
	Finish func(*model.Class)

	rewritten      bool // by an agent
	allowDuplicate bool // if another thread defines it first, Define returns that class
}

// Define makes a class and, unless it is hidden, enters it in l.
func (r *Resolver) Define(l *model.Loader, d Definition) (*model.Class, error) {
	c, err := r.define(l, d)
	if err != nil {
		r.permanentFiles.recordFailure(d.Bytes)
	}
	return c, err
}

func (r *Resolver) define(l *model.Loader, d Definition) (_ *model.Class, err error) {
	c := &model.Class{
		Loader: l, Group: l.Group, Primitive: classfile.Reference, Source: d.Source,
		Hidden: d.Hidden, Generated: d.Generated, Privileged: l.Privileged || d.Privileged,
		Trusted: l.IsBoot() || l.Reflective || l.Builtin && strings.HasPrefix(d.Source, "jrt:") ||
			d.Generated && d.NestHost != nil && d.NestHost.Trusted,
	}
	bytes, base, err := r.env.Transform(l, d)
	if err != nil {
		return nil, err
	}
	untransformed := d.Bytes
	d.Bytes, d.rewritten = bytes, len(bytes) > 0 && (len(d.Bytes) == 0 || &bytes[0] != &d.Bytes[0])
	if err := r.parse(c, d); err != nil {
		return nil, err
	}
	c.Original = model.NewVersion(c, c.File, base)
	c.Module = l.ModuleOf(c.Package())
	if d.Hidden {
		c.Name = fmt.Sprintf("%s+0x%016x", c.Name, r.hiddenClasses.Add(1))
		if !d.Strong {
			c.Group = r.Registry.GlobalHandles.NewGroup()
			defer func() {
				if err != nil {
					r.Registry.GlobalHandles.FreeEmptyGroup(c.Group)
				}
			}()
		}
		if d.NestHost != nil {
			c.NestHost.Store(d.NestHost)
		} else {
			c.NestHost.Store(c)
		}
	}

	self := definition{l, c.Name, c.Group}
	if slices.Contains(r.defining, self) || c.File.Super == c.Name || slices.Contains(c.File.Interfaces, c.Name) {
		return nil, &model.Error{Class: model.ClassCircularityError, Message: c.Name}
	}
	r.defining = append(r.defining, self)
	defer func() { r.defining = r.defining[:len(r.defining)-1] }()
	if err := r.loadSupertypes(c); err != nil {
		return nil, err
	}
	if err := r.create(c); err != nil {
		return nil, err
	}
	if d.rewritten && strings.HasPrefix(d.Source, "jrt:") && l.IsBoot() {
		original, _ := classfile.Parse(untransformed) // the JDK's own files are well formed
		c.MarkInstrumented(original)
	}
	if d.Finish != nil {
		d.Finish(c)
	}
	if !d.Hidden {
		known, err := r.record(l, c)
		if known != c {
			r.Registry.Discard(c)
			if err == nil && !d.allowDuplicate {
				err = model.Errorf(model.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
					l.Name, c.KindName(), c, model.DescribeModulesAndParents(known))
			}
			return known, err
		}
	}
	r.env.Loaded(c)
	r.RecordUse(c)
	return c, nil
}

// create gives c its tables and its mirror.
func (r *Resolver) create(c *model.Class) error {
	var injected []classfile.Member
	if c.Loader.IsBoot() && c.File != nil {
		injected, c.Shape = getInjectedFields(c.Name)
	}
	err := r.allocateMetadata(func() error { return r.Registry.Add(c, injected) })
	if err != nil {
		return err
	}
	err = r.env.Define(c)
	if err != nil {
		r.Registry.Discard(c)
	}
	return err
}
