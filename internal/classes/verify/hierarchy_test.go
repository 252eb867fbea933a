package verify_test

import (
	"errors"
	"path"
	"slices"

	cf "gvm/classfile"
	"gvm/internal/classes/verify"
)

// A hierarchy is java.base and the class under test.
type hierarchy struct {
	read           func(name string) []byte
	classUnderTest *cf.Class
	loaded         map[string]*loadedClass
	requested      []string
}

type loadedClass struct {
	file  *cf.Class
	super verify.Type
}

var errNotFound = errors.New("class not found")

func (h *hierarchy) verify(classUnderTest *cf.Class) error {
	h.classUnderTest, h.loaded, h.requested = classUnderTest, map[string]*loadedClass{}, nil
	return verify.Class(classUnderTest, h)
}

func (h *hierarchy) Lookup(name string, _ *cf.Member) (verify.Type, error) {
	if name != h.classUnderTest.Name {
		h.requested = append(h.requested, name)
	}
	return h.load(name)
}

func (h *hierarchy) load(name string) (_ verify.Type, err error) {
	if c, seen := h.loaded[name]; c != nil {
		return c, nil
	} else if seen { // missing or circular
		return nil, errNotFound
	}
	h.loaded[name] = nil
	c := &loadedClass{file: h.classUnderTest}
	if name != h.classUnderTest.Name {
		c.file, err = cf.Parse(h.read(name))
		if err != nil {
			return nil, errNotFound
		}
	}
	if c.file.Super != "" {
		c.super, err = h.load(c.file.Super)
		if err != nil {
			return nil, err
		}
	}
	h.loaded[name] = c
	return c, nil
}

func (c *loadedClass) Name() string       { return c.file.Name }
func (c *loadedClass) IsInterface() bool  { return c.file.Flags.Has(cf.AccInterface) }
func (c *loadedClass) Super() verify.Type { return c.super }

func (c *loadedClass) SamePackage(other verify.Type) bool {
	return path.Dir(c.Name()) == path.Dir(other.Name())
}

func (c *loadedClass) Declared(name, descriptor string) (cf.Flags, bool) {
	for _, m := range slices.Concat(c.file.Fields, c.file.Methods) {
		if m.Name == name && m.Descriptor == descriptor {
			return m.Flags, true
		}
	}
	return 0, false
}
