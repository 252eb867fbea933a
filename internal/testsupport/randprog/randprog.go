// Package randprog writes random Java programs, to compare the tiers with each other
// and with HotSpot.
//
// A program is a class whose method run(n) is called for n from 0 to 63. The early
// rounds make it hot. Its rare paths, which throw, let objects escape or load a class,
// are taken only in the late rounds, when they find compiled code to deoptimize.
//
// Each round calls one large method that draws on the whole grammar, and several
// small ones that each draw on one part of it. Most optimizations need the small ones:
// a single call, branch or use of an object can disable them. See grammar.go.
//
// Functions named write… append statements to the current method, those named
// generate… return an expression, and those named add… declare a member or a parameter.
//
// Invariant: a program depends on its seed alone, terminates quickly, and has one
// correct result, a hash of all that it has computed.
package randprog

import (
	"embed"
	"fmt"
	"slices"
	"strings"
)

// SupportSources has the Java classes that the programs need, in the directory "java".
// "java Kit FIRST COUNT" runs the programs with those seeds, and prints a line for each.
//
//go:embed java
var SupportSources embed.FS

// FormatClassName returns the name of the class of the program with that seed.
func FormatClassName(seed int) string { return fmt.Sprint("P", seed) }

type method struct {
	name       string
	parameters []parameter
	result     javaType
}

type generator struct {
	random
	*methodBody
	className    string
	members      strings.Builder
	fields       []string
	nameCount    int
	helpers      []method   // the methods that expressions may call
	types        []javaType // those that this program favours
	hasHierarchy bool       // it has classes of its own, and loads one of them late
}

// GenerateJava returns the source of one program.
func GenerateJava(seed int) string {
	const focusedMethodCount = 5
	g := &generator{random: newRandom(seed, 0), className: FormatClassName(seed)}
	g.types = slices.Concat(integerTypes, pick(g, numberTypes, arrayTypes, referenceTypes), pick(g, nil, numberTypes, arrayTypes, referenceTypes))
	g.hasHierarchy = g.isOneIn(4)
	if g.hasHierarchy {
		g.addHierarchy()
	}
	for range g.IntN(3) {
		g.helpers = append(g.helpers, g.addMethod(g.createName("helper"), g.pickType(), pick(g, 1, 2, 3, 14), 4, g.createGeneralGrammar(false)))
	}
	tests := []method{g.addMethod("test", "long", pick(g, 3, 5, 8, 20), pick(g, 6, 10, 16), g.createGeneralGrammar(g.isOneIn(4)))}
	for range focusedMethodCount {
		grammar := g.pickFocusedGrammar()
		tests = append(tests, g.addMethod(g.createName(grammar.name), "long", 0, 2+g.IntN(grammar.maxStatements-1), grammar))
	}
	if g.isOneIn(8) {
		tests = append(tests, g.addRecursion())
	}
	if g.isOneIn(16) {
		tests = append(tests, g.addHotInitializer(tests[1]))
	}
	g.addDriver(tests)
	return fmt.Sprintf("final class %s extends Kit {\n%s}\n", g.className, &g.members)
}

// addMethod adds a method of about statementCount statements, which may give it more than parameterCount parameters.
func (g *generator) addMethod(name string, result javaType, parameterCount, statementCount int, grammar grammar) method {
	g.methodBody = &methodBody{indent: 2, result: result, budget: statementCount, grammar: grammar}
	for range parameterCount {
		g.addInput(g.pickType())
	}
	g.writeLine("long h = 0;")
	grammar.writeBody()
	g.writeObservations(g.listVariables(func(variable) bool { return true }))
	if grammar.isFocused {
		g.writeLine("return h;")
	} else {
		g.writeLine("sink += h;")
		g.writeLine("return %s;", g.generateExpression(result, 2))
	}
	declarations := []string{"int n"}
	for _, p := range g.parameters {
		declarations = append(declarations, fmt.Sprint(p.typ, " ", p.name))
	}
	g.addMember("static %s%s %s(%s) throws Throwable {\n%s    }", pick(g, "", "", "", "", "", "", "", "synchronized "), result, name, strings.Join(declarations, ", "), &g.text)
	return method{name, g.parameters, result}
}

// addDriver overrides the methods of Kit. An exception in one of tests does not skip the others.
func (g *generator) addDriver(tests []method) {
	g.addMember("long run(int n) throws Throwable { return callTests(n); }")
	g.addMember("static long callTests(int n) throws Throwable {")
	for _, m := range tests {
		call := m.formatCall(getArgument)
		g.addMember("    try { recordResult(%q, n, %s); } catch (RuntimeException e) { recordResult(%[1]q, n, hash(e)); }", m.name, call)
	}
	g.addMember("    return sink;")
	g.addMember("}")
	terms := []string{"0L"}
	for _, name := range g.fields {
		terms = append(terms, fmt.Sprintf("hash(%s)", name))
	}
	g.addMember("long hashFields() { return %s; }", strings.Join(terms, " + "))
}

func getArgument(p parameter) string { return p.argument }

func (m method) formatCall(generateArgument func(parameter) string) string {
	arguments := []string{"n"}
	for _, p := range m.parameters {
		arguments = append(arguments, generateArgument(p))
	}
	return fmt.Sprintf("%s(%s)", m.name, strings.Join(arguments, ", "))
}

// addInput adds an assignable parameter whose argument varies with the round, and returns its name.
func (g *generator) addInput(t javaType) string {
	v := variable{name: g.createName("p"), typ: t}
	g.parameters = append(g.parameters, parameter{variable: v, argument: g.generateInput(t)})
	return v.name
}

func (g *generator) generateInput(t javaType) string {
	key := fmt.Sprintf("n * %d + %d", 1+2*g.IntN(8), g.IntN(23))
	switch {
	case t.isArray():
		return t.formatArrayFactory(fmt.Sprintf("n == %d ? %d : 24", g.pickLateRound(), pick(g, 24, 24, 9, 1, 0)))
	case t == "Node":
		return pick(g, "shared", "shared", "new Node(n, shared)", fmt.Sprintf("n == %d ? null : shared", g.pickLateRound()))
	case t == "Shape" || t == "Object":
		return fmt.Sprintf("SHAPES[n %% (n < %d ? %d : 7)]", g.pickLateRound(), 1+g.IntN(6))
	case t.isFloating():
		return fmt.Sprintf("(%s) getEdgeDouble(%s)", t, key)
	case g.isOneIn(3):
		return fmt.Sprintf("(%s) ((%s) %% 13)", t, key)
	}
	return fmt.Sprintf("(%s) getEdgeLong(%s)", t, key)
}

func (g *generator) pickType() javaType { return pick(g, g.types...) }
