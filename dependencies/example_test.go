package dependencies_test

import (
	"fmt"
	"path"
	"strings"

	"gvm/cha"
	"gvm/dependencies"
)

// A class is the names of its superclasses and then its own. Each overrides the one method.
type class string

func (class) IsInterface() bool { return false }
func (class) IsAbstract() bool  { return false }
func (class) IsFinal() bool     { return false }

func (c class) Select(string) (string, error) { return path.Base(string(c)) + ".f", nil }
func (c class) IsSubtypeOf(d class) bool      { return strings.HasPrefix(string(c)+"/", string(d)+"/") }

func (c class) DirectSupertypes(visit func(class) bool) {
	if super := path.Dir(string(c)); super != "." {
		visit(class(super))
	}
}

func (c class) EachSupertype(visit func(class) bool) {
	for c != "." && visit(c) {
		c = class(path.Dir(string(c)))
	}
}

func Example() {
	var loaded cha.Hierarchy[class, string]
	var index dependencies.Index[class, string]
	loaded.Add("Foo")

	// A compiler asks, and its code is installed with what it has assumed.
	const code dependencies.Dependent = 7
	recorder := dependencies.Recorder[class, string]{Hierarchy: &loaded}
	fmt.Println("inline", recorder.UniqueMethod("Foo", "Foo.f"))
	index.Add(code, recorder.Recorded())

	for _, c := range []class{"Unrelated", "Foo/Bar"} {
		loaded.Add(c)
		for _, f := range index.BrokenBy(c) {
			fmt.Printf("%s breaks %s of %s in code %d\n", c, f.Dependency.Kind, f.Dependency.Method, f.Dependent)
		}
	}
	// Output:
	// inline Foo.f
	// Foo/Bar breaks unique_concrete_method of Foo.f in code 7
}
