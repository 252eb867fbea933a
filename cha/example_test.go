package cha_test

import (
	"fmt"

	"gvm/cha"
)

// A class of a language with single inheritance. A method is its name.
type class struct {
	super  *class
	vtable map[string]string // from a method that the class inherits to the one that it runs
}

func (c *class) IsInterface() bool         { return false }
func (c *class) IsAbstract() bool          { return false }
func (c *class) IsSubtypeOf(d *class) bool { return c != nil && (c == d || c.super.IsSubtypeOf(d)) }

func (c *class) Select(resolved string) (string, error) { return c.vtable[resolved], nil }

func (c *class) DirectSupertypes(visit func(*class) bool) {
	if c.super != nil {
		visit(c.super)
	}
}

func Example() {
	foo := &class{vtable: map[string]string{"Foo.f": "Foo.f", "Foo.g": "Foo.g"}}
	bar := &class{super: foo, vtable: map[string]string{"Foo.f": "Bar.f", "Foo.g": "Foo.g"}}

	var h cha.Hierarchy[*class, string]
	printAnswers := func() {
		fmt.Printf("leaf: %t, f: %q, g: %q\n", h.IsLeaf(foo), h.UniqueMethod(foo, "Foo.f"), h.UniqueMethod(foo, "Foo.g"))
	}
	h.Add(foo)
	printAnswers()
	h.Add(bar)
	printAnswers()
	h.Remove(map[*class]bool{bar: true})
	printAnswers()
	// Output:
	// leaf: true, f: "Foo.f", g: "Foo.g"
	// leaf: false, f: "", g: "Foo.g"
	// leaf: true, f: "Foo.f", g: "Foo.g"
}
