package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// A variable is anything in scope that has a value: a local, a parameter, or a field or element of one.
type variable struct {
	name       string
	typ        javaType
	isReadOnly bool
	isCounter  bool       // of a loop
	bounds     interval   // of a counter, in all but the late rounds
	types      []javaType // of a variable whose class varies: those that some of its values have
}

// An interval includes both its ends.
type interval struct{ minimum, maximum int }

// A parameter is a variable with the argument that the program's run method passes for it.
type parameter struct {
	variable
	argument string
	isFixed  bool // the method relies on argument, so every caller passes it
}

// A methodBody is the state of the method being written.
type methodBody struct {
	text       strings.Builder
	indent     int
	result     javaType
	parameters []parameter
	locals     []variable // those in scope
	loopLabels []string
	budget     int // statements left
	grammar    grammar
}

func (b *methodBody) writeLine(format string, args ...any) {
	fmt.Fprintf(&b.text, strings.Repeat("    ", b.indent)+format+"\n", args...)
}

// writeBlock writes head, and braces around the scope that writeBody fills.
func (b *methodBody) writeBlock(head string, writeBody func()) {
	outerCount := len(b.locals)
	b.writeLine("%s {", head)
	b.indent++
	writeBody()
	b.indent--
	b.writeLine("}")
	b.locals = b.locals[:outerCount]
}

// listVariables returns the variables in scope that match, oldest first.
func (b *methodBody) listVariables(matches func(variable) bool) []variable {
	var all []variable
	for _, p := range b.parameters {
		all = append(all, p.variable)
	}
	return slices.DeleteFunc(append(all, b.locals...), func(v variable) bool { return !matches(v) })
}

// pickVariable picks a variable in scope that matches, with a bias to recent ones.
func (g *generator) pickVariable(matches func(variable) bool) (variable, bool) {
	found := g.listVariables(matches)
	if len(found) == 0 {
		return variable{}, false
	}
	return found[max(g.IntN(len(found)), g.IntN(len(found)))], true
}

func (g *generator) pickCounter() (variable, bool) {
	return g.pickVariable(func(v variable) bool { return v.isCounter && v.typ == "int" })
}

func (g *generator) createName(prefix string) string {
	g.nameCount++
	return fmt.Sprint(prefix, g.nameCount)
}

// writeLocal declares a local, and returns its name. No other statement picks it.
func (g *generator) writeLocal(t javaType, value string) string {
	name := g.createName("v")
	g.writeLine("%s %s = %s;", t, name, value)
	return name
}

// declareVariable declares a local that later statements may pick.
func (g *generator) declareVariable(t javaType, value string) variable {
	v := variable{name: g.writeLocal(t, value), typ: t}
	g.locals = append(g.locals, v)
	return v
}

// addParameter gives the current method a read-only parameter, and returns its name.
func (g *generator) addParameter(t javaType, argument string) string {
	v := variable{name: g.createName("p"), typ: t, isReadOnly: true}
	g.parameters = append(g.parameters, parameter{v, argument, true})
	return v.name
}

// addMember adds a declaration to the program's class.
func (g *generator) addMember(format string, args ...any) {
	fmt.Fprintf(&g.members, "    "+format+"\n", args...)
}

// addField adds a static field, whose final value is part of the program's result, and returns its name.
// A field that only the class initializer assigns is a constant to the compiler; most are not.
func (g *generator) addField(t javaType, value string) string {
	name := g.createName("field")
	g.addMember(pick(g, "static %s %s = %s;", "static %s %s; { %[2]s = %s; }", "static %s %s; { %[2]s = %s; }"), t, name, value)
	g.fields = append(g.fields, name)
	return name
}

// addConstant adds a static final field, and returns its name.
func (g *generator) addConstant(t javaType, value string) string {
	name := g.createName("CONSTANT")
	g.addMember("static final %s %s = %s;", t, name, value)
	return name
}
