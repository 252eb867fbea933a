package snapshot

import (
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/runtime/rt"
	"gvm/internal/startup/archive"
)

// propertyDependencies holds the conditions under which the result of a preinitialized class is valid.
//
// A program may set java.locale.providers before it first formats a number. So LocaleProviderAdapter,
// whose initializer reads that property, is saved with its static fields assigned but in the state
// Linked. At its first use the initializer is skipped if the property is unchanged, and otherwise runs
// again.
type propertyDependencies map[model.ClassID]propertyDependency

// A propertyDependency lists the system properties that one initializer has read, directly or through
// other initializers.
type propertyDependency struct {
	properties []propertyValue
	uses       []model.ClassID // classes with property dependencies that it initializes
}

// A propertyValue is the value that a system property had when it was read.
type propertyValue struct {
	name, value string
	isSet       bool
}

func readPropertyValue(t *rt.Thread, name string) (propertyValue, error) {
	value, err := getProperty(t, name)
	return propertyValue{name, t.Strings.Read(value), value.Ref() != 0}, err
}

// add records that the initializer of reader has read properties during the initialization of c.
// reader may be c.
func (all propertyDependencies) add(c, reader *model.Class, properties ...propertyValue) {
	p := all[c.ID]
	for _, r := range properties {
		if !slices.Contains(p.properties, r) {
			p.properties = append(p.properties, r)
		}
	}
	if reader != c && !slices.Contains(p.uses, reader.ID) {
		p.uses = append(p.uses, reader.ID)
	}
	all[c.ID] = p
}

// CanSkipInitializer implements [rt.Preinitializer].
func (all propertyDependencies) CanSkipInitializer(t *rt.Thread, c *model.Class) (bool, error) {
	p, preinitialized := all[c.ID]
	for _, saved := range p.properties {
		if current, err := readPropertyValue(t, saved.name); current != saved || err != nil {
			clearStatics(c)
			return false, err
		}
	}
	for _, used := range p.uses {
		if err := t.Initialize(t.Registry.Class(used)); err != nil {
			return false, err
		}
	}
	return preinitialized, nil
}

func clearStatics(c *model.Class) {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			f.Set(0, 0)
		}
	}
}

func (all *propertyDependencies) archive(a *archive.Archive) {
	a.Map((*map[model.ClassID]propertyDependency)(all), func(class *model.ClassID, p *propertyDependency) {
		a.Int(class)
		a.List(&p.uses, (*archive.Archive).Int)
		a.List(&p.properties, func(a *archive.Archive, r *propertyValue) {
			a.String(&r.name, &r.value)
			a.Bool(&r.isSet)
		})
	})
}
