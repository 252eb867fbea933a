package lang

import (
	"strings"
	"sync"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// The library resolves modules and checks their consistency. The VM only records
// the outcome, to check access when it links.
func registerModules(n rt.Natives) {
	bind := n.Of("java/lang/Module")
	bind("defineModule0", rt.NotNull(new(moduleDefiner).defineModule, 0))
	bind("addReads0", newModuleNative(func(t *rt.Thread, from *model.Module, a rt.Args) { from.AddReads(t.Loaders.GetModule(a.Object(1))) }))
	bind("addExports0", rt.NotNull(newModuleNative(func(t *rt.Thread, from *model.Module, a rt.Args) {
		from.AddExports(readInternalName(t, a.Object(1)), t.Loaders.GetModule(a.Object(2)))
	}), 1, 2))
	bind("addExportsToAll0", newModuleNative(func(t *rt.Thread, from *model.Module, a rt.Args) {
		from.AddExportsToAll(readInternalName(t, a.Object(1)))
	}))
	bind("addExportsToAllUnnamed0", newModuleNative(func(t *rt.Thread, from *model.Module, a rt.Args) {
		from.AddExports(readInternalName(t, a.Object(1)), nil)
	}))
	n.Of("jdk/internal/loader/BootLoader")("setBootLoaderUnnamedModule0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		t.StopTheWorld(func() { t.Loaders.BindModule(t.VM.Boot.Unnamed, a.Object(0)) })
		return 0, nil
	})
}

func newModuleNative(f func(*rt.Thread, *model.Module, rt.Args)) rt.NativeFunc {
	return rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		m := t.Loaders.GetModule(a.Object(0))
		if m == nil {
			return 0, model.Errorf(model.IllegalArgumentException, "from_module is invalid")
		}
		f(t, m, a)
		return 0, nil
	}, 0)
}

// A moduleDefiner serializes module definitions, so that no two modules of a loader
// get the same package. No thread reaches a safepoint while it holds mu.
type moduleDefiner struct{ mu sync.Mutex }

func (d *moduleDefiner) defineModule(t *rt.Thread, a rt.Args) (_ heap.Value, err error) {
	l := t.Loaders.GetLoader(t.Fields.GetObject(a.Object(0), "loader"))
	name := t.Strings.ReadSymbol(t.Fields.GetObject(a.Object(0), "name"))
	if name != t.VM.JavaBase.Name || !l.IsBoot() {
		return 0, d.addModule(t, &model.Module{Name: name, Loader: l}, a)
	}
	// Other threads already load classes of java.base, and read its record. Each must
	// see either none of the definition or all of it.
	t.StopTheWorld(func() { err = d.addModule(t, t.VM.JavaBase, a) })
	return 0, err
}

// addModule initializes m from the arguments of defineModule0. It adds the packages
// last, since a class of one of them takes m as its module from then on.
func (d *moduleDefiner) addModule(t *rt.Thread, m *model.Module, a rt.Args) error {
	var packages []string
	for i := 0; a.Ref(4) != 0 && i < a.Ref(4).Len(); i++ {
		packages = append(packages, readInternalName(t, t.Handle(a.Ref(4).Elem(i))))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := checkPackages(m, packages); err != nil {
		return err
	}
	if !m.Loader.AddModule(m) {
		return model.Errorf(model.IllegalStateException, "Module %s is already defined", m.Name)
	}
	m.Open, m.Version, m.Location = a.Bool(1), t.Strings.ReadSymbol(a.Object(2)), t.Strings.Read(a.Object(3))
	t.Loaders.BindModule(m, a.Object(0))
	for _, pkg := range packages {
		m.Loader.AddPackage(pkg, m)
	}
	return nil
}

// checkPackages rejects a package that the loader has put elsewhere already.
func checkPackages(m *model.Module, packages []string) error {
	used := map[string]bool{}
	if !m.Loader.IsBoot() {
		for _, c := range m.Loader.DefinedClasses() {
			used[c.Package()] = true
		}
	}
	for _, pkg := range packages {
		switch owner := m.Loader.ModuleOf(pkg); {
		case !m.Loader.Privileged && (pkg == "java" || strings.HasPrefix(pkg, "java/")):
			return model.Errorf(model.IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s", m.Loader.Name, classfile.ExternalName(pkg))
		case owner.IsNamed() && owner != m:
			return model.Errorf(model.IllegalStateException, "Package %s for module %s is already in another module, %s, defined to the class loader", pkg, m.Name, owner.Name)
		case used[pkg]:
			return model.Errorf(model.IllegalStateException, "Package %s for module %s is already in the unnamed module defined to the class loader", pkg, m.Name)
		}
	}
	return nil
}
