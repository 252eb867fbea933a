package loader

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// FindBoot returns a class of the boot loader, or nil if it has none of that name.
func (r *Resolver) FindBoot(name string) (*model.Class, error) {
	if c := r.Boot.Find(name); c != nil {
		return c, nil
	}
	data, source := r.findBootFile(name)
	if data == nil {
		return nil, nil
	}
	return r.Define(r.Boot, Definition{Name: name, Bytes: data, Source: source, allowDuplicate: true})
}

func (s *System) findBootFile(name string) (data []byte, source string) {
	file := name + ".class"
	module := s.findBootModule(model.PackageOf(name))
	if !module.IsNamed() {
		data, source, _ = s.Append.Find(file)
		return data, source
	}
	if patch := s.Patches[module.Name]; patch != nil {
		if data, source, ok := patch.Find(file); ok {
			return data, source
		}
	}
	data, _ = s.Image.Find(module.Name, file)
	return data, "jrt:/" + module.Name
}

// findBootModule returns the boot loader's module for pkg. It finds java.base in the image before the
// library has defined it.
func (s *System) findBootModule(pkg string) *model.Module {
	m := s.Boot.ModuleOf(pkg)
	if !m.IsNamed() && s.JavaBase.Object == heap.Null && s.Image.ModuleOf(pkg) == s.JavaBase.Name {
		m = s.JavaBase
		s.Boot.AddPackage(pkg, m)
	}
	return m
}
