package model

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"gvm/internal/memory/heap"
)

// Loader is the VM's record of a class loader.
type Loader struct {
	Object  heap.Handle // the java.lang.ClassLoader; Null for the boot loader
	Group   heap.Group
	Name    string // as error messages give it: 'app'
	Unnamed *Module

	Builtin    bool // the boot, platform or application loader
	Privileged bool // the boot or platform loader
	Reflective bool // defines only the accessors that reflection generates
	Parent     *Loader

	archived archivedClassIndex

	mu       sync.RWMutex
	classes  map[string]*Class // those it has defined or initiated
	packages map[string]*Module
	modules  []*Module // the named ones
}

// NewLoader returns a loader with no classes.
func NewLoader(object heap.Handle, group heap.Group, name string) *Loader {
	l := &Loader{Object: object, Group: group, Name: name, classes: map[string]*Class{}, packages: map[string]*Module{}}
	l.Unnamed = &Module{Loader: l, Open: true}
	return l
}

// IsBoot reports whether l is the bootstrap loader.
func (l *Loader) IsBoot() bool { return l.Object == heap.Null }

// Find returns the class that l has loaded under name, or nil.
func (l *Loader) Find(name string) *Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.find(name)
}

func (l *Loader) find(name string) *Class {
	if c := l.classes[name]; c != nil {
		return c
	}
	return l.archived.find(name)
}

// Record makes l an initiating loader of c, unless it knows another class of
// that name; it returns the class that l knows.
func (l *Loader) Record(c *Class) *Class {
	l.mu.Lock()
	defer l.mu.Unlock()
	if known := l.find(c.Name); known != nil {
		return known
	}
	l.classes[c.Name] = c
	return c
}

// ModuleOf returns the module of one of l's packages.
func (l *Loader) ModuleOf(pkg string) *Module {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if m := l.packages[pkg]; m != nil {
		return m
	}
	return l.Unnamed
}

// DefinedClasses returns the classes that l has defined, other than hidden ones.
func (l *Loader) DefinedClasses() (defined []*Class) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	defined = l.archived.list()
	for _, c := range l.classes {
		if c.Loader == l {
			defined = append(defined, c)
		}
	}
	return defined
}

// AddModule fails if l has a module of that name already.
func (l *Loader) AddModule(m *Module) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.ContainsFunc(l.modules, func(other *Module) bool { return other.Name == m.Name }) {
		return false
	}
	l.modules = append(l.modules, m)
	return true
}

// AddPackage puts a package in a module of l.
func (l *Loader) AddPackage(pkg string, m *Module) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.packages[pkg] = m
}

// Module is the VM's record of a module: enough to check access (JVMS 5.3.6).
type Module struct {
	Object            heap.Handle // the java.lang.Module, once there is one
	Name              string      // empty if unnamed
	Version, Location string
	Loader            *Loader
	Open              bool

	mu     sync.RWMutex
	grants map[grant]bool
}

// A grant is that a module reads another (pkg is empty), or exports a package to it.
type grant struct {
	pkg           string
	to            *Module // nil for all unnamed modules
	isUnqualified bool
}

func (m *Module) IsNamed() bool { return m.Name != "" }

// AddReads lets m read other; nil stands for all unnamed modules.
func (m *Module) AddReads(other *Module) { m.add(grant{to: other}) }

// AddExports exports a package to one module; nil stands for all unnamed ones.
func (m *Module) AddExports(pkg string, to *Module) { m.add(grant{pkg: pkg, to: to}) }

// AddExportsToAll exports a package without qualification.
func (m *Module) AddExportsToAll(pkg string) { m.add(grant{pkg: pkg, isUnqualified: true}) }

func (m *Module) add(g grant) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.grants == nil {
		m.grants = map[grant]bool{}
	}
	m.grants[g] = true
}

// RemoveDeadGrants drops the grants to modules whose loaders have died.
func (m *Module) RemoveDeadGrants(isDead func(*Loader) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.grants, func(g grant, _ bool) bool { return g.to != nil && isDead(g.to.Loader) })
}

func (m *Module) hasGrant(pkg string, to *Module) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.grants[grant{pkg: pkg, isUnqualified: true}] || m.grants[grant{pkg: pkg, to: to}] || !to.IsNamed() && m.grants[grant{pkg: pkg}]
}

// Reads reports whether m reads other.
func (m *Module) Reads(other *Module) bool {
	return m == other || !m.IsNamed() || other.Name == "java.base" || m.hasGrant("", other)
}

// Exports reports whether m exports a package to another module.
func (m *Module) Exports(pkg string, to *Module) bool {
	return m == to || m.Open || m.hasGrant(pkg, to)
}

// String is "module java.base" or "unnamed module", as error messages say it.
func (m *Module) String() string {
	if m.IsNamed() {
		return "module " + m.Name
	}
	return "unnamed module"
}

// DescribeModules names the modules and loaders of a and b, for error messages.
func DescribeModules(a, b *Class) string {
	if a.Module == b.Module {
		return a.String() + " and " + b.String() + " are in " + a.describeModule()
	}
	return a.String() + " is in " + a.describeModule() + "; " + b.String() + " is in " + b.describeModule()
}

// DescribeModulesAndParents is Whereabouts with the parent of each loader that is not built in.
func DescribeModulesAndParents(classes ...*Class) string {
	descriptions := make([]string, len(classes))
	for i, c := range classes {
		descriptions[i] = c.String() + " is in " + c.describeModule()
		if !c.Loader.Builtin {
			descriptions[i] += ", parent loader " + c.Loader.Parent.Name
		}
	}
	return strings.Join(descriptions, "; ")
}

func (c *Class) describeModule() string { return c.Module.String() + " of loader " + c.Loader.Name }
