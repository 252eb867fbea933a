package opt

import (
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// testSymbols are the classes that the graphs in testdata name:
//
//	class Foo { int x, y; Object ref; Foo next; }
//	class T { ... any method ... }
//
// and the arrays of those and of the primitive types.
type testSymbols struct {
	t        *testing.T
	registry *model.Registry
	loader   *model.Loader
	classes  map[string]*model.Class
}

func newTestSymbols(t *testing.T) *testSymbols {
	space, err := layout.Reserve(mem.MB, mem.MB)
	if err != nil {
		t.Fatal(err)
	}
	registry := model.NewRegistry(mem.NewPool(space.Metadata), heap.NewGlobalHandles(space.GlobalHandles))
	s := &testSymbols{t, registry, model.NewLoader(registry.GlobalHandles.New(heap.Strong, 0), heap.Strong, "test"), map[string]*model.Class{}}
	s.defineClass("Object")
	s.defineClass("T")
	s.defineClass("Foo", "x I", "y I", "ref LObject;", "next LFoo;")
	for kind := classfile.Boolean; kind < classfile.Reference; kind++ {
		s.define(kind.String(), &model.Class{Primitive: kind})
	}
	return s
}

func (s *testSymbols) defineClass(name string, fields ...string) {
	file := &classfile.Class{Major: classfile.Java17, Pool: new(classfile.Pool)}
	for _, field := range fields {
		name, descriptor, _ := strings.Cut(field, " ")
		file.Fields = append(file.Fields, classfile.Member{Name: name, Descriptor: descriptor})
	}
	class := &model.Class{Primitive: classfile.Reference, Super: s.classes["Object"], File: file}
	class.Original = &model.Version{Class: class, File: file}
	s.define(name, class)
}

func (s *testSymbols) define(name string, class *model.Class) {
	class.Name, class.Loader, s.classes[name] = name, s.loader, class
	if err := s.registry.Add(class, nil); err != nil {
		s.t.Fatal(err)
	}
}

func (s *testSymbols) FindClass(name string) *model.Class {
	componentName, isArray := strings.CutSuffix(name, "[]")
	if isArray && s.classes[name] == nil && s.FindClass(componentName) != nil {
		array := &model.Class{Primitive: classfile.Reference, Super: s.classes["Object"], Component: s.FindClass(componentName), Shape: layout.ShapeRefArray}
		if array.Component.IsPrimitive() {
			array.Shape = layout.ShapePrimitiveArray
		}
		s.define(name, array)
	}
	return s.classes[name]
}

func (s *testSymbols) FindField(name string) *model.Field {
	return s.classes["Foo"].DeclaredField(strings.TrimPrefix(name, "Foo."), "")
}

func (s *testSymbols) FindMethod(name string) *model.Method {
	return &model.Method{Member: model.Member{Member: &classfile.Member{Name: strings.TrimPrefix(name, "T::")}, Class: s.classes["T"]}}
}
