package randprog

import (
	"fmt"
	"strings"
)

// generateExpression returns an expression of exactly the type t, with operators at most depth deep.
// It needs no parentheses around it.
func (g *generator) generateExpression(t javaType, depth int) string {
	if depth <= 0 || g.isOneIn(6) {
		return g.generateLeaf(t)
	}
	depth--
	if g.isOneIn(12) {
		return fmt.Sprintf("(%s ? %s : %s)", g.generateCondition(depth), g.generateExpression(t, depth), g.generateExpression(t, depth))
	}
	if g.mayCallHelper() && g.isOneIn(3) {
		m := pick(g, g.helpers...)
		if m.result == t {
			return g.generateHelperCall(m)
		}
	}
	switch {
	case t.isArray():
		return pick(g, g.generateLeaf(t), g.generateLeaf(t)+".clone()", g.generateNewArray(t), fmt.Sprintf("java.util.Arrays.copyOf(%s, 24)", g.generateLeaf(t)))
	case t == "Node":
		return pick(g, fmt.Sprintf("new Node(%s, %s)", g.generateExpression("int", depth), g.generateExpression(t, depth)), g.generateLeaf(t)+".next", g.generateLeaf(t)+".copy()", g.generateElement("Node[]"))
	case t == "Shape":
		return pick(g, fmt.Sprintf("((Shape) new Square(%s))", g.generateExpression("int", depth)), fmt.Sprintf("SHAPES[%s & %d]", g.generateExpression("int", depth), pick(g, 1, 3)))
	case t == "Object":
		return fmt.Sprintf("((Object) %s)", g.generateExpression(pick[javaType](g, "Node", "Shape", "int[]", "int"), depth))
	}
	return fmt.Sprintf("((%s) %s)", t, g.generateNumber(t, depth))
}

func (g *generator) generateHelperCall(m method) string {
	return m.formatCall(func(p parameter) string {
		if p.isFixed {
			return p.argument
		}
		return g.generateLeaf(p.typ)
	})
}

// mayCallHelper reports whether a call is allowed here. Nested loops would multiply its cost.
func (g *generator) mayCallHelper() bool {
	return len(g.helpers) > 0 && len(g.loopLabels) < 2 && !g.grammar.isFocused
}

// generateNumber returns a number that is yet to be converted to t.
func (g *generator) generateNumber(t javaType, depth int) string {
	switch g.IntN(14) {
	case 0, 1:
		return g.generateExpression(pick(g, numberTypes...), depth)
	case 2:
		return g.generateElement(t + "[]")
	case 3:
		return g.generateField(t)
	case 4:
		return g.generateVirtualCall(depth)
	case 5, 6:
		return expandTemplate(g.pickIntrinsic(t), func() string { return g.generateExpression(t, depth) }, func() string { return g.generateExpression("int", depth) })
	case 7:
		return g.generateIdiom(t, g.generateLeaf(t))
	}
	operator, operand := g.generateOperation(t, depth)
	if g.isOneIn(8) && !strings.ContainsAny(operator, "/%") {
		operand = g.generateLvalue(t) + pick(g, "++", "--")
	}
	return fmt.Sprintf("(%s %s %s)", g.generateExpression(t, depth), operator, operand)
}

func (g *generator) generateLeaf(t javaType) string {
	v, ok := g.pickVariable(func(v variable) bool { return v.typ == t })
	if ok && !g.isOneIn(7) {
		return v.name
	}
	switch {
	case t.isArray():
		return strings.ToLower(string(t.getElementType())) + "Table"
	case t == "Node":
		return pick(g, "shared", "new Node(n, shared)")
	case t == "Shape":
		return fmt.Sprintf("SHAPES[n %% %d]", 1+g.IntN(6))
	case t == "Object":
		return "escaped"
	case g.isOneIn(3):
		return fmt.Sprintf("((%s) %s)", t, pick(g, "n", "h"))
	}
	return g.generateLiteral(t)
}

func (g *generator) generateLiteral(t javaType) string {
	if t.isFloating() || g.isOneIn(2) {
		return g.generateEdgeLiteral(t)
	}
	return fmt.Sprintf("((%s) (%d))", t, pick(g, g.IntN(12)-2, g.IntN(12)-2, -g.IntN(10), pick(g, 0, 1, -1)))
}

// generateEdgeLiteral returns a special floating-point value, an integer next to a power of two, or one of any magnitude.
func (g *generator) generateEdgeLiteral(t javaType) string {
	var text string
	switch {
	case t.isFloating():
		text = pick(g, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "-2.5", "1e10", "3e38", "9.3e18", "Double.NaN", "1.0 / 0", "-1.0 / 0", "Double.MIN_VALUE")
	case g.isOneIn(4):
		text = fmt.Sprint(g.Int64()>>g.IntN(64)*pick[int64](g, 1, -1), "L")
	default:
		text = fmt.Sprint(int64(1)<<pick(g, 7, 8, 15, 16, 31, 31, 32, 63, g.IntN(64), g.IntN(64))*pick[int64](g, 1, 1, -1)+pick[int64](g, -1, -1, 0, 0, 1), "L")
	}
	return fmt.Sprintf("((%s) (%s))", t, text)
}

// generateNewArray returns an allocation, at times short enough for scalar replacement.
func (g *generator) generateNewArray(t javaType) string {
	if t != "Node[]" && g.isOneIn(2) {
		return fmt.Sprintf("(new %s[%s])", t.getElementType(), pick(g, "24", "24 + (n & 7)", fmt.Sprintf("n == %d ? -1 : 24", g.pickLateRound())))
	}
	elements := make([]string, pick(g, 2, 4, 8))
	for i := range elements {
		elements[i] = g.generateLeaf(t.getElementType())
	}
	return fmt.Sprintf("(new %s {%s})", t, strings.Join(elements, ", "))
}

// generateElement returns an element of an array of type t. Its index is in range most of the time.
func (g *generator) generateElement(t javaType) string {
	array := g.generateLeaf(t)
	i, ok := g.pickCounter()
	if ok && g.isOneIn(4) {
		return fmt.Sprintf("%s[%s]", array, g.generateIndex(i, 24))
	}
	if ok && !g.isOneIn(4) {
		return fmt.Sprintf("%s[%s]", array, fmt.Sprintf(pick(g, "%s", "%s", "%s", "%s + 1", "%s + 2", "%s - 1", "23 - %s", "2 * %s", "%s + n / 50 * 9", "%s & 7", "%s >> 1"), i.name))
	}
	return fmt.Sprintf("%s[%s]", array, pick(g, "0", "1", "1", g.generateLeaf("int")+" & 1", "n / 30", "n & 1"))
}

// generateField returns the field of a Node that has type t. Each is named after its type's initial.
func (g *generator) generateField(t javaType) string {
	return fmt.Sprintf("%s%s.%c", g.generateLeaf("Node"), pick(g, "", "", "", ".next"), t[0])
}

// generateLvalue returns a variable, field or element that a value of type t can be assigned to.
func (g *generator) generateLvalue(t javaType) string {
	v, ok := g.pickVariable(func(v variable) bool { return v.typ == t && !v.isReadOnly })
	if ok && !g.isOneIn(3) {
		return v.name
	}
	switch {
	case t.isArray() || t == "Shape" || t == "Object":
		return "escaped"
	case g.isOneIn(2):
		return g.generateElement(t + "[]")
	case t == "Node":
		return g.generateLeaf(t) + ".next"
	}
	return g.generateField(t)
}
