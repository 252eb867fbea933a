package randprog

import (
	"fmt"
	"strings"
)

func (g *generator) pickOperator(t javaType) string {
	if t.isFloating() {
		return pick(g, "+", "+", "-", "-", "*", "*", "/", "/", "%")
	}
	return pick(g, "+", "+", "+", "-", "-", "*", "*", "&", "|", "^", "<<", ">>", ">>>", "/", "/", "%", "%")
}

// generateOperation returns an operator on t, and its right operand.
func (g *generator) generateOperation(t javaType, depth int) (operator, operand string) {
	operator = g.pickOperator(t)
	switch {
	case t.isFloating():
		return operator, g.generateExpression(t, depth)
	case operator == "<<" || operator == ">>" || operator == ">>>":
		return operator, pick(g, g.generateExpression("int", depth), fmt.Sprintf("(%d)", g.IntN(70)-2))
	case operator == "/" || operator == "%":
		return operator, pick(g, g.generateDivisor(t), g.generateDivisor(t), g.generateDivisor(t), g.generateDivisor(t),
			"("+g.generateExpression(t, depth)+" | 1)", fmt.Sprintf("(n - %d)", g.pickLateRound()))
	}
	return operator, pick(g, g.generateExpression(t, depth), g.generateExpression(t, depth), g.generateLiteral(t))
}

// generateDivisor returns a constant other than 0, from each class that strength reduction distinguishes.
func (g *generator) generateDivisor(t javaType) string {
	unit := pick(g, "1", "1", "1", "-1")
	if t == "long" {
		unit += "L"
	}
	return pick(g, "("+g.generateLiteral(t)+" | 1)", fmt.Sprintf("(%s * %d)", unit, 1+g.IntN(20)),
		fmt.Sprintf("(%s << %d)", unit, g.IntN(64)), fmt.Sprintf("(%s << %d)", unit, 1+g.IntN(5)))
}

// pickIntrinsic returns a template of a library call, in which @ is an operand of type t and # an int.
func (g *generator) pickIntrinsic(t javaType) string {
	switch t {
	case "float":
		return pick(g, "Math.abs(@)", "Math.min(@, @)", "Math.max(@, @)", "Math.sqrt(@)", "Math.round(@)", "Float.compare(@, @)", "Float.intBitsToFloat(#)",
			"Float.floatToIntBits(@)", "Float.floatToRawIntBits(Float.intBitsToFloat(# >>> 2))")
	case "double":
		return pick(g, "Math.abs(@)", "Math.min(@, @)", "Math.max(@, @)", "Math.sqrt(@)", "Math.round(@)", "Math.floor(@)", "Math.ceil(@)", "Math.rint(@)",
			"Math.signum(@)", "Double.compare(@, @)", "Double.doubleToLongBits(@)", "Math.fma((double) #, 0.1, #)", "Math.pow(@, 2)",
			"StrictMath."+pick(g, "sin", "cos", "log", "exp", "atan")+"(@)")
	}
	box := "Integer."
	if t == "long" {
		box = "Long."
	}
	return pick(g, "Math.abs(@)", "Math.min(@, @)", "Math.max(@, @)", "Math.floorMod(@, 7)", "Math.floorDiv(@, -3)", "Math.multiplyHigh(@, @)", "(~@)",
		pick(g, "Math.addExact(@, n / 60)", "Math.subtractExact(@, n / 60)", "Math.multiplyExact(@, n / 60 + 1)"),
		box+"bitCount(@)", box+"numberOfLeadingZeros(@)", box+"numberOfTrailingZeros(@)", box+"reverseBytes(@)", box+"rotateLeft(@, #)", box+"rotateRight(@, #)",
		box+"compare(@, @)", box+"compareUnsigned(@, @)", box+"signum(@)", box+"valueOf(@).hashCode()", `"a text of some length".charAt(# & 15)`)
}

// generateIdiom returns an expression over x, of type t, that an algebraic rule matches or nearly matches.
func (g *generator) generateIdiom(t javaType, x string) string {
	if t.isFloating() {
		return expandTemplate(pick(g, "(-@)", "(-(-@))", "(@ - @)", "(@ / @)", "(@ * # * #)", "(@ + # + #)", "(@ != @ ? # : @)", "(@ < # ? @ : #)"),
			repeatText(x), func() string { return g.generateLiteral(t) })
	}
	width, count := pick(g, 32, 64), g.IntN(66)
	if !g.isOneIn(8) {
		width = map[bool]int{false: 32, true: 64}[t == "long"]
	}
	shift, other := pick(g, "<<", ">>", ">>>"), g.generateLeaf(t)
	halves := []string{fmt.Sprintf("@ << %d", count), fmt.Sprintf("@ %s %d", pick(g, ">>>", ">>>", ">>"), width-count)}
	g.Shuffle(len(halves), func(i, j int) { halves[i], halves[j] = halves[j], halves[i] })
	template := pick(g,
		"(-@)", "(@ "+pick(g, "-", "^", "&", "|", "+")+" @)", "Long.compare(@, @)", "((@ * # + #) * #)", "(@ + # + #)", "((@ & #) & #)", "(@ * 31 + "+other+")", "("+other+" + @ * 31)",
		"(("+strings.Join(halves, ") "+pick(g, "|", "^", "+")+" (")+"))",
		fmt.Sprintf("(%s %s (@ & %d))", other, shift, pick(g, width-1, width-1, 15)),
		fmt.Sprintf("((@ %s %d) %s %d)", shift, count, pick(g, "<<", ">>", ">>>"), pick(g, count, g.IntN(66))),
		fmt.Sprintf("((%s) @ & %s)", pick(g, integerTypes...), pick(g, "0xff", "0xff", "0xffff", "0x7f", "0xffffffffL")),
		fmt.Sprintf("((%s) (%s) @)", pick(g, numberTypes...), pick(g, numberTypes...)),
		fmt.Sprintf("(@ %% %s %s 0 ? 3 : 5)", g.generateDivisor(t), pick(g, "==", "!=", g.pickRelation())),
		fmt.Sprintf("((@ %s) %s %s)", pick(g, "& #", ">>> 1", ">>> 20", ">> 20", "% 10", "& 0xffffffffL"), pick(g, "/", "%", "&"), g.generateDivisor(t)),
		fmt.Sprintf("(@ %s %s ? %s)", g.pickRelation(), other, pick(g, "@ : "+other, other+" : @", "1 : 0")))
	return expandTemplate(template, repeatText(x), func() string { return g.generateLiteral(t) })
}

// generateOperatorOn returns a number that one operator or intrinsic computes from x, of type t, in any operand position.
// The other operand may be unknown, an expression of type t that no compiler can fold.
func (g *generator) generateOperatorOn(t javaType, x, unknown string) string {
	generateOperand := func() string { return pick(g, x, unknown, unknown, g.generateLeaf(t), g.generateLiteral(t)) }
	switch g.IntN(16) {
	case 0:
		return fmt.Sprintf("((%s) %s)", pick(g, numberTypes...), x)
	case 1:
		return g.generateIdiom(t, x)
	case 2, 3:
		return expandTemplate(g.pickIntrinsic(t), func() string { return pick(g, x, generateOperand()) }, func() string { return "((int) " + generateOperand() + ")" })
	case 4:
		return fmt.Sprintf(pick(g, "(%s %s %s ? 3 : 5)", "(%[3]s %[2]s %[1]s ? 3 : 5)"), x, g.pickRelation(), generateOperand())
	case 5, 6:
		return fmt.Sprintf("(%s %s %s)", generateOperand(), g.pickOperator(t), x)
	case 7, 8, 9, 10:
		return fmt.Sprintf("(%s %s %s)", x, g.pickOperator(t), unknown)
	}
	operator, operand := g.generateOperation(t, 0)
	return fmt.Sprintf("(%s %s %s)", x, operator, operand)
}
