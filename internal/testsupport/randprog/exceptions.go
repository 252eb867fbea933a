package randprog

// createExceptionGrammar returns the grammar of a check that fails thousands of times.
// The compiler then throws a preallocated exception, instead of deoptimizing.
func (g *generator) createExceptionGrammar() grammar {
	return grammar{
		name: "exceptions", maxStatements: 2,
		writeBody: func() { g.writeCountedLoop(100, g.writeFailingCheck) },
	}
}

// writeFailingCheck writes an operation that throws for most values of counter, and its handler.
func (g *generator) writeFailingCheck(counter variable) {
	operation := pick(g,
		"h += 100 / (@ % 5 / 4);", "h += intTable[@ % 5 * 20];", "h += (@ % 5 == 0 ? shared : null).i;",
		"h += ((Square) SHAPES[@ % 5]).side;", "((Object[]) nodeTable)[3] = @ % 5 == 0 ? shared : SHAPES[0];")
	g.writeGuardedByHandler(func() { g.writeLine("%s", expandTemplate(operation, repeatText(counter.name), nil)) })
}
