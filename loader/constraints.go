package loader

import (
	"slices"
	"strings"
	"sync"

	"gvm/internal/classes/model"
)

// constraints holds the loading constraints of JVMS 5.3.4, which require two loaders to resolve a name
// to the same class. Without them a call across loaders could break type safety.
type constraints struct {
	mu     sync.Mutex
	byName map[string][]*constraint
}

// A constraint is a set of loaders that must agree, and their class once one has it.
type constraint struct {
	loaders []*model.Loader
	class   *model.Class
}

func (cs *constraints) find(name string, l *model.Loader) *constraint {
	for _, c := range cs.byName[name] {
		if slices.Contains(c.loaders, l) {
			return c
		}
	}
	return nil
}

// record enters c in l if no constraint forbids it, and returns the class that l knows.
func (cs *constraints) record(l *model.Loader, c *model.Class) (*model.Class, error) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if existing := cs.find(c.Name, l); existing != nil && l.Find(c.Name) == nil {
		if existing.class != nil && existing.class != c {
			return nil, model.Errorf(model.LinkageError, "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was previously loaded by %s. (%s)",
				l.Name, c.KindName(), c, existing.class.KindName(), existing.class.Loader.Name, model.DescribeModulesAndParents(existing.class))
		}
		existing.class = c
	}
	return l.Record(c), nil
}

// addForDescriptor adds a constraint between a and b for each class in descriptor. It returns the name
// of the first class that violates its constraint, or "".
func (cs *constraints) addForDescriptor(descriptor string, a, b *model.Loader) string {
	if a == b || a.Reflective || b.Reflective {
		return ""
	}
	for {
		_, rest, found := strings.Cut(descriptor, "L")
		if !found {
			return ""
		}
		var name string
		name, descriptor, _ = strings.Cut(rest, ";")
		// Only the JDK's own loaders can define these.
		if !strings.HasPrefix(name, "java/") && !cs.merge(name, a, b) {
			return name
		}
	}
}

func (cs *constraints) merge(name string, a, b *model.Loader) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	of := func(l *model.Loader) *constraint {
		if c := cs.find(name, l); c != nil {
			return c
		}
		return &constraint{[]*model.Loader{l}, l.Find(name)}
	}
	ca, cb := of(a), of(b)
	if ca == cb || a.Find(name) != nil && a.Find(name) == b.Find(name) {
		return true
	}
	if ca.class != nil && cb.class != nil && ca.class != cb.class {
		return false
	}
	merged := &constraint{slices.Concat(ca.loaders, cb.loaders), ca.class}
	if merged.class == nil {
		merged.class = cb.class
	}
	if cs.byName == nil {
		cs.byName = map[string][]*constraint{}
	}
	cs.byName[name] = append(slices.DeleteFunc(cs.byName[name], func(c *constraint) bool { return c == ca || c == cb }), merged)
	return true
}

// RemoveDeadConstraints removes the loaders for which isDead holds, and their classes, from all
// constraints.
func (s *System) RemoveDeadConstraints(isDead func(*model.Loader) bool) {
	cs := &s.constraints
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for name, list := range cs.byName {
		list = slices.DeleteFunc(list, func(c *constraint) bool {
			if c.class != nil && isDead(c.class.Loader) {
				c.class = nil
			}
			c.loaders = slices.DeleteFunc(c.loaders, isDead)
			return len(c.loaders) < 2
		})
		cs.byName[name] = list
		if len(list) == 0 {
			delete(cs.byName, name)
		}
	}
}
