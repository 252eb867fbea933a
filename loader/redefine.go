package loader

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// Redefinition checks that bytes differ from c in method bodies alone, and verifies
// them. A later retransformation will start from base.
func (r *Resolver) Redefinition(c *model.Class, bytes, base []byte) (*model.Redefinition, error) {
	parsed := &model.Class{Loader: c.Loader}
	if err := r.parse(parsed, Definition{Name: c.Name, Bytes: bytes}); err != nil {
		return nil, err
	}
	if change := findSchemaChange(c.File, parsed.File); change != "" {
		return nil, model.Errorf(model.UnsupportedOperationException, "class redefinition failed: attempted to %s", change)
	}
	if err := r.Link(c); err != nil {
		return nil, err
	}
	version := model.NewVersion(c, parsed.File, base)
	if err := r.verifyVersion(version); err != nil {
		return nil, err
	}
	return model.NewRedefinition(version)
}

// findSchemaChange returns HotSpot's description of the first unsupported difference between old and
// updated, or "".
func findSchemaChange(old, updated *classfile.Class) string {
	switch {
	case old.Super != updated.Super || !slices.Equal(old.Interfaces, updated.Interfaces):
		return "change superclass or interfaces"
	case old.Flags != updated.Flags:
		return "change the class modifiers"
	case !slices.Equal(listClassRelations(old), listClassRelations(updated)):
		return "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute"
	case !slices.EqualFunc(old.Fields, updated.Fields, func(f, g classfile.Member) bool {
		return f.Flags == g.Flags && f.Name == g.Name && f.Descriptor == g.Descriptor
	}):
		return "change the schema (add/remove fields)"
	}
	declared := map[[2]string]classfile.Flags{}
	for _, m := range old.Methods {
		declared[[2]string{m.Name, m.Descriptor}] = m.Flags
	}
	for _, m := range updated.Methods {
		if flags, ok := declared[[2]string{m.Name, m.Descriptor}]; !ok {
			return "add a method"
		} else if flags != m.Flags {
			return "change method modifiers"
		}
	}
	if len(updated.Methods) < len(old.Methods) {
		return "delete a method"
	}
	return ""
}

// listClassRelations returns the nest, permitted subclasses and record components of file in a
// comparable form.
func listClassRelations(file *classfile.Class) (relations []string) {
	add := func(role string, classes ...classfile.Index) {
		for _, i := range classes {
			if i != 0 {
				relations = append(relations, role+file.Pool.ClassName(i))
			}
		}
	}
	permitted, _ := file.PermittedSubclasses()
	add("permits ", permitted...)
	add("host ", file.NestHost())
	add("member ", file.NestMembers()...)
	slices.Sort(relations)
	components, _ := file.RecordComponents()
	for _, c := range components {
		relations = append(relations, c.Name, c.Descriptor)
	}
	return relations
}
