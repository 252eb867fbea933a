package randprog

import "fmt"

// An objectClass is a class that escape analysis can replace by scalars. In its templates, @ is an object and # an int.
type objectClass struct {
	typ        javaType
	allocation string
	external   string // an instance that exists before the method is called
	read       string
	write      string // empty if the class is immutable
	link       string // a field or element that can refer to another instance, if any
}

var (
	nodeObjects   = objectClass{"Node", "new Node(#, null)", "shared", "@.i", "@.i += #", "@.next"}
	linkObjects   = objectClass{"Link", "new Link()", "new Link()", "@.value", "@.value = #", "@.next"}
	objectClasses = []objectClass{
		nodeObjects, nodeObjects, linkObjects,
		{"Pair", "new Pair(#, #)", "new Pair(n, 1)", "@.first()", "", ""},
		{"int[]", "new int[] {#, #}", "intTable", "(@[1] + @.length)", "@[# & 1] = #", ""},
		{"boolean[]", "new boolean[2]", "new boolean[2]", "(@[1] ? 1 : 2)", "@[1] = # > 9", ""},
		{"Object[]", "new Object[] {null, shared}", "new Object[2]", "(@[1] == null ? 1 : 2)", "@[1] = # > 9 ? null : shared", "@[0]"},
		// Identity is specified only for the boxes in the cache.
		{"Integer", "Integer.valueOf(# & 3)", "Integer.valueOf(1)", "@.intValue()", "", ""},
		{"Object", "(# % 3 == 0 ? new Link() : new Object())", "SHAPES[0]", "(@ instanceof Link ? 1 : 2)", "", ""},
	}
)

// An objectWriter writes statements over a few non-null variables of one class.
type objectWriter struct {
	*generator
	class objectClass
}

// createObjectGrammar returns the grammar of objects that are allocated, merged, linked, locked, compared and leaked.
// No object is observed at the end, since a later use changes what escape analysis does with the earlier ones.
func (g *generator) createObjectGrammar() grammar {
	w := objectWriter{g, pick(g, objectClasses...)}
	return grammar{
		name: "objects", maxStatements: 9,
		writeBody: func() {
			for range 1 + g.IntN(3) {
				g.declareVariable(w.class.typ, w.generateAllocation())
			}
			g.writeRemainingStatements()
			pick(g, w.writeComparison, w.writeComparison, w.writeRead)()
		},
		simple: []func(){
			w.writeNewVariable, w.writeNewVariable, w.writeNewVariable, w.writeReassignment, w.writeReassignment, w.writeComparison, w.writeComparison,
			w.writeRead, w.writeMutation, w.writeLink, w.writeEscape, w.writeAliasing,
		},
		compound: []func(){g.writeIf, g.writeIf, w.writeLock},
		loops:    []func(){g.writeShortLoop, func() { pick(g, g.writeShortLoop, g.writeLongLoop)() }},
	}
}

func (w objectWriter) pickObject() string {
	v, _ := w.pickVariable(func(v variable) bool { return v.typ == w.class.typ && !v.isReadOnly })
	return v.name
}

func (w objectWriter) expandOn(object, template string) string {
	return expandTemplate(template, repeatText(object), func() string { return pick(w, "n", w.generateLeaf("int")) })
}

func (w objectWriter) generateAllocation() string { return w.expandOn("", w.class.allocation) }

// generateObject returns a variable, a new or an external object, a linked one, or a merge of two of those.
func (w objectWriter) generateObject(mayMerge bool) string {
	switch choice := w.IntN(12); {
	case mayMerge && w.isOneIn(2):
		return fmt.Sprintf("(%s ? %s : %s)", w.generateSimpleCondition(), w.generateObject(w.isOneIn(4)), w.generateObject(false))
	case choice < 3:
		return w.generateAllocation()
	case choice == 3:
		return w.addParameter(w.class.typ, w.class.external)
	case choice == 4 && w.class.link != "":
		object := w.pickObject()
		return fmt.Sprintf("(%s != null ? (%s) %[1]s : %[3]s)", w.expandOn(object, w.class.link), w.class.typ, object)
	}
	return w.pickObject()
}

func (w objectWriter) writeNewVariable() { w.declareVariable(w.class.typ, w.generateObject(true)) }
func (w objectWriter) writeReassignment() {
	w.writeLine("%s = %s;", w.pickObject(), w.generateObject(true))
}
func (w objectWriter) writeRead() { w.writeHashUpdate(w.expandOn(w.pickObject(), w.class.read)) }

// writeAliasing makes two variables refer to one object on one path only.
func (w objectWriter) writeAliasing() {
	x, y := w.pickObject(), w.pickObject()
	w.writeLine("if %s %s = %s = %s;", w.generateSimpleCondition(), x, y, pick(w, w.generateAllocation(), w.pickObject()))
}

func (w objectWriter) writeComparison() {
	x, y := w.pickObject(), pick(w, w.pickObject(), w.pickObject(), w.pickObject(), w.generateObject(true), pick(w, "null", "escaped"))
	w.writeLine("h = h * 3 + (%s ? 1 : 2);", fmt.Sprintf(pick(w, "%s == %s", "%s != %s", "%[2]s == %[1]s", "%[2]s != %[1]s", "java.util.Objects.equals(%s, %s)"), x, y))
}

func (w objectWriter) writeMutation() {
	if w.class.write == "" {
		w.writeReassignment()
		return
	}
	w.writeLine("%s;", w.expandOn(w.pickObject(), w.class.write))
}

func (w objectWriter) writeLink() {
	if w.class.link == "" {
		w.writeNewVariable()
		return
	}
	w.writeLine("%s = %s;", w.expandOn(w.pickObject(), w.class.link), w.generateObject(true))
}

// writeEscape makes an object escape on some paths, or deoptimizes while it is virtual.
func (w objectWriter) writeEscape() {
	action := pick(w, "escaped = @;", "escaped = @;", "h += hash(@);", "h += Thread.holdsLock(@) ? 1 : 2;", "h += System.identityHashCode(@) - System.identityHashCode(@);", "java.lang.ref.Reference.reachabilityFence(@);", "h ^= 9;")
	w.writeLine("if %s %s", pick(w, w.generateRareCondition(), w.generateSimpleCondition()), w.expandOn(w.pickObject(), action))
}

func (w objectWriter) writeLock() {
	w.writeBlock("synchronized ((Object) "+w.pickObject()+")", w.writeStatements)
}
