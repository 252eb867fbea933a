package loader

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/startup/archive"
)

// Archive saves the classes, loaders and modules, or restores them into a system
// that has loaded nothing. Each class that is materialized is passed to finish.
func (s *System) Archive(a *archive.Archive, g *model.Graph, finish func(*model.Class)) error {
	g.Archive(a)
	err := s.Registry.Archive(a, g, model.ArchiveHooks{
		Find: func(c *model.Class) []byte {
			data, _ := s.Image.Find(c.Module.Name, c.Name+".class")
			return data
		},
		Injected: func(c *model.Class) []classfile.Member {
			injected, _ := getInjectedFields(c.Name)
			return injected
		},
		Finish: finish,
	})
	if err != nil {
		return err
	}
	hidden := s.hiddenClasses.Load()
	a.Int(&hidden)
	s.hiddenClasses.Store(hidden)
	a.Int(&s.maxVersion)
	for kind := range s.primitives {
		c := s.primitives[kind].Load()
		s.Registry.ArchiveClass(a, &c)
		s.primitives[kind].Store(c)
	}
	var linkers []*model.Method
	for _, m := range s.linkers.Range {
		linkers = append(linkers, m.(*model.Method))
	}
	a.List(&linkers, s.Registry.ArchiveInstance)
	for _, m := range linkers {
		s.linkers.Store(m.Name+m.Descriptor, m)
	}
	return nil
}
