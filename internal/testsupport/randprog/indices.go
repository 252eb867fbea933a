package randprog

import (
	"fmt"
	"math"
)

// matrixLength is the length of Kit's read-only arrays, such as intMatrix.
const matrixLength = 1024

// An indexForm is an int expression of a loop counter, with the function that evaluates it.
type indexForm struct {
	text     string
	evaluate func(counter int32) int32
}

func newCounterForm(counter string) indexForm {
	return indexForm{counter, func(i int32) int32 { return i }}
}

func (x indexForm) add(y indexForm) indexForm {
	return indexForm{fmt.Sprintf("(%s + %s)", x.text, y.text), func(i int32) int32 { return x.evaluate(i) + y.evaluate(i) }}
}

func (x indexForm) subtract(y indexForm) indexForm {
	return indexForm{fmt.Sprintf("(%s - %s)", x.text, y.text), func(i int32) int32 { return x.evaluate(i) - y.evaluate(i) }}
}

// createIndexGrammar returns the grammar of loops over arrays, for range-check elimination.
func (g *generator) createIndexGrammar() grammar {
	return grammar{
		name: "index", maxStatements: 5,
		writeBody: func() { pick(g, g.writeLongLoop, g.writeLongLoop, g.writeShortLoop, g.writeLoop)() },
		simple:    []func(){g.writeIndexedAccess, g.writeIndexedAccess, g.writeIndexedAccess, g.writeIndexedAccess, g.writeIndexedAccess, g.writeLoopExit},
		compound:  []func(){g.writeIf},
		loops:     []func(){g.writeShortLoop},
	}
}

// writeIndexedAccess loads or stores an element. In one late round, the array may be too short or the index offset.
func (g *generator) writeIndexedAccess() {
	const length = 128
	t := pick(g, numberTypes...)
	i, ok := g.pickCounter()
	if !ok {
		i = variable{name: "n", bounds: interval{0, 63}}
	}
	index := g.generateIndex(i, length)
	if g.isOneIn(4) {
		index += " + " + g.addParameter("int", fmt.Sprintf("n == %d ? %s : 0", g.pickLateRound(), pick(g, "-1", "1", "100", "Integer.MAX_VALUE", "Integer.MIN_VALUE")))
	}
	argument := g.addField(t+"[]", (t + "[]").formatArrayFactory(fmt.Sprint(length)))
	if g.isOneIn(4) {
		argument = fmt.Sprintf("n == %d ? %s : %s", g.pickLateRound(), t.formatNewArray(fmt.Sprint(g.IntN(40))), argument)
	}
	array := g.addParameter(t+"[]", argument)
	switch g.IntN(5) {
	case 0:
		g.writeLine("%s[%s] %s (%s) (h + %s);", array, index, pick(g, "=", "+="), t, i.name)
	case 1:
		g.writeLine("%s[%s] = (%s) (%[1]s[%[4]s] + n);", array, index, t, g.generateIndex(i, length))
	case 2:
		g.writeLine("if (%s >= 0 && %[1]s < %s.length) h += hash(%[2]s[%[1]s]);", index, array)
	default:
		g.writeHashUpdate(fmt.Sprintf("%s[%s]", array, index))
	}
}

func (g *generator) writeLoopExit() {
	g.writeLine("if %s %s %s;", g.generateSimpleCondition(), pick(g, "break", "continue"), pick(g, g.loopLabels...))
}

// generateIndex returns an affine or non-affine function of counter that is less than length within counter.bounds.
func (g *generator) generateIndex(counter variable, length int) string {
	const maxAttempts = 8
	for range maxAttempts {
		form := g.generateIndexSum(counter.name, pick(g, 1, 2, 2, 3, 3, 4))
		if g.isOneIn(3) {
			form = g.generatePerturbedCounter(counter.name)
		}
		minimum, maximum := math.MaxInt, math.MinInt
		for i := counter.bounds.minimum; i <= counter.bounds.maximum; i++ {
			index := int(form.evaluate(int32(i)))
			minimum, maximum = min(minimum, index), max(maximum, index)
		}
		switch {
		case minimum >= 0 && maximum < length:
			return form.text
		case maximum-minimum < length: // moved to either end of the array
			return fmt.Sprintf("%s + (%d)", form.text, int32(pick(g, -minimum, length-1-maximum)))
		}
	}
	return fmt.Sprintf("(%s & 7)", counter.name)
}

// generateIndexSum returns a tree of additions and subtractions with termCount leaves.
func (g *generator) generateIndexSum(counter string, termCount int) indexForm {
	if termCount == 1 {
		return g.generateIndexTerm(counter)
	}
	leftCount := 1 + g.IntN(termCount-1)
	x, y := g.generateIndexSum(counter, leftCount), g.generateIndexSum(counter, termCount-leftCount)
	return pick(g, x.add(y), x.subtract(y))
}

// generatePerturbedCounter returns counter + x - y in some association. It has unit stride only if the terms x and y cancel.
func (g *generator) generatePerturbedCounter(counter string) indexForm {
	i, x, y := newCounterForm(counter), g.generateIndexTerm(counter), g.generateIndexTerm(counter)
	return pick(g, x.subtract(y).add(i), i.add(x).subtract(y), i.subtract(y.subtract(x)))
}

func (g *generator) generateIndexTerm(counter string) indexForm {
	x := newCounterForm(counter)
	if g.isOneIn(12) {
		x = g.generateIndexSum(counter, 2)
	}
	apply := func(format string, operand any, operation func(int32) int32) indexForm {
		return indexForm{fmt.Sprintf(format, x.text, operand), func(i int32) int32 { return operation(x.evaluate(i)) }}
	}
	c := int32(2 + g.IntN(8))
	switch g.IntN(12) {
	case 0, 1, 2:
		return x
	case 3, 4, 5, 6:
		c = pick(g, c, c, c, c, -c, 256, 1<<30)
		return apply(pick(g, "(%s * %d)", "(%[2]d * %[1]s)"), c, func(i int32) int32 { return i * c })
	case 7, 8:
		return apply("(%s << %d)", c/2, func(i int32) int32 { return i << (c / 2) })
	case 9:
		c = pick(g, c, c, -c, math.MaxInt32, math.MinInt32)
		return indexForm{g.generateInvariant(int(c)), func(int32) int32 { return c }}
	}
	return pick(g,
		apply("(%s * %s)", x.text, func(i int32) int32 { return i * i }),
		apply("(%s / %d)", c, func(i int32) int32 { return i / c }),
		apply("(%s %% %d)", c, func(i int32) int32 { return i % c }),
		apply("(%s & %d)", c, func(i int32) int32 { return i & c }),
		apply("(%s ^ %d)", c, func(i int32) int32 { return i ^ c }),
		apply("(%s | %d)", c, func(i int32) int32 { return i | c }),
		apply("(%s >> %d)", c/4, func(i int32) int32 { return i >> (c / 4) }),
		apply("(-%s + %d)", c, func(i int32) int32 { return -i + c }),
		apply("Math.min(%s, %d)", 3*c, func(i int32) int32 { return min(i, 3*c) }),
		apply("Math.abs(%s - %d)", c, func(i int32) int32 { return max(i-c, c-i) }),
		apply("((byte) (%s * %d))", c, func(i int32) int32 { return int32(int8(i * c)) }),
		apply("((int) (%s * %dL))", c, func(i int32) int32 { return i * c }))
}
