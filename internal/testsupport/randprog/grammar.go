package randprog

// A grammar is the set of statements that a method consists of. A compound statement
// fills its blocks from the same grammar, so any simple statement can occur in any context.
// Repeating a statement in a list increases its weight.
type grammar struct {
	name          string // the prefix of its methods' names
	isFocused     bool   // its methods are small, and call nothing that the statements do not ask for
	maxStatements int
	writeBody     func()
	simple        []func()
	compound      []func()
	loops         []func()
	bulk          []func() // too expensive for a loop body
}

// createGeneralGrammar returns the grammar of all statements. A method that a loop may call has no bulk statements.
func (g *generator) createGeneralGrammar(hasBulk bool) grammar {
	general := grammar{
		writeBody: g.writeRemainingStatements,
		simple: []func(){
			g.writeDeclaration, g.writeDeclaration, g.writeDeclaration, g.writeAssignment, g.writeAssignment,
			g.writeCompoundAssignment, g.writeCompoundAssignment, g.writeCompoundAssignment, g.writeAccumulation, g.writeAccumulation,
			g.writeLinkedNode, g.writeRarePath, g.writeArrayCopy, g.writeBoxUpdate, g.writeLateConstantUse,
			func() { pick(g, g.writeTypedUse, g.writeCorrelatedTests, g.writeIndexedAccess, g.writeGuardedUse)() },
		},
		compound: []func(){g.writeIf, g.writeIf, g.writeSwitch, g.writeTry, g.writeTry, g.writeSynchronized},
		loops:    []func(){g.writeLoop, g.writeLoop, g.writeLoop, g.writeLoop, g.writeLoop},
	}
	if hasBulk {
		general.bulk = []func(){g.writeVectorLoop, g.writeVectorLoop, g.writeVectorLoop, g.writeLibraryCall}
	}
	return general
}

func (g *generator) pickFocusedGrammar() grammar {
	focused := pick(g,
		g.createObjectGrammar, g.createObjectGrammar, g.createObjectGrammar,
		g.createConstantGrammar, g.createConstantGrammar, g.createConstantGrammar,
		g.createTypeGrammar, g.createTypeGrammar, g.createTypeGrammar,
		g.createVectorGrammar, g.createVectorGrammar, g.createIndexGrammar, g.createGuardGrammar, g.createMemoryGrammar, g.createLibraryGrammar)()
	if g.isOneIn(300) { // rare because it is slow
		focused = g.createExceptionGrammar()
	}
	focused.isFocused = true
	return focused
}

func (g *generator) writeStatement() {
	const maxLoopDepth = 3
	g.budget--
	forms := append([]func(){}, g.grammar.simple...)
	if len(g.loopLabels) == 0 {
		forms = append(forms, g.grammar.bulk...)
	}
	if g.budget > 0 {
		forms = append(forms, g.grammar.compound...)
	}
	if g.budget > 0 && len(g.loopLabels) < maxLoopDepth {
		forms = append(forms, g.grammar.loops...)
	}
	pick(g, forms...)()
}

// writeStatements fills a block.
func (g *generator) writeStatements() {
	outerCount := len(g.locals)
	for range 1 + g.IntN(3) {
		g.writeStatement()
	}
	g.writeObservations(g.locals[outerCount:])
}

func (g *generator) writeRemainingStatements() {
	for g.budget > 0 {
		g.writeStatement()
	}
}

// writeObservations makes the result depend on most of variables. The others may be dead early.
func (g *generator) writeObservations(variables []variable) {
	for _, v := range variables {
		switch {
		case v.isReadOnly || g.grammar.isFocused && !v.typ.isNumber() || g.isOneIn(5):
		case v.typ == "Node" && !g.isOneIn(4): // without letting it escape
			g.writeLine("if (%s != null) h = h * 31 + %[1]s.i + %[1]s.l + %[1]s.b;", v.name)
		case v.typ.isArray() && v.typ != "Node[]" && g.isOneIn(2):
			g.writeLine("if (%s.length > 1) h = h * 31 + hash(%[1]s[0]) - hash(%[1]s[1]);", v.name)
		default:
			g.writeHashUpdate(v.name)
		}
	}
}

// writeHashUpdate makes the result depend on the value of expression.
func (g *generator) writeHashUpdate(expression string) {
	g.writeLine(pick(g, "h = h * 31 + hash(%s);", "h = h * 31 + hash(%s);", "h += hash(%s);"), expression)
}
