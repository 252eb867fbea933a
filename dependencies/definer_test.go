package dependencies_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/testsupport/jittest"
)

// A classDefiner makes the VM's classes for specs.
type classDefiner struct {
	registry   *model.Registry
	loaders    [2]*model.Loader
	object     *spec
	classCount int
}

func newClassDefiner(t testing.TB) *classDefiner {
	definer := &classDefiner{registry: jittest.New(t).Registry, object: &spec{pkg: "java/lang"}}
	for i := range definer.loaders {
		definer.loaders[i] = model.NewLoader(definer.registry.GlobalHandles.New(heap.Strong, 0), heap.Strong, fmt.Sprint(i))
	}
	if err := definer.define(definer.object); err != nil {
		t.Fatal(err)
	}
	return definer
}

func (definer *classDefiner) define(s *spec) error {
	definer.classCount++
	c := &model.Class{
		Name: fmt.Sprint(s.pkg, "/C", definer.classCount), Flags: s.flags, Loader: definer.loaders[s.loader], Group: heap.Strong,
		Primitive: classfile.Reference, File: &classfile.Class{Major: classfile.Java17, Pool: new(classfile.Pool)},
	}
	for _, name := range slices.Sorted(maps.Keys(s.methods)) {
		c.File.Methods = append(c.File.Methods, classfile.Member{Flags: s.methods[name], Name: name, Descriptor: "()V"})
	}
	if s.super != nil {
		c.Super = s.super.class
	}
	for _, i := range s.interfaces {
		c.Interfaces = append(c.Interfaces, i.class)
	}
	c.Original, s.class = &model.Version{Class: c, File: c.File}, c
	return definer.registry.Add(c, nil)
}

func (s *spec) String() string {
	text := fmt.Sprintf("%s %s (flags %#x, loader %d) extends %v", s.class.KindName(), s.class, s.flags, s.loader, s.class.Super)
	return fmt.Sprintf("%s implements %v %#x\n", text, s.class.Interfaces, s.methods)
}
