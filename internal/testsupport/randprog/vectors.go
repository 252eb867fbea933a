package randprog

import "fmt"

// createVectorGrammar returns the grammar of loops that are vectorizable, or nearly so.
func (g *generator) createVectorGrammar() grammar {
	return grammar{
		name: "vector", maxStatements: 2,
		writeBody: func() {
			if g.isOneIn(2) {
				g.writeVectorLoop()
				return
			}
			for range 3 {
				g.writeGatherLoop()
			}
		},
	}
}

// writeGatherLoop writes a loop whose one load decides, by its index alone, whether it can be vectorized.
func (g *generator) writeGatherLoop() {
	t, i := pick(g, integerTypes...), g.createCounter(interval{0, longTripCount - 1})
	total := g.writeLocal(pick[javaType](g, "int", "long"), "0")
	element := fmt.Sprintf("%s[%s]", pick(g, string(t)+"Matrix", g.addParameter(t+"[]", string(t)+"Matrix")), g.generateIndex(i, matrixLength))
	g.writeLine("for (int %s = 0; %[1]s < %s; %[1]s++) %[3]s %s= %s;", i.name, g.generateInvariant(longTripCount), total, pick(g, "+", "+", "^"), element)
	g.writeHashUpdate(total)
}

// writeVectorLoop writes a loop of the kind that is worth vectorizing, over arrays that may
// be the same, at offsets that may overlap.
func (g *generator) writeVectorLoop() {
	t, other := pick(g, numberTypes...), pick(g, numberTypes...)
	a, b, c, i, total := g.createName("a"), g.createName("b"), g.createName("c"), g.createName("i"), g.createName("total")
	g.writeLine("%s[] %s = %[1]sRow.clone(), %[3]s = %s;", t, a, b, pick(g, a, a+".clone()", fmt.Sprintf("(n & 3) == 0 ? %s : %[1]s.clone()", a)))
	g.writeLine("%s[] %s = %[1]sRow.clone();", other, c)
	sum := pick(g, t, t, "int", "long")
	g.writeLine("%s %s = %s;", sum, total, g.generateLeaf(sum))

	generateElement := func(array string) string {
		return fmt.Sprintf("%s[%s%s]", array, i, pick(g, "", "", "", "", " + 1", " - 1", " + 3", " + 7", " + 8", " + (n & 7)", " - (n & 1)"))
	}
	hasIndexForms := g.isOneIn(2)
	var generateLane func(depth int) string
	generateLane = func(depth int) string {
		if depth == 0 && hasIndexForms && !g.isOneIn(3) {
			return fmt.Sprintf("%sMatrix[%s]", t, g.generateIndex(variable{name: i, bounds: interval{1, 56}}, matrixLength))
		}
		if depth == 0 && g.isOneIn(10) { // an invariant element, which the loop's stores may change
			return fmt.Sprintf("%s[%s]", pick(g, a, b), pick(g, "0", "20", "n"))
		}
		if depth == 0 {
			return pick(g, generateElement(a), generateElement(a), generateElement(b), generateElement(b), fmt.Sprintf("((%s) %s)", t, pick(g, generateElement(c), i, "n")), g.generateLiteral(t))
		}
		forms := []string{"(@ + @)", "(@ - @)", "(@ * @)", "(@ & @)", "(@ | @)", "(@ ^ @)", "(@ << #)", "(@ >> #)", "(@ >>> #)", "((byte) @)", "((char) @)", "((short) @)", "Math.min(@, @)", "Math.max(@, @)", "(-@)"}
		if t.isFloating() {
			forms = []string{"(@ + @)", "(@ - @)", "(@ * @)", "(@ / @)", fmt.Sprintf("((%s) Math.sqrt(@))", t), "Math.min(@, @)"}
		}
		return expandTemplate(pick(g, forms...), func() string { return generateLane(g.IntN(depth)) }, func() string { return fmt.Sprint(g.IntN(70)) })
	}
	limit := pick(g, a+".length - 8", "20 + n / 2", "41", fmt.Sprintf("(n == %d ? %d : 48)", g.pickLateRound(), pick(g, 0, 5, 70)))
	low := pick(g, "1", "2", "1 + (n & 7)")
	upward := fmt.Sprintf("for (int %s = %s; %[1]s %[3]s %s; %[1]s += %[5]d)", i, low, pick(g, "<", "<", "<="), limit, pick(g, 1, 1, 1, 1, 2))
	downward := fmt.Sprintf("for (int %s = %s; %[1]s %[3]s %s; %[1]s--)", i, limit, pick(g, ">", ">="), low)
	g.writeBlock(pick(g, upward, upward, upward, downward), func() {
		switch g.IntN(8) {
		case 0: // a recurrence
			g.writeLine("%s[%s] = (%s) (%[1]s[%[2]s %[4]s 1] + (%[2]s %% %[5]d == 0 ? %s : 3));", a, i, t, pick(g, "-", "+"), pick(g, 2, 3, 4), generateLane(1))
		case 1: // a range check that is spelled out
			g.writeLine("if (%s - %d < 0 || %[1]s - %[2]d >= %s) break;", i, g.IntN(2), pick(g, b+".length", fmt.Sprintf("(n == %d ? 9 : 80)", g.pickLateRound())))
		}
		for range pick(g, 1, 1, 2) {
			value := generateLane(pick(g, 0, 0, 1, 1, 2, 2, 4))
			switch g.IntN(5) {
			case 0:
				g.writeLine("%s = (%s) %s;", generateElement(c), other, value)
			case 1, 2:
				g.writeLine("%s = (%s) %s;", generateElement(pick(g, a, b)), t, value)
			default:
				forms := []string{"%s + %s", "%s - %s", "Math.min(%s, %s)", "Math.max(%s, %s)", "%s + %s", "%s ^ %s", "%s | %s", "%s & %s"}
				if t.isFloating() {
					forms = forms[:4]
				}
				g.writeLine("%s = (%s) (%s);", total, sum, fmt.Sprintf(pick(g, forms...), total, value))
			}
		}
	})
	g.writeLine("h += hash(%s) + 3 * hash(%s) + 5 * hash(%s) + hash(%s);", a, b, c, total)
}
