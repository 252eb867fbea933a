package randprog

import "fmt"

// generateCondition returns a boolean expression in parentheses.
func (g *generator) generateCondition(depth int) string {
	if g.grammar.isFocused {
		return g.generateSimpleCondition()
	}
	switch g.IntN(12) {
	case 0, 1:
		return g.generateRareCondition()
	case 2:
		return g.generateSimpleCondition()
	case 3:
		return fmt.Sprintf("(%s %s %s)", g.generateCondition(depth-1), pick(g, "&&", "||", "^"), g.generateCondition(depth-1))
	case 4:
		return "(!" + g.generateCondition(depth) + ")"
	case 5:
		return fmt.Sprintf("((Object) %s instanceof %s)", g.generateLeaf(pick(g, referenceTypes...)), pick(g, "Node", "Shape", "Square", "Polygon", "int[]", "Cloneable"))
	case 6:
		return fmt.Sprintf("(%s %s %s)", g.generateExpression("Node", depth), pick(g, "==", "!="), pick(g, "null", g.generateLeaf("Node")))
	}
	t := pick(g, numberTypes...)
	return fmt.Sprintf("(%s %s %s)", g.generateExpression(t, depth), g.pickRelation(), g.generateExpression(t, depth-1))
}

func (g *generator) pickRelation() string { return pick(g, "<", "<=", ">", ">=", "==", "!=") }

// generateSimpleCondition returns a condition without memory accesses. Most have both outcomes during warm-up.
func (g *generator) generateSimpleCondition() string {
	operand := "n"
	i, ok := g.pickCounter()
	if ok {
		operand = pick(g, "n", i.name, "(n + "+i.name+")")
	}
	if g.isOneIn(6) {
		return g.generateRareCondition()
	}
	return fmt.Sprintf("((%s & %d) %s 0)", operand, 1+g.IntN(7), pick(g, "==", "!="))
}

// generateRareCondition returns a condition that is false during warm-up.
func (g *generator) generateRareCondition() string {
	i, ok := g.pickCounter()
	if ok && g.isOneIn(2) {
		return fmt.Sprintf("(n >= %d && %s == %d)", g.pickLateRound(), i.name, g.IntN(8))
	}
	return fmt.Sprintf("(n %s %d)", pick(g, "==", "==", ">"), g.pickLateRound())
}

// writeCorrelatedTests nests comparisons and range checks of the same operands, so that an outer one may decide an inner one.
func (g *generator) writeCorrelatedTests() {
	t := pick[javaType](g, "int", "int", "int", "long", "double")
	generateOperand := func() string {
		return fmt.Sprintf("(%s) %s", t, pick(g, "(n % 9 - 2)", "(n * 5 % 7)", "(n & 7)", "intTable.length", g.generateLeaf(t), g.generateIdiom(t, g.generateLeaf(t))))
	}
	x, y := g.writeLocal(t, generateOperand()), g.writeLocal(t, generateOperand())
	var writeTests func(depth int)
	writeTests = func(depth int) {
		if depth == 0 {
			g.writeLine("h = h * 31 + %d;", g.IntN(100))
			return
		}
		other := pick(g, y, y, y, fmt.Sprintf("(%d)", g.IntN(9)-2), fmt.Sprintf("(%d)", g.IntN(9)-2), g.generateLiteral(t))
		if !t.isFloating() && g.isOneIn(4) {
			g.writeBlock("try", func() {
				g.writeLine("h += java.util.Objects.checkIndex(%s, %s);", x, other)
				writeTests(depth - 1)
			})
			g.writeLine("catch (IndexOutOfBoundsException %s) { h++; }", g.createName("e"))
			return
		}
		test := pick(g, "if (%s %s %s)", "if (%s %s %s)", "if (%[3]s %[2]s %[1]s)", "if (!(%s %s %s))", "if ("+string(boxTypes[t])+".compare(%s, %[3]s) %[2]s 0)")
		g.writeBlock(fmt.Sprintf(test, x, g.pickRelation(), other), func() { writeTests(depth - 1) })
		g.writeBlock("else", func() { writeTests(g.IntN(depth)) })
	}
	writeTests(2 + g.IntN(2))
}
